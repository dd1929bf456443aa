"""The routes that change games. A request that carries a key is applied once, however often it is sent."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import Blueprint, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from steamrollers.exceptions import MalformedError, NotFoundError
from steamrollers.files.names import short_hash
from steamrollers.messages import OptionMsg, WebMsg
from steamrollers.options import check
from steamrollers.scanner.decode.picture import MAX_FILE_BYTES
from steamrollers.scorer.sheet import Failure
from steamrollers.store.event_edits import has_every_sheet, table_named
from steamrollers.store.events import event_now
from steamrollers.store.game_edits import EditResult, answer_failures, apply_edits
from steamrollers.store.records import SavedSheet
from steamrollers.store.transaction import Change, Transaction, stored_reply
from steamrollers.web import uploads
from steamrollers.web.game_pages import PLAYER_COUNTS
from steamrollers.web.play_again import start_again
from steamrollers.web.responses import custom_maps, on_page, store, whole_number

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 10_000  # the form's own few lines

Reply = dict[str, Any]

changes = Blueprint("changes", __name__)


@changes.post("/games")
def start_game() -> ResponseReturnValue:
    """A photo that was taken before the phone app had started may ask to `resume` a game, if that is there."""
    resumed = request.form.get("resume")
    if resumed and any(game.id == resumed and not game.is_removed for game in store().listing().games):
        return redirect(url_for("site.game", game_id=resumed), 303)
    players = (
        whole_number(request.form, "players", OptionMsg.THE_PLAYERS, 0) if "players" in request.form else None
    )
    if players:
        check(OptionMsg.THE_PLAYERS, players, PLAYER_COUNTS)
    started = store().start(request.form.get("title", ""), players, _idempotency_key())
    return redirect(url_for("site.game", game_id=started.id), 303)


@changes.post("/games/<game_id>/again")
def play_again(game_id: str) -> ResponseReturnValue:
    return redirect(url_for("site.game", game_id=start_again(store(), store().game(game_id))), 303)


@changes.post("/games/<game_id>/photos")
def upload(game_id: str) -> ResponseReturnValue:
    request.max_content_length = MAX_UPLOAD_BYTES
    is_repeated = stored_reply(store().game(game_id).contents.folder, _idempotency_key())
    sheets, form = [] if is_repeated else _uploaded(), request.form
    options = uploads.Options(form.get("replaces"), form.get("answers"), form.get("retakes") == "replace")

    def add(games: Transaction, change: Change) -> Reply:
        elsewhere = [
            d for d in uploads.deliveries(store(), games, sheets, change.table) if d.table != change.table
        ]
        own = [saved for saved in sheets if all(saved is not delivery.saved for delivery in elsewhere)]
        done = uploads.add(change, own, options) if own else EditResult()
        if isinstance(done, Failure):  # the game's page shows it to every phone, unless no sheet is awaited
            is_shown = not _answer_failures(change, EditResult())
            reply = {"error": str(on_page(done.message)), "is_shown": is_shown}
        else:
            _answer_failures(change, done)
            reply = _reply(change, done)
        return _with_delivered(reply, games, elsewhere)

    reply = _apply_once(game_id, add)
    return reply, 400 if "error" in reply else 200


@changes.post("/photos")
def upload_tickets() -> ResponseReturnValue:
    """The one address for a tournament's sheets. Sending one twice changes nothing, so no reply is stored."""
    request.max_content_length = MAX_UPLOAD_BYTES
    sheets = _uploaded()
    refusals = [str(on_page(error)) for error in uploads.delivery_errors(sheets)]
    reply: Reply = {"sheets": [], "undo": [], "did": "", "notes": refusals}
    with store().changing() as games:
        reply = _with_delivered(reply, games, uploads.deliveries(store(), games, sheets, None))
    if not reply["sheets"]:
        return {"error": " ".join(refusals) or str(WebMsg.NO_TICKET)}, 400
    return _with_full_addresses(reply)


def _uploaded() -> list[SavedSheet]:
    return uploads.read(request.files["photo"].stream, current_app.config["EXECUTOR"], custom_maps().pads())


def _with_delivered(reply: Reply, games: Transaction, deliveries: Sequence[uploads.Delivery]) -> Reply:
    """Sheets sent to other games go into `notes`, since `did` labels Undo, which cannot reach them."""
    replies = []
    for delivery in deliveries:
        change, done = uploads.deliver(games, delivery)
        _answer_failures(change, EditResult())
        replies.append(_reply(change, done))
    did = [other["did"] for other in replies if other["did"]]
    if "error" in reply:
        return reply | {"error": " ".join([reply["error"], *(f"{words}." for words in did)])}
    notes = [*(did if reply["did"] else []), *(note for other in (*replies, reply) for note in other["notes"])]
    addresses = [address for other in (reply, *replies) for address in other["sheets"]]
    return reply | {"sheets": addresses, "did": reply["did"] or ". ".join(did), "notes": notes}


@changes.post("/games/<game_id>/sheets")
def enter_sheet(game_id: str) -> ResponseReturnValue:
    return redirect(_edited(game_id, [request.form.to_dict() | {"op": "add"}])["sheets"][0], 303)


@changes.post("/games/<game_id>/edits")
def edit(game_id: str) -> Reply:
    edits = request.get_json()
    if not isinstance(edits, list) or not all(isinstance(entry, dict) for entry in edits):
        raise MalformedError(WebMsg.NEEDS_EDITS)
    return _edited(game_id, edits)


def _edited(game_id: str, edits: Sequence[Reply]) -> Reply:
    def apply(games: Transaction, change: Change) -> Reply:
        done = apply_edits(change, [_resolved(edit, games, change) for edit in edits])
        if not any(edit.get("undoes") or edit.get("op") in ("restore", "refusal") for edit in edits):
            _answer_failures(change, done)
        return _reply(change, done)

    return _apply_once(game_id, apply)


def _resolved(edit: Reply, games: Transaction, change: Change) -> Reply:
    """With the map, the player or the tables that it names."""
    if edit.get("op") == "add" and "map" in edit:
        edit = edit | {"map": custom_maps().chosen(str(edit["map"]))}
    if edit.get("op") == "add" and "seat" in edit and not edit.get("name") and change.table:
        seats = event_now(store(), change.table.event).league.attendance.seats(change.table[1:])
        return edit | {"name": next((seat.player for seat in seats if seat.number == edit["seat"]), None)}
    if edit.get("op") == "date":
        tables = event_now(store(), change.table.event).open_in(games) if change.table else []
        return edit | {"with": tables}
    if edit.get("op") == "move":
        return edit | {key: table_named(store(), games, edit[key]) for key in ("from", "to") if key in edit}
    return edit


def _answer_failures(change: Change, done: EditResult) -> bool:
    """True if it had failures, and needs none of their sheets."""
    has_failures = change.open_refusals or any(sheet.is_failed_photo for sheet in change.counted)
    if is_answered := bool(has_failures) and has_every_sheet(store(), change):
        answer_failures(change, done)
    return is_answered


def _idempotency_key() -> str:
    key = request.headers.get("Idempotency-Key")
    return short_hash(request.path + key) if key else ""


def _apply_once(game_id: str, work: Callable[[Transaction, Change], Reply]) -> Reply:
    stored, key = store().game(game_id), _idempotency_key()
    with store().changing() as games:
        change = games.open(stored.contents.folder)
        if not change.is_game or change.notes.salt != stored.notes.salt:
            raise NotFoundError(WebMsg.GAME_GONE)
        if (reply := stored_reply(change.folder, key)) is None:
            reply = work(games, change)
            change.receipt = (key, reply) if key else None
    return _with_full_addresses(reply)


def _reply(change: Change, done: EditResult) -> Reply:
    """It may be stored with the game, so its addresses lack the key that lets phones in."""
    addresses = (
        url_for("site.sheet", game_id=store().id_of(change), sheet_id=sheet.id) for sheet in done.sheets
    )
    sheets = [address.removeprefix(url_for("site.home")[:-1]) for address in addresses]
    did, notes = ". ".join(map(str, done.did)), list(map(str, done.notes))
    return {"sheets": sheets, "undo": done.undo, "did": did, "notes": notes}


def _with_full_addresses(reply: Reply) -> Reply:
    if "sheets" not in reply:
        return reply
    return reply | {"sheets": [url_for("site.home")[:-1] + address for address in reply["sheets"]]}
