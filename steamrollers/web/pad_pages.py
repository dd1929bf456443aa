"""Printing a pad from the browser."""

import io
import secrets
import threading

from flask import Blueprint, Response, request, send_file

from steamrollers.options import check
from steamrollers.printing import print_pad
from steamrollers.templates.map_file import BUILT_IN_MAPS
from steamrollers.web.rendering import page

MOST_GAMES = 50
PREVIEW_PX = 1200

pad = Blueprint("pad", __name__)
_one_at_a_time = threading.Lock()  # neither reportlab's fonts nor PDFium are thread-safe


@pad.get("/pad")
def form() -> str:
    return page("pad.html", seed=secrets.randbelow(10**9), most_games=MOST_GAMES)


@pad.get("/pad.pdf")
def download() -> Response:
    with _one_at_a_time:
        return send_file(
            io.BytesIO(_pdf()), "application/pdf", as_attachment=True, download_name="steamrollers.pdf"
        )


@pad.get("/pad.png")
def preview() -> Response:
    import pypdfium2

    picture = io.BytesIO()
    with _one_at_a_time, pypdfium2.PdfDocument(_pdf()) as document:
        first = document[0]
        first.render(scale=PREVIEW_PX / max(first.get_size())).to_pil().save(picture, "PNG")
    return Response(picture.getvalue(), mimetype="image/png")


def _pdf() -> bytes:
    asked = request.args
    games, board = asked.get("games", 1, int), asked.get("map", BUILT_IN_MAPS[0])
    check("games", games, range(1, MOST_GAMES + 1))
    check("map", board, BUILT_IN_MAPS)  # never a path
    return print_pad(
        difficulty=asked.get("difficulty", "easy"),
        players=asked.get("players", 4, int),
        games=games,
        map=board,
        paper=asked.get("paper", "a4"),
        per_page=asked.get("per_page", 2, int),
        ink=asked.get("ink", "colour"),
        seed=asked.get("seed", None, int),
        fresh="fresh" in asked,
        tables="tables" in asked,
    ).pdf
