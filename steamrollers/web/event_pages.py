"""A tournament: printing it from a pasted roster, and its standings."""

import secrets

from flask import Blueprint, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from steamrollers.events.roster import parse_roster
from steamrollers.options import check
from steamrollers.show.report import report_html
from steamrollers.show.spreadsheet import csv_text, players_csv_text
from steamrollers.store.names import download_name
from steamrollers.store.printed_events import event_token, forget_event, keep_event
from steamrollers.store.saved_event import saved_event, saved_events
from steamrollers.templates.errors import IllegalError, MalformedError, OptionError
from steamrollers.web.downloads import asked_separator, download, qr_picture
from steamrollers.web.pad_pages import printed_from
from steamrollers.web.rendering import page, store, unless_unchanged, wants_a_page

MOST_ROUNDS = 10
MOST_EVENTS_LINKED = 5

events = Blueprint("events", __name__)


@events.get("/hand-in")
def hand_in() -> str:
    """It serves events that no sheet has come in from yet, too."""
    return page("hand_in.html", events=saved_events(store().root, store().listing())[:MOST_EVENTS_LINKED])


@events.get("/events/new")
def form() -> str:
    """With `replaces`, it is filled in as for that tournament."""
    replaced = request.args.get("replaces", "")
    kept = saved_event(store(), replaced).kept if replaced else None
    return _form_page(
        (kept.form if kept else {}) | {"seed": str(secrets.randbelow(10**9)), "replaces": replaced}
    )


def _form_page(given: dict[str, str], problem: str = "") -> str:
    return page("event_form.html", given=given, problem=problem, most_rounds=MOST_ROUNDS)


@events.post("/events")
def start() -> ResponseReturnValue:
    """The form carries a seed, so sending it twice makes one event."""
    from steamrollers.printing import PrintedEvent  # the other pages do without reportlab

    asked = request.form
    try:
        check("The number of rounds", rounds := asked.get("rounds", 1, int), range(1, MOST_ROUNDS + 1))
        names, notes = parse_roster(asked.get("roster", ""))
        printed = printed_from(asked, roster=names, rounds=rounds, event=asked.get("event", ""))
    except (IllegalError, MalformedError, OptionError) as error:
        problem = f"The roster: {error}" if isinstance(error, MalformedError) else str(error)
        if not wants_a_page():
            return {"error": problem}, 400
        return _form_page(asked.to_dict(), problem), 400
    assert isinstance(printed, PrintedEvent)
    keep_event(store().root, printed, notes, asked.to_dict())
    for old in saved_events(store().root, store().listing()):
        if old.id == asked.get("replaces") and old.key != printed.event.key and not old.tables:
            forget_event(store().root, old.key)
    return redirect(url_for(".event", event_id=event_token(printed.event.key)), 303)


@events.get("/events/<event_id>")
def event(event_id: str) -> Response:
    version = store().listing().version  # before the event is read, so that no change is missed
    stored = saved_event(store(), event_id)
    return unless_unchanged(
        f"{version}-{bool(stored.kept)}", lambda: page("event.html", stored=stored, address=_address(event_id))
    )


def _address(event_id: str) -> str | None:
    """Where phones find it."""
    addresses = current_app.config["ADDRESSES"]
    return f"{addresses[0]}events/{event_id}" if addresses else None


@events.get("/events/<event_id>/code.svg")
def code(event_id: str) -> Response:
    return qr_picture(_address(saved_event(store(), event_id).id))


@events.get("/events/<event_id>/sheets.pdf")
def sheets(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    if not (stored.kept and stored.kept.pdf.is_file()):
        raise NotFound("This tournament's sheets were not printed here.")
    name = f"{download_name(stored.title)}.pdf"
    return send_file(stored.kept.pdf, "application/pdf", as_attachment=True, download_name=name)


@events.get("/events/<event_id>/report.html")
def report(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    return download("".join(report_html(stored.results)), "text/html", stored.title, ".html")


@events.get("/events/<event_id>/standings.csv")
def standings(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    text = players_csv_text(stored.results, asked_separator())
    return download(text, "text/csv", stored.title, " standings.csv")


@events.get("/events/<event_id>/results.csv")
def spreadsheet(event_id: str) -> Response:
    stored = saved_event(store(), event_id)
    return download(csv_text(stored.results, asked_separator()), "text/csv", stored.title, ".csv")


@events.post("/events/<event_id>/discard")
def discard(event_id: str) -> ResponseReturnValue:
    stored = saved_event(store(), event_id)
    if stored.tables:
        raise OptionError("Sheets of this tournament have come in. Remove its games first.")
    forget_event(store().root, stored.key)
    return redirect(url_for("site.home"), 303)
