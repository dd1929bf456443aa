"""The routes that change games. A request that carries a key is applied once, however often it is sent."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from steamrollers.exceptions import MalformedError, NotFoundError
from steamrollers.files.names import short_hash
from steamrollers.messages import OptionMsg, WebMsg
from steamrollers.options import check
from steamrollers.scanner.decode.picture import MAX_FILE_BYTES
from steamrollers.scorer.sheet import Failure
from steamrollers.store.game_edits import EditResult, apply_edits
from steamrollers.store.records import SavedSheet
from steamrollers.store.transaction import Change, stored_reply, transaction
from steamrollers.web import uploads
from steamrollers.web.game_pages import PLAYER_COUNTS
from steamrollers.web.responses import custom_maps, store

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 10_000  # the form's own few lines

Reply = dict[str, Any]

changes = Blueprint("changes", __name__)


@changes.post("/games")
def start_game() -> ResponseReturnValue:
    players = request.form.get("players", None, lambda text: int(text or 0))
    if players:
        check(OptionMsg.THE_PLAYERS, players, PLAYER_COUNTS)
    started = store().start(request.form.get("title", ""), players, _idempotency_key())
    return redirect(url_for("site.game", game_id=started.id), 303)


@changes.post("/games/<game_id>/photos")
def upload(game_id: str) -> ResponseReturnValue:
    request.max_content_length = MAX_UPLOAD_BYTES
    stored = store().game(game_id)
    if not (reply := stored_reply(stored.contents.folder, _idempotency_key())):
        sheets, form = _uploaded(), request.form
        options = uploads.Options(form.get("replaces"), form.get("answers"), form.get("retakes") == "replace")
        own = [sheet for sheet in sheets if uploads.table_of(sheet) in (None, stored.game.table)]
        delivered = uploads.send_to_tables(store(), [sheet for sheet in sheets if sheet not in own])
        reply = _apply_once(game_id, lambda change: uploads.add(change, own, options) if own else EditResult())
        reply = _with_delivered(reply, delivered)
    return reply, 400 if "error" in reply else 200


@changes.post("/photos")
def upload_tickets() -> ResponseReturnValue:
    """The one address for all of a tournament's sheets."""
    request.max_content_length = MAX_UPLOAD_BYTES
    sheets = _uploaded()
    delivered = uploads.send_to_tables(store(), sheets)
    refusals = list(map(str, uploads.delivery_errors(sheets)))
    if not delivered.addresses:
        return {"error": " ".join(refusals) or str(WebMsg.NO_TICKET)}, 400
    return _with_delivered({"sheets": [], "undo": [], "did": "", "notes": refusals}, delivered)


def _uploaded() -> list[SavedSheet]:
    return uploads.read(request.files["photo"].stream, current_app.config["EXECUTOR"], custom_maps().pads())


def _with_delivered(reply: Reply, delivered: uploads.Delivery) -> Reply:
    """Sheets sent to other games go into `notes`, since `did` labels Undo, which cannot reach them."""
    if "error" in reply:
        return reply | {"error": " ".join([reply["error"], *(f"{did}." for did in delivered.did)])}
    elsewhere = list(map(str, delivered.did))
    notes = [*(elsewhere if reply["did"] else []), *map(str, delivered.notes), *reply["notes"]]
    sheets = [*reply["sheets"], *delivered.addresses]
    return reply | {"sheets": sheets, "did": reply["did"] or ". ".join(elsewhere), "notes": notes}


@changes.post("/games/<game_id>/sheets")
def enter_sheet(game_id: str) -> ResponseReturnValue:
    added = _with_resolved_map(request.form.to_dict() | {"op": "add"})
    reply = _apply_once(game_id, lambda change: apply_edits(change, [added]))
    return redirect(reply["sheets"][0], 303)


@changes.post("/games/<game_id>/edits")
def edit(game_id: str) -> Reply:
    edits = request.get_json()
    if not isinstance(edits, list) or not all(isinstance(entry, dict) for entry in edits):
        raise MalformedError(WebMsg.NEEDS_EDITS)
    return _apply_once(game_id, lambda change: apply_edits(change, list(map(_with_resolved_map, edits))))


def _with_resolved_map(edit: Reply) -> Reply:
    if edit.get("op") == "add" and "map" in edit:
        return edit | {"map": custom_maps().chosen(str(edit["map"]))}
    return edit


def _idempotency_key() -> str:
    key = request.headers.get("Idempotency-Key")
    return short_hash(request.path + key) if key else ""


def _apply_once(game_id: str, work: Callable[[Change], EditResult | Failure]) -> Reply:
    stored, key = store().game(game_id), _idempotency_key()
    folder = stored.contents.folder
    with transaction(folder) as change:
        if not change.is_game or change.notes.salt != stored.notes.salt:
            raise NotFoundError(WebMsg.GAME_GONE)
        if (reply := stored_reply(folder, key)) is None:
            reply = _reply(game_id, work(change))
            change.receipt = (key, reply) if key else None
    store().reload(folder)  # so that the home page need not wait for a rescan
    return reply


def _reply(game_id: str, done: EditResult | Failure) -> Reply:
    if isinstance(done, Failure):
        return {"error": str(done.message), "is_shown": True}  # on the game's page, to every phone
    sheets = [url_for("site.sheet", game_id=game_id, sheet_id=sheet.id) for sheet in done.sheets]
    did, notes = ". ".join(map(str, done.did)), list(map(str, done.notes))
    return {"sheets": sheets, "undo": done.undo, "did": did, "notes": notes}
