"""Printing a pad from the browser."""

import io
import secrets
import threading

from flask import Blueprint, Response, request, send_file

from steamrollers.options import check
from steamrollers.printing import Printed, print_pad
from steamrollers.sheets.pad import TooSmallError
from steamrollers.show.plain_text import counted
from steamrollers.templates.errors import OptionError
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
        pdf = io.BytesIO(_printed().pdf)
    return send_file(pdf, "application/pdf", as_attachment=True, download_name="steamrollers.pdf")


@pad.get("/pad.png")
def preview() -> Response:
    from steamrollers.show.pad_picture import first_page

    with _one_at_a_time:
        return Response(first_page(_printed().pdf, long_side_px=PREVIEW_PX), mimetype="image/png")


@pad.get("/pad.json")
def advice() -> dict[str, object]:
    with _one_at_a_time:
        printed = _printed()
    return {"summary": printed.summary, "notes": printed.notes}


def _printed() -> Printed:
    asked = request.args
    games, board = asked.get("games", 1, int), asked.get("map", BUILT_IN_MAPS[0])
    check("The number of games", games, range(1, MOST_GAMES + 1))
    check("map", board, BUILT_IN_MAPS)  # never a path
    difficulty = asked.get("difficulty", "easy")
    try:
        return print_pad(
            difficulty=difficulty,
            players=asked.get("players", 4, int),
            games=games,
            map=board,
            paper=asked.get("paper", "a4"),
            per_page=asked.get("per_page", 2, int),
            duplex="duplex" in asked,
            ink=asked.get("ink", "colour"),
            sixth=asked.get("sixth", "purple"),
            seed=asked.get("seed", None, int),
            fresh="fresh" in asked and difficulty != "easy",
            tables="tables" in asked,
        )
    except TooSmallError as error:
        sheets = counted(error.per_page, "sheet")
        raise OptionError(f"{error.cause} Choose {error.paper.title()} with {sheets} on a page.") from error
