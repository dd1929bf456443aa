"""The routes that show games, and change nothing."""

from pathlib import Path

from flask import Blueprint, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from steamrollers.scorer.standings import MOST_PLAYERS
from steamrollers.show.markup import HTML
from steamrollers.show.report import report_html
from steamrollers.show.spreadsheet import csv_text
from steamrollers.store.catalogue import Listing
from steamrollers.store.contents import GoneError
from steamrollers.store.names import token
from steamrollers.store.printed_events import event_token, kept_events
from steamrollers.store.saved_event import saved_events, with_event_names
from steamrollers.templates.board import COUNTS
from steamrollers.templates.hexes import PIECES
from steamrollers.web.asked_routes import CARDS, CUBES, asked_routes
from steamrollers.web.downloads import asked_separator, download, qr_picture
from steamrollers.web.guard import LOOPBACK
from steamrollers.web.rendering import map_choices, own_maps, page, store, unless_unchanged

ASSET_LIFE_S = 24 * 3600
GAMES_A_PAGE = 30
MOST_PLAYERS_LISTED = 30
PLAYER_COUNTS = range(1, MOST_PLAYERS + 1)

site = Blueprint("site", __name__)


@site.get("/look.css")
def look() -> Response:
    return Response((HTML / "look.css").read_bytes(), mimetype="text/css")


@site.get("/assets/<run>/<name>")
def asset(run: str, name: str) -> Response:
    """Each start of the server gives them new addresses, so a phone may keep them, and need not ask again."""
    response = look() if name == "look.css" else current_app.send_static_file(name)
    response.headers["Cache-Control"] = f"private, max-age={ASSET_LIFE_S}, immutable"
    return response


@site.get("/")
def home() -> Response:
    listing = store().listing()
    printed = token(ascii([event.key for event in kept_events(store().root)]))  # these need have no game yet
    return unless_unchanged(f"{listing.version}-{printed}", lambda: _home_page(listing))


def _home_page(listing: Listing) -> str:
    query, number = request.args.get("q", ""), max(1, request.args.get("page", 1, int))
    found, players = listing.games, listing.players
    events = saved_events(store().root, listing)
    if not query.split():  # a tournament's tables are on its own page
        found = [game for game in found if not game.table]
    for word in query.casefold().split():
        events = [event for event in events if word in event.title.casefold()]
        found = [game for game in found if word in game.words]
        players = [row for row in players if word in row.player.casefold()]
    kept, removed = [g for g in found if not g.is_removed], [g for g in found if g.is_removed]
    shown = slice((number - 1) * GAMES_A_PAGE, number * GAMES_A_PAGE)
    return page(
        "home.html",
        query=query,
        number=number,
        has_older=max(len(kept), len(removed), len(events)) > shown.stop,
        events=events[shown],
        games=kept[shown],
        removed=removed[shown],
        players=players[:MOST_PLAYERS_LISTED] if len(listing.games) > 1 else [],
        players_left_out=max(0, len(players) - MOST_PLAYERS_LISTED),
        addresses=current_app.config["ADDRESSES"],
        is_the_computer=request.remote_addr == LOOPBACK,
        PLAYER_COUNTS=PLAYER_COUNTS,
    )


@site.get("/code.svg")
def code() -> Response:
    return qr_picture(next(iter(current_app.config["ADDRESSES"]), None))


@site.get("/games/<game_id>")
def game(game_id: str) -> Response:
    stored = with_event_names(store(), store().game(game_id))
    event_id = stored.game.table and event_token(stored.game.table.event)
    unfinished = own_maps().unfinished_pads()
    of_maps = token(ascii([map_choices(), [own.version for own in unfinished]]))
    return unless_unchanged(
        f"{stored.version}-{of_maps}",
        lambda: page(
            "game.html", stored=stored, event_id=event_id, unfinished=unfinished, PLAYER_COUNTS=PLAYER_COUNTS
        ),
    )


@site.get("/games/<game_id>/sheets/<sheet_id>")
def sheet(game_id: str, sheet_id: str) -> ResponseReturnValue:
    stored = store().game(game_id)
    try:
        saved = stored.contents.in_place_of(stored.contents.find(sheet_id))
    except GoneError:
        saved = None
    if saved is None or saved.sheet is None:
        return redirect(url_for(".game", game_id=game_id), 303)
    if saved.id != sheet_id:
        return redirect(url_for(".sheet", game_id=game_id, sheet_id=saved.id), 303)
    entry, asked = stored.entry(saved), asked_routes(saved.sheet, request.args)
    names = {"PIECES": PIECES, "COUNTS": COUNTS, "CUBES": CUBES, "CARDS": CARDS}
    return unless_unchanged(
        stored.version, lambda: page("sheet.html", stored=stored, entry=entry, asked=asked, **names)
    )


@site.get("/games/<game_id>/sheets/<sheet_id>.jpg")
def picture(game_id: str, sheet_id: str) -> Response:
    contents = store().game(game_id).contents
    return _jpeg(contents.picture_path(contents.find(sheet_id)))


@site.get("/games/<game_id>/refusals/<refusal_id>.jpg")
def refused_picture(game_id: str, refusal_id: str) -> Response:
    contents = store().game(game_id).contents
    return _jpeg(
        next((contents.refusal_picture(r) for r in contents.notes.refusals if r.id == refusal_id), None)
    )


def _jpeg(path: Path | None) -> Response:
    if not (path and path.is_file()):
        raise NotFound("This sheet has no photo.")
    return send_file(path, "image/jpeg")


@site.get("/games/<game_id>/report.html")
def report(game_id: str) -> Response:
    stored = store().game(game_id)
    return download("".join(report_html(stored.results)), "text/html", stored.title, ".html")


@site.get("/games/<game_id>/results.csv")
def spreadsheet(game_id: str) -> Response:
    stored = store().game(game_id)
    return download(csv_text(stored.results, asked_separator()), "text/csv", stored.title, ".csv")
