"""The routes that change games. A request that carries a key is applied once, however often it is sent."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from steamrollers.options import check
from steamrollers.scanner.pictures.limits import MAX_FILE_BYTES
from steamrollers.scorer.sheet import Failure
from steamrollers.store.change import Change, changing, receipt_for
from steamrollers.store.contents import GoneError
from steamrollers.store.game_edits import Done, apply_edits
from steamrollers.store.names import token
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.templates.errors import MalformedError
from steamrollers.web.game_pages import PLAYER_COUNTS
from steamrollers.web.rendering import own_maps, store
from steamrollers.web.tickets import NO_TICKET, Delivered, deliver, table_of, why_undeliverable
from steamrollers.web.uploads import Purpose, read_upload, receive

MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 10_000  # the form's own few lines

Reply = dict[str, Any]

changes = Blueprint("changes", __name__)


@changes.post("/games")
def start_game() -> ResponseReturnValue:
    players = request.form.get("players", None, lambda text: int(text or 0))
    if players:
        check("The number of players", players, PLAYER_COUNTS)
    started = store().start(request.form.get("title", ""), players, _key())
    return redirect(url_for("site.game", game_id=started.id), 303)


@changes.post("/games/<game_id>/photos")
def upload(game_id: str) -> ResponseReturnValue:
    request.max_content_length = MAX_UPLOAD_BYTES
    stored = store().game(game_id)
    if not (reply := receipt_for(stored.contents.folder, _key())):
        sheets, form = _uploaded(), request.form
        purpose = Purpose(form.get("replaces"), form.get("answers"), form.get("retakes") == "replace")
        own = [sheet for sheet in sheets if table_of(sheet) in (None, stored.game.table)]
        delivered = deliver(store(), [sheet for sheet in sheets if sheet not in own])
        reply = _once(game_id, lambda change: receive(change, own, purpose) if own else Done())
        reply = _with_delivered(reply, delivered)
    return reply, 400 if "error" in reply else 200


@changes.post("/photos")
def upload_tickets() -> ResponseReturnValue:
    """The one address for all of a tournament's sheets."""
    request.max_content_length = MAX_UPLOAD_BYTES
    sheets = _uploaded()
    delivered, refusals = deliver(store(), sheets), why_undeliverable(sheets)
    if not delivered.addresses:
        return {"error": " ".join(refusals) or NO_TICKET}, 400
    return _with_delivered({"sheets": [], "undo": [], "did": "", "notes": refusals}, delivered)


def _uploaded() -> list[SavedSheet]:
    return read_upload(request.files["photo"].stream, current_app.config["EXECUTOR"], own_maps().pads())


def _with_delivered(reply: Reply, delivered: Delivered) -> Reply:
    """`did` words what Undo takes back, and that never reaches into another game."""
    if "error" in reply:
        return reply | {"error": " ".join([reply["error"], *(f"{did}." for did in delivered.did)])}
    notes, did = [*delivered.notes, *reply["notes"]], reply["did"]
    if did:
        notes[:0] = delivered.did
    sheets = [*reply["sheets"], *delivered.addresses]
    return reply | {"sheets": sheets, "did": did or ". ".join(delivered.did), "notes": notes}


@changes.post("/games/<game_id>/sheets")
def enter_sheet(game_id: str) -> ResponseReturnValue:
    added = _with_its_map(request.form.to_dict() | {"op": "add"})
    reply = _once(game_id, lambda change: apply_edits(change, [added]))
    return redirect(reply["sheets"][0], 303)


@changes.post("/games/<game_id>/edits")
def edit(game_id: str) -> Reply:
    edits = request.get_json()
    if not isinstance(edits, list) or not all(isinstance(entry, dict) for entry in edits):
        raise MalformedError("Expected a list of changes. Reload the page and try again.")
    return _once(game_id, lambda change: apply_edits(change, list(map(_with_its_map, edits))))


def _with_its_map(edit: Reply) -> Reply:
    if edit.get("op") == "add" and "map" in edit:
        return edit | {"map": own_maps().chosen(str(edit["map"]))}
    return edit


def _key() -> str:
    key = request.headers.get("Idempotency-Key")
    return token(request.path + key) if key else ""


def _once(game_id: str, work: Callable[[Change], Done | Failure]) -> Reply:
    stored, key = store().game(game_id), _key()
    folder = stored.contents.folder
    with changing(folder) as change:
        if not change.is_game or change.notes.salt != stored.notes.salt:
            raise GoneError("This game is not here any more.")
        if (reply := receipt_for(folder, key)) is None:
            reply = _reply(game_id, work(change))
            change.receipt = (key, reply) if key else None
    store().look_at(folder)  # so that the home page need not wait for a sweep
    return reply


def _reply(game_id: str, done: Done | Failure) -> Reply:
    if isinstance(done, Failure):
        return {"error": done.why, "is_shown": True}  # on the game's page, to every phone
    sheets = [url_for("site.sheet", game_id=game_id, sheet_id=sheet.id) for sheet in done.sheets]
    return {"sheets": sheets, "undo": done.undo, "did": ". ".join(done.did), "notes": done.notes}
