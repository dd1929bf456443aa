"""Replies that are files, for games and tournaments alike."""

import io

import segno
from flask import Response, request, send_file
from werkzeug.exceptions import NotFound

from steamrollers.options import check
from steamrollers.show.spreadsheet import SEPARATORS
from steamrollers.store.names import download_name


def download(text: str, kind: str, title: str, ending: str) -> Response:
    content = io.BytesIO(text.encode(errors="replace"))
    return send_file(content, kind, as_attachment=True, download_name=download_name(title) + ending)


def asked_separator() -> str:
    check("separator", separator := request.args.get("separator", "comma"), SEPARATORS)
    return separator


def qr_picture(address: str | None) -> Response:
    if not address:
        raise NotFound("Phones are not let in.")
    picture = io.BytesIO()
    segno.make_qr(address).save(picture, kind="svg", light="#fff", omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")
