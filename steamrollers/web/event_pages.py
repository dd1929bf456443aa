"""A tournament's page: its standings, its downloads, and the organiser's changes to its plan."""

import io
from dataclasses import replace
from random import Random

from flask import Blueprint, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from steamrollers.events.reseating import ORDERS, reseated, with_player, with_seat, without_player
from steamrollers.exceptions import NotFoundError, OptionError
from steamrollers.files.names import download_name, short_hash
from steamrollers.messages import OptionMsg, PrintMsg, WebMsg
from steamrollers.options import BarrierPicker, check
from steamrollers.render.spreadsheet import csv_text, players_csv_text
from steamrollers.render.templating import report_html
from steamrollers.scorer.edits import as_name
from steamrollers.scorer.standings import MAX_PLAYERS, RANK_BY, name_key
from steamrollers.store.event_edits import follow_player, save_plan, table_named
from steamrollers.store.events import SavedEvent, event_file, saved_event, saved_events
from steamrollers.store.game_edits import apply_edits
from steamrollers.templates.board import Blank
from steamrollers.templates.map_file import BUILT_IN_MAPS
from steamrollers.templates.ticket import MAX_ROUNDS, TableKey
from steamrollers.web.pad_pages import USUAL_TABLE_SIZE, spares_from, table_size
from steamrollers.web.responses import (
    conditional_response,
    custom_maps,
    download,
    page,
    qr_picture,
    requested_separator,
    store,
    whole_number,
)

MAX_EVENTS_LINKED = 5
MAX_SPARES = 50

events = Blueprint("events", __name__)


@events.get("/hand-in")
def hand_in() -> str:
    """The upload page for any tournament, including one of which nothing is saved yet."""
    return page("hand_in.html", events=saved_events(store().root, store().listing())[:MAX_EVENTS_LINKED])


@events.get("/events/<event_id>")
def event(event_id: str) -> Response:
    version = store().listing().version  # before the event is read, so that no change is missed
    stored = saved_event(store(), event_id)
    values = {"stored": stored, "address": _address(event_id), "max_spares": MAX_SPARES}
    return conditional_response(
        f"{version}-{short_hash(ascii(stored.record))}", lambda: page("event.html", **values)
    )


def _address(event_id: str) -> str | None:
    """The event's URL for phones on the network."""
    addresses = current_app.config["ADDRESSES"]
    return f"{addresses[0]}events/{event_id}" if addresses else None


@events.post("/events/<event_id>/plan")
def change_plan(event_id: str) -> ResponseReturnValue:
    asked = request.form
    check("op", op := asked.get("op"), ("add", "withdraw", "seat", "reseat"))
    with store().changing() as games:
        store().rescan()
        stored = saved_event(store(), event_id)
        attendance, size = stored.league.attendance, _table_size(stored)
        last = min(attendance.rounds + (op in ("reseat", "withdraw")), MAX_ROUNDS)
        number = whole_number(asked, "round", OptionMsg.THE_ROUND, 1, range(1, last + 1))
        if op == "reseat":
            check("order", order := asked.get("order", ""), ORDERS)
            plan = reseated(stored.league, number, order, size)
        elif not (name := as_name(" ".join(asked.get("name", "").split()))):
            raise OptionError(WebMsg.NEEDS_NAME)
        elif op == "seat":
            new_table = max((at for _, at in attendance.tables(number)), default=0) + 1
            table = whole_number(asked, "table", OptionMsg.THE_TABLE, 0, range(new_table + 1))
            plan = with_seat(attendance.plan, number, name, table)
            follow_player(games, stored, TableKey(stored.key, number, table), name)
        else:
            name = next(
                (known for known in attendance.players_in(number) if name_key(known) == name_key(name)), name
            )
            plan = (with_player if op == "add" else without_player)(attendance, name, number, size)
        save_plan(games, stored, plan)
    return redirect(
        url_for(".event", event_id=event_id, _anchor=f"round-{min(number, attendance.rounds + 1)}"), 303
    )


@events.post("/events/<event_id>/ranking")
def change_ranking(event_id: str) -> ResponseReturnValue:
    check("rank_by", rank_by := request.form.get("rank_by", ""), RANK_BY)
    with store().changing() as games:
        stored = saved_event(store(), event_id)
        save_plan(games, stored, replace(stored.record.plan, rank_by=rank_by))
    return redirect(url_for(".event", event_id=event_id, _anchor="standings"), 303)


def _table_size(stored: SavedEvent) -> int:
    attendance = stored.league.attendance
    seen = max((len(attendance.first_seats(table)) for table in attendance.tables(1)), default=0)
    return min(table_size(stored.record.form, seen if seen > 1 else USUAL_TABLE_SIZE), MAX_PLAYERS)


@events.post("/events/<event_id>/tables")
def open_table(event_id: str) -> ResponseReturnValue:
    """Begins the game of a table that has no sheet yet, or restores one that was removed."""
    with store().changing() as games:
        game = table_named(store(), games, request.form.get("table"))
        was_removed = game.notes.is_removed
        apply_edits(game, [{"op": "remove_game", "on": False}])
    if was_removed:
        return redirect(url_for(".event", event_id=event_id, _anchor=f"round-{game.notes.round}"), 303)
    return redirect(url_for("site.game", game_id=store().id_of(game)), 303)


@events.get("/events/<event_id>/code.svg")
def code(event_id: str) -> Response:
    return qr_picture(_address(saved_event(store(), event_id).id))


@events.get("/events/<event_id>/sheets.pdf")
def sheets(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    if not (pdf := event_file(store().root, stored.key, ".pdf")).is_file():
        raise NotFoundError(WebMsg.EVENT_NOT_PRINTED)
    return send_file(
        pdf, "application/pdf", as_attachment=True, download_name=f"{download_name(stored.title)}.pdf"
    )


@events.get("/events/<event_id>/spares.pdf")
def spares(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    rounds = range(1, stored.league.attendance.rounds + 1)
    number = whole_number(request.args, "round", OptionMsg.THE_ROUND, 1, rounds)
    count = whole_number(request.args, "count", OptionMsg.THE_SPARES, 2, range(1, MAX_SPARES + 1))
    pdf = spares_from(stored.record.form, _blank_of(stored, number), count, number)
    name = download_name(str(PrintMsg.SPARES_TITLE(event=stored.title, round=number)))
    return send_file(io.BytesIO(pdf), "application/pdf", as_attachment=True, download_name=f"{name}.pdf")


def _blank_of(stored: SavedEvent, number: int) -> Blank:
    """A round's map and barriers, as they were printed. A round that was added repeats the one before."""
    printed = [(result.ticket, result.sheet) for result in stored.results if result.ticket and result.sheet]
    last_printed = max((ticket.rounds for ticket, _ in printed), default=0) or number
    for ticket, sheet in printed:
        if ticket.round == min(number, last_printed) and sheet.bare_total is None:
            return sheet.blank
    if not (form := stored.record.form).get("seed"):
        raise OptionError(WebMsg.BARRIERS_UNKNOWN(round=min(number, last_printed)))
    board, difficulty = custom_maps().chosen(form.get("map", BUILT_IN_MAPS[0])), form.get("difficulty", "easy")
    picker, rng = BarrierPicker(board, difficulty, fresh="fresh" in form), Random(int(form["seed"]))
    rolled = [
        picker.pick(rng)[0] for _ in range(min(number, whole_number(form, "rounds", OptionMsg.THE_ROUNDS, 1)))
    ]
    return Blank(board, rolled[-1])


@events.get("/events/<event_id>/report.html")
def report(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    return download("".join(report_html(stored.results)), "text/html", stored.title, ".html")


@events.get("/events/<event_id>/standings.csv")
def standings(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    text = players_csv_text(stored.results.players, requested_separator())
    return download(text, "text/csv", stored.title, " standings.csv")


@events.get("/events/<event_id>/results.csv")
def spreadsheet(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    return download(csv_text(stored.results, requested_separator()), "text/csv", stored.title, ".csv")


@events.post("/events/<event_id>/discard")
def discard(event_id: str) -> ResponseReturnValue:
    with store().changing() as games:
        stored = saved_event(store(), event_id)
        tables = stored.open_in(games)
        if any(table.sheets for table in tables):
            raise OptionError(WebMsg.EVENT_HAS_SHEETS)
        games.files.moves += [
            (event_file(games.root, stored.key, suffix), None) for suffix in (".json", ".pdf")
        ]
        for table in tables:  # that were only opened
            table.note(event="", event_id="", round=0, is_removed=True)
    return redirect(url_for("site.home"), 303)
