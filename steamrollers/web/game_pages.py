"""The routes that show games, and change nothing."""

from collections.abc import Iterator
from datetime import datetime
from heapq import merge
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from steamrollers.exceptions import NotFoundError
from steamrollers.files.names import download_name, short_hash, shown_name
from steamrollers.i18n import Text
from steamrollers.messages import WebMsg
from steamrollers.render.sharing import Shared, bg_stats_address, result_svg
from steamrollers.render.spreadsheet import csv_text
from steamrollers.render.templating import HTML, date_text, report_html
from steamrollers.scorer.routes import Route, routes, why_no_route
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import MAX_PLAYERS
from steamrollers.store.catalogue import Summary, searchable
from steamrollers.store.events import SavedEvent, in_its_event, saved_events
from steamrollers.store.players import SavedSeason, saved_season
from steamrollers.store.saved_game import SavedGame
from steamrollers.templates.hexes import PIECES
from steamrollers.templates.ticket import TableKey
from steamrollers.web.guard import LOOPBACK
from steamrollers.web.play_again import AN_EVENING, earlier_game, expected_names, next_pad, offered_names
from steamrollers.web.responses import (
    conditional_response,
    custom_maps,
    download,
    map_choices,
    page,
    qr_picture,
    requested_separator,
    store,
)

ASSET_CACHING = f"private, max-age={24 * 3600}, immutable"
GAMES_A_PAGE = 30
LAST_RESULTS, MAX_PLAYERS_LISTED = 3, 8
PLAYER_COUNTS = range(1, MAX_PLAYERS + 1)

site = Blueprint("site", __name__)


@site.get("/assets/<run>/<name>")
def asset(run: str, name: str) -> Response:
    """Static files get new URLs at each start of the server, so browsers may cache them."""
    response = send_file(HTML / name) if name == "base.css" else current_app.send_static_file(name)
    response.headers["Cache-Control"] = ASSET_CACHING
    return response


@site.get("/")
def home() -> Response:
    saved = saved_season(store())
    return conditional_response(saved.version, lambda: _home_page(saved))


def _home_page(saved: SavedSeason) -> str:
    query, number = request.args.get("q", ""), max(1, request.args.get("page", 1, int))
    found = [game for game in saved.listing.games if not game.table]  # a table is in its event
    players, events = saved.season.standings(), list(saved.events)
    going_on = _going_on(found, events)
    last = _last_results(found, events, going_on)
    above = set() if query.split() else {each.id for each in (*going_on, *last)}
    found, events = [g for g in found if g.id not in above], [e for e in events if e.id not in above]
    for word in searchable(query).split():
        events = [e for e in events if word in searchable(e.title) or any(word in t.words for t in e.tables)]
        theirs = {
            o.game.id for c in saved.season.careers.values() if word in searchable(c.name) for o in c.outings
        }
        found = [g for g in found if g.id in theirs or word in g.words or word in _words_in_this_language(g)]
        players = [row for row in players if word in searchable(row.player)]
    kept, removed = [g for g in found if not g.is_removed], [g for g in found if g.is_removed]
    shown = slice((number - 1) * GAMES_A_PAGE, number * GAMES_A_PAGE)
    return page(
        "home.html",
        going_on=going_on if above else [],
        last=last if above else [],
        is_empty=not saved.listing.games,
        query=query,
        number=number,
        has_older=max(len(kept), len(removed), len(events)) > shown.stop,
        events=events[shown],
        games=kept[shown],
        removed=removed[shown],
        players=players[:MAX_PLAYERS_LISTED],
        players_left_out=max(0, len(players) - MAX_PLAYERS_LISTED),
        addresses=current_app.config["ADDRESSES"],
        is_the_computer=request.remote_addr == LOOPBACK,
        PLAYER_COUNTS=PLAYER_COUNTS,
    )


def _last_results(
    games: list[Summary], events: list[SavedEvent], going_on: list[Summary | SavedEvent]
) -> list[Summary | SavedEvent]:
    scored: Iterator[Summary | SavedEvent] = merge(
        (game for game in games if game.leaders),
        (event for event in events if event.league.players),
        key=lambda each: each.played,
        reverse=True,
    )
    return [*islice((each for each in scored if all(each is not other for other in going_on)), LAST_RESULTS)]


def _words_in_this_language(game: Summary) -> str:
    return searchable(f"{shown_name(game.title)} {date_text(game.played)}")


def _going_on(games: list[Summary], events: list[SavedEvent]) -> list[Summary | SavedEvent]:
    """What a further phone has most likely come to join: the latest game and tournament, while open."""
    since = datetime.now() - AN_EVENING
    game = next((game for game in games if game.is_started_here and not game.is_removed), None)
    is_open = game and game.played > since and not (game.is_decided and game.sheets > 1)
    open_events = [event for event in events[:1] if event.played > since and event.league.provisional]
    return [*([game] if game and is_open else []), *open_events]


@site.get("/code.svg")
def code() -> Response:
    return qr_picture(next(iter(current_app.config["ADDRESSES"]), None))


@site.get("/games/<game_id>")
def game(game_id: str) -> Response:
    stored, event = in_its_event(store(), store().game(game_id))
    unfinished, saved = custom_maps().unfinished_pads(), saved_season(store())

    def render() -> str:
        earlier = earlier_game(store(), stored)
        expected = expected_names(stored, earlier, saved.season)
        pad = next_pad(earlier, stored.notes.players, custom_maps()) if earlier and not stored.entries else None
        return page(
            "game.html",
            stored=stored,
            event=event,
            unfinished=unfinished,
            season=saved.season,
            expected=expected,
            offered=offered_names(stored, expected, saved.season),
            next_pad=pad,
            bg_stats=bg_stats_address(_shared(stored), saved.season.aliases),
            file_name=download_name(str(shown_name(stored.title))),
            PLAYER_COUNTS=PLAYER_COUNTS,
        )

    maps = short_hash(ascii([map_choices(), [own.version for own in unfinished]]))
    return conditional_response(f"{stored.version}-{saved.version}-{maps}", render)


def _shared(stored: SavedGame) -> Shared:
    return Shared(stored.id, stored.game, stored.contents.played, stored.is_decided)


@site.get("/games/<game_id>/result.svg")
def result_picture(game_id: str) -> Response:
    stored, _ = in_its_event(store(), store().game(game_id))
    bests = [best.play.source for best in saved_season(store()).season.personal_bests(game_id)]
    return Response(result_svg(_shared(stored), bests).encode(errors="replace"), mimetype="image/svg+xml")


@site.get("/games/<game_id>/sheets/<sheet_id>")
def sheet(game_id: str, sheet_id: str) -> ResponseReturnValue:
    stored = store().game(game_id)
    try:
        saved = stored.contents.in_place_of(stored.contents.find(sheet_id))
    except NotFoundError:
        saved = None
    if saved is None or saved.sheet is None:
        return redirect(url_for(".game", game_id=game_id), 303)
    if saved.id != sheet_id:
        return redirect(url_for(".sheet", game_id=game_id, sheet_id=saved.id), 303)
    entry, asked = stored.entry(saved), requested_routes(saved.sheet, request.args)
    season, checked = saved_season(store()).season, in_its_event(store(), stored)[0]
    offered = offered_names(checked, expected_names(checked, earlier_game(store(), stored), season), season)
    values = {"stored": stored, "entry": entry, "asked": asked, "PIECES": PIECES, "offered": offered}
    return conditional_response(
        f"{stored.version}-{short_hash(ascii(offered))}",
        lambda: page("sheet.html", **values, tables=_other_tables(stored)),
    )


def _other_tables(stored: SavedGame) -> list[TableKey]:
    """Where else a sheet may have been played, in its own tournament or in one of the same evening."""
    here = stored.contents.table
    events = saved_events(store().root, store().listing())
    own = [
        event
        for event in events
        if (event.key == here.event if here else abs(event.played - stored.contents.played) < 2 * AN_EVENING)
    ]
    tables = (TableKey(event.key, at.round, at.table) for event in own for at in event.league.schedule)
    others = (table for table in tables if table != here)
    return sorted(others, key=lambda table: table.round != stored.notes.round)  # its own round comes first


@site.get("/games/<game_id>/sheets/<sheet_id>.jpg")
def picture(game_id: str, sheet_id: str) -> Response:
    contents = store().game(game_id).contents
    return _jpeg(contents.picture_path(contents.find(sheet_id)))


@site.get("/games/<game_id>/refusals/<refusal_id>.jpg")
def refused_picture(game_id: str, refusal_id: str) -> Response:
    contents = store().game(game_id).contents
    pictures = {refusal.id: contents.refusal_picture(refusal) for refusal in contents.notes.refusals}
    return _jpeg(pictures.get(refusal_id))


def _jpeg(path: Path | None) -> Response:
    if not (path and path.is_file()):
        raise NotFoundError(WebMsg.NO_PHOTO)
    return send_file(path, "image/jpeg")


@site.get("/games/<game_id>/report.html")
def report(game_id: str) -> Response:
    stored, _ = in_its_event(store(), store().game(game_id))
    return download("".join(report_html(stored.results)), "text/html", stored.title, ".html")


@site.get("/games/<game_id>/results.csv")
def spreadsheet(game_id: str) -> Response:
    stored, _ = in_its_event(store(), store().game(game_id))
    return download(csv_text(stored.results, requested_separator()), "text/csv", stored.title, ".csv")


class RequestedRoutes(NamedTuple):
    city: int | None
    cube: str
    cards: list[str]
    found: list[Route]
    why_none: Text = ""


def requested_routes(sheet: Sheet, asked: "MultiDict[str, str]") -> RequestedRoutes:
    city, cube, cards = asked.get("from", None, int), asked.get("cube", ""), asked.getlist("card")
    if city is None or not cube:
        return RequestedRoutes(city, cube, cards, [])
    found = routes(sheet, city, cube, cards)
    return RequestedRoutes(city, cube, cards, found, "" if found else why_no_route(sheet, city, cube, cards))
