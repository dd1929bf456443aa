"""The routes. Pages are made here, so the score always comes from the one scorer."""

import mimetypes
from dataclasses import replace
from random import Random
from typing import Any

from flask import Blueprint, Flask, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from steamrollers.batch.executor import Executor
from steamrollers.options import barriers_for, check, check_barrier_options
from steamrollers.results import Results
from steamrollers.scanner.pictures.limits import MAX_FILE_BYTES
from steamrollers.scanner.reading import Reading
from steamrollers.scorer.sheet import Sheet
from steamrollers.show.markup import HTML
from steamrollers.show.report import report_html
from steamrollers.show.spreadsheet import csv_text
from steamrollers.store.saved_game import GoneError, Store, StoredGame
from steamrollers.templates.board import COUNTS
from steamrollers.templates.errors import MalformedError, SteamrollersError
from steamrollers.templates.hexes import PIECES
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from steamrollers.templates.text_file import MAX_TEXT_BYTES
from steamrollers.web.pad_pages import pad
from steamrollers.web.rendering import page
from steamrollers.web.uploads import receive

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 10_000  # the form's own few lines
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

# Windows takes these from its registry, where `.js` may be plain text, which a browser will not run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

site = Blueprint("site", __name__)


def create_app(store: Store, executor: Executor) -> Flask:
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_TEXT_BYTES, STORE=store, EXECUTOR=executor)
    app.register_blueprint(site)
    app.register_blueprint(pad)
    return app


def _store() -> Store:
    store: Store = current_app.config["STORE"]
    return store


@site.after_app_request
def _finish(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.method == "GET" and response.status_code == 200 and not response.direct_passthrough:
        response.add_etag()  # open pages ask again every few seconds
        response.make_conditional(request)
    return response


@site.app_errorhandler(SteamrollersError)
@site.app_errorhandler(HTTPException)
@site.app_errorhandler(OSError)
def _explain(error: Exception) -> ResponseReturnValue:
    message, status = str(error), 404 if isinstance(error, GoneError) else 400
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 400
    elif isinstance(error, OSError):
        message, status = f"The computer could not use its disk ({error.strerror}). Free some space.", 500
    if request.accept_mimetypes.best != "text/html":
        return {"error": message}, status
    return page("problem.html", message=message), status


@site.get("/look.css")
def look() -> Response:
    return Response((HTML / "look.css").read_bytes(), mimetype="text/css")


@site.get("/")
def home() -> str:
    games = _store().games()
    everything = Results(tuple(replace(result, game=game.id) for game in games for result in game.results))
    return page("home.html", games=games, players=everything.players)


@site.post("/games")
def start_game() -> ResponseReturnValue:
    return redirect(url_for(".game", game_id=_store().start(request.form.get("title", "")).id), 303)


@site.get("/games/<game_id>")
def game(game_id: str) -> str:
    stored = _store().game(game_id)
    return page("game.html", stored=stored)


@site.get("/games/<game_id>/sheets/<sheet_id>")
def sheet(game_id: str, sheet_id: str) -> ResponseReturnValue:
    stored = _store().game(game_id)
    try:
        entry = stored.entry(sheet_id)
    except GoneError:
        entry = None
    if entry is None or entry.result.sheet is None:
        return redirect(url_for(".game", game_id=game_id), 303)
    return page("sheet.html", stored=stored, entry=entry, PIECES=PIECES, COUNTS=COUNTS)


@site.get("/games/<game_id>/sheets/<sheet_id>.jpg")
def picture(game_id: str, sheet_id: str) -> Response:
    path = _store().game(game_id).picture(sheet_id)
    if not path.is_file():
        raise NotFound("This sheet has no photo.")
    return send_file(path, "image/jpeg")


@site.post("/games/<game_id>/photos")
def upload(game_id: str) -> dict[str, Any]:
    request.max_content_length = MAX_UPLOAD_BYTES
    stored, executor = _store().game(game_id), current_app.config["EXECUTOR"]
    added, undo = receive(request.files["photo"].stream, stored, executor, request.form.get("replaces"))
    return {"sheets": [url_for(".sheet", game_id=game_id, sheet_id=new) for new in added], "undo": undo}


@site.post("/games/<game_id>/sheets")
def enter_sheet(game_id: str) -> ResponseReturnValue:
    stored = _store().game(game_id)
    return redirect(url_for(".sheet", game_id=game_id, sheet_id=stored.add(Reading(_blank_for(stored)))), 303)


def _blank_for(stored: StoredGame) -> Sheet:
    """Like the game's other sheets if it has any, and otherwise as the form says."""
    for result in stored.results:
        if result.sheet:
            return Sheet(result.sheet.map, result.sheet.barriers)
    name = request.form.get("map", BUILT_IN_MAPS[0])
    check("map", name, BUILT_IN_MAPS)
    difficulty, _, digit = request.form.get("barriers", "easy").partition(" ")
    board, roll = built_in_map(name), int(digit) if digit.isdecimal() and len(digit) == 1 else None
    check_barrier_options(board, difficulty, roll, fresh=False)
    return Sheet(board, barriers_for(board, difficulty, roll, False, Random())[0])


@site.post("/games/<game_id>/edits")
def edit(game_id: str) -> dict[str, Any]:
    edits = request.get_json()
    if not isinstance(edits, list) or not all(isinstance(entry, dict) for entry in edits):
        raise MalformedError("Expected a list of changes. Reload the page and try again.")
    return {"undo": _store().game(game_id).apply(edits)}


@site.get("/games/<game_id>/report.html")
def report(game_id: str) -> Response:
    stored = _store().game(game_id)
    html = "".join(report_html(stored.results))
    return _download(html, "text/html", "steamrollers-report.html")


@site.get("/games/<game_id>/results.csv")
def spreadsheet(game_id: str) -> Response:
    return _download(csv_text(_store().game(game_id).results), "text/csv", "steamrollers-results.csv")


def _download(text: str, kind: str, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(text.encode(errors="replace"), mimetype=kind, headers=headers)
