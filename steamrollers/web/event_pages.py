"""A tournament: printing it from a pasted roster, and its standings."""

import secrets

from flask import Blueprint, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from steamrollers.events.roster import parse_roster
from steamrollers.exceptions import MalformedError, NotFoundError, OptionError, ValidationError
from steamrollers.files.names import download_name
from steamrollers.messages import OptionMsg, RosterMsg, WebMsg
from steamrollers.options import check
from steamrollers.render.spreadsheet import csv_text, players_csv_text
from steamrollers.render.templating import report_html
from steamrollers.store.events import (
    delete_event_record,
    event_token,
    save_event_record,
    saved_event,
    saved_events,
)
from steamrollers.web.pad_pages import printed_from
from steamrollers.web.responses import (
    accepts_html,
    conditional_response,
    download,
    page,
    qr_picture,
    requested_separator,
    store,
)

MAX_ROUNDS = 10
MAX_EVENTS_LINKED = 5

events = Blueprint("events", __name__)


@events.get("/hand-in")
def hand_in() -> str:
    """The upload page for any tournament, including one of which nothing is saved yet."""
    return page("hand_in.html", events=saved_events(store().root, store().listing())[:MAX_EVENTS_LINKED])


@events.get("/events/new")
def form() -> str:
    """With `replaces`, it is filled in as for that tournament."""
    replaced = request.args.get("replaces", "")
    record = saved_event(store(), replaced).record if replaced else None
    given = record.form if record else {}
    return _form_page(given | {"seed": str(secrets.randbelow(10**9)), "replaces": replaced})


def _form_page(given: dict[str, str], problem: str = "") -> str:
    return page("event_form.html", given=given, problem=problem, max_rounds=MAX_ROUNDS)


@events.post("/events")
def start() -> ResponseReturnValue:
    """The form carries a seed, so sending it twice makes one event."""
    from steamrollers.api.printing import PrintedEvent  # the other pages do without reportlab

    asked = request.form
    try:
        check(OptionMsg.THE_ROUNDS, rounds := asked.get("rounds", 1, int), range(1, MAX_ROUNDS + 1))
        names, notes = parse_roster(asked.get("roster", ""))
        printed = printed_from(asked, roster=names, rounds=rounds, event=asked.get("event", ""))
    except (ValidationError, MalformedError, OptionError) as error:
        problem = str(RosterMsg.PASTED(cause=error.message) if isinstance(error, MalformedError) else error)
        if not accepts_html():
            return {"error": problem}, 400
        return _form_page(asked.to_dict(), problem), 400
    assert isinstance(printed, PrintedEvent)
    key, seating, (summary, *warnings) = printed.event.key, printed.event.named_seating, printed.messages
    save_event_record(store().root, key, seating, printed.pdf, [summary, *notes, *warnings], asked.to_dict())
    for old in saved_events(store().root, store().listing()):
        if old.id == asked.get("replaces") and old.key != key and not old.tables:
            delete_event_record(store().root, old.key)
    return redirect(url_for(".event", event_id=event_token(key)), 303)


@events.get("/events/<event_id>")
def event(event_id: str) -> Response:
    version = store().listing().version  # before the event is read, so that no change is missed
    stored = saved_event(store(), event_id)
    etag = f"{version}-{bool(stored.record)}"
    return conditional_response(etag, lambda: page("event.html", stored=stored, address=_address(event_id)))


def _address(event_id: str) -> str | None:
    """The event's URL for phones on the network."""
    addresses = current_app.config["ADDRESSES"]
    return f"{addresses[0]}events/{event_id}" if addresses else None


@events.get("/events/<event_id>/code.svg")
def code(event_id: str) -> Response:
    return qr_picture(_address(saved_event(store(), event_id).id))


@events.get("/events/<event_id>/sheets.pdf")
def sheets(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    if not (stored.record and stored.record.pdf.is_file()):
        raise NotFoundError(WebMsg.EVENT_NOT_PRINTED)
    name = f"{download_name(stored.title)}.pdf"
    return send_file(stored.record.pdf, "application/pdf", as_attachment=True, download_name=name)


@events.get("/events/<event_id>/report.html")
def report(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    return download("".join(report_html(stored.results)), "text/html", stored.title, ".html")


@events.get("/events/<event_id>/standings.csv")
def standings(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    text = players_csv_text(stored.results, requested_separator())
    return download(text, "text/csv", stored.title, " standings.csv")


@events.get("/events/<event_id>/results.csv")
def spreadsheet(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    return download(csv_text(stored.results, requested_separator()), "text/csv", stored.title, ".csv")


@events.post("/events/<event_id>/discard")
def discard(event_id: str) -> ResponseReturnValue:
    stored = saved_event(store(), event_id)
    if stored.tables:
        raise OptionError(WebMsg.EVENT_HAS_SHEETS)
    delete_event_record(store().root, stored.key)
    return redirect(url_for("site.home"), 303)
