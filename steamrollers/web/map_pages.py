"""The routes that teach pads, and edit them and own maps."""

import hashlib
import io
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, current_app, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from steamrollers.learning import USUAL_NAME, in_a_worker
from steamrollers.options import check
from steamrollers.scanner.learn.jobs import BlankJob, GridJob, learnt_from, regridded
from steamrollers.scanner.pictures.file_types import HEAD_BYTES, is_pad_file
from steamrollers.scanner.pictures.limits import MAX_PAGES
from steamrollers.store.names import download_name
from steamrollers.store.own_maps import OwnMap
from steamrollers.templates.draft import Draft
from steamrollers.templates.errors import IllegalError, MalformedError
from steamrollers.templates.hexes import Point
from steamrollers.templates.learnt import Boxes
from steamrollers.templates.map_file import map_from_toml, map_toml
from steamrollers.templates.pad_file import MOST_BOXES, numbers, pad_bytes, pad_data, parse_pad
from steamrollers.templates.text_file import Problems, decode_text
from steamrollers.web.changes import MAX_UPLOAD_BYTES
from steamrollers.web.downloads import download
from steamrollers.web.rendering import own_maps, page

MOST_TAPS = 40

maps = Blueprint("maps", __name__)


@maps.get("/maps")
def listing() -> str:
    return page(
        "maps.html", kept=own_maps().all(), damaged=own_maps().damaged(), successor=own_maps().successor
    )


@maps.post("/maps")
def begin() -> ResponseReturnValue:
    """From nothing, or from a copy of another map."""
    draft = Draft("My map")
    if copied := request.form.get("map"):
        board = own_maps().chosen(copied)
        draft = Draft.of(board, f"My {board.name}")
    return _to_the_editor(own_maps().add(draft))


@maps.post("/maps/files")
def teach() -> ResponseReturnValue:
    """A picture of a blank, a pad file or a map file."""
    request.max_content_length = MAX_UPLOAD_BYTES
    upload = request.files["file"]
    check("The page", number := request.form.get("page", 1, int), range(1, MAX_PAGES + 1))
    content = upload.read()
    origin = f"{hashlib.sha256(content).hexdigest()[:16]}-{number}"
    if known := next((own for own in own_maps().all() if own.origin == origin and not own.is_removed), None):
        return _to_the_editor(known)
    suffix, photo = PurePath(upload.filename or "").suffix.lower(), b""
    if suffix == ".pad" or is_pad_file(content[:HEAD_BYTES]):
        pad = parse_pad(pad_data(content))
        draft = replace(Draft.of(pad.map, "", pad.plan, pad.picture), unsure=pad.unsure)
    elif suffix == ".toml":
        draft = Draft.of(map_from_toml(decode_text(content)))
    else:
        job = BlankJob(content, _free_name(), number - 1)
        draft, photo = in_a_worker(current_app.config["EXECUTOR"], learnt_from, job)
    return _to_the_editor(own_maps().add(draft, origin, photo))


def _free_name() -> str:
    taken = {own.draft.name for own in own_maps().all()}
    names = (USUAL_NAME, *(f"{USUAL_NAME} {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)


def _to_the_editor(own: OwnMap) -> ResponseReturnValue:
    return redirect(url_for(".editor", map_id=own.id), 303)


@maps.get("/maps/<map_id>")
def editor(map_id: str) -> str:
    own = own_maps().get(map_id)
    return page("map.html", own=own, state=_state(own))


@maps.get("/maps/<map_id>/state")
def state(map_id: str) -> dict[str, object]:
    return _state(own_maps().get(map_id))


def _state(own: OwnMap) -> dict[str, object]:
    return {
        "version": own.version,
        "draft": own.draft.to_data() | {"picture": own.picture_token},
        "problems": [f"{problem[0].upper()}{problem[1:]}." for problem in own.problems],
        "remarks": list(own.draft.remarks),
    }


@maps.post("/maps/<map_id>/draft")
def save(map_id: str) -> dict[str, object]:
    own, asked = own_maps().get(map_id), _asked()
    return _state(own_maps().save(own, _draft(own, asked), asked.get("version")))


@maps.post("/maps/<map_id>/boxes")
def row_of_boxes(map_id: str) -> dict[str, object]:
    """This and the next two leave the kept draft alone. The editor then saves the draft that it is given."""
    from steamrollers.scanner.learn.tapped_boxes import with_row

    own, asked = own_maps().get(map_id), _asked()
    check("The kind of box", kind := asked.get("kind"), Boxes._fields)
    check("The number of boxes", count := asked.get("count"), range(1, MOST_BOXES + 1))
    first, last, *_ = _taps(asked, 2)
    return _offered(own, with_row(_pad_draft(own, asked), str(kind), first, last, int(count or 0)))


@maps.post("/maps/<map_id>/turn")
def turn(map_id: str) -> dict[str, object]:
    from steamrollers.scanner.learn.turning import turned_round

    own = own_maps().get(map_id)
    return _offered(own, turned_round(_pad_draft(own, _asked())))


@maps.post("/maps/<map_id>/grid")
def grid(map_id: str) -> dict[str, object]:
    own, asked = own_maps().get(map_id), _asked()
    if not own.draft.picture:
        raise MalformedError("This map has no picture to lay a grid on.")
    job = GridJob(own_maps().photo(own), _taps(asked, 3), own.draft.name, bool(asked.get("is_final")))
    outlines, draft = in_a_worker(current_app.config["EXECUTOR"], regridded, job)
    if not draft:
        return {"outlines": outlines}
    return _offered(own, replace(draft, tables=_draft(own, asked).tables))


def _offered(own: OwnMap, draft: Draft) -> dict[str, object]:
    return {"draft": draft.to_data() | {"picture": own_maps().keep_picture(own, draft.picture)}}


def _asked() -> dict[str, Any]:
    asked = request.get_json()
    if not isinstance(asked, dict):
        raise MalformedError("Expected a change to a map. Reload the page and try again.")
    return asked


def _draft(own: OwnMap, asked: dict[str, Any]) -> Draft:
    data = dict(asked["draft"]) if isinstance(asked.get("draft"), dict) else None
    if data is None:
        raise MalformedError("Expected a draft. Reload the page and try again.")
    picture = data.pop("picture", "")
    return Draft.from_data(data, own_maps().picture(own, str(picture)) if own.draft.picture else b"")


def _pad_draft(own: OwnMap, asked: dict[str, Any]) -> Draft:
    if not (draft := _draft(own, asked)).plan:
        raise MalformedError("This needs a pad whose grid has been placed.")
    return draft


def _taps(asked: dict[str, Any], fewest: int) -> list[Point]:
    problems = Problems()
    taps = [numbers("taps", tap, 2, problems) for tap in problems.items("taps", asked.get("taps"))]
    if not fewest <= len(taps) <= MOST_TAPS:
        problems.append(f"taps: there must be {fewest} to {MOST_TAPS}")
    if problems:
        raise IllegalError("The change", problems)
    return [(x, y) for x, y in taps]


@maps.post("/maps/<map_id>/removed")
def remove(map_id: str) -> ResponseReturnValue:
    own_maps().set_removed(map_id, "restore" not in request.form)
    return redirect(url_for(".listing"), 303)


@maps.get("/maps/<map_id>/pictures/<picture>.jpg")
def picture(map_id: str, picture: str) -> Response:
    own = own_maps().get(map_id)
    jpeg = own_maps().photo(own) if picture == "photo" else own_maps().picture(own, picture)
    return Response(jpeg, mimetype="image/jpeg")


@maps.get("/maps/<map_id>/map.toml")
def map_file(map_id: str) -> Response:
    draft = own_maps().get(map_id).draft
    return download(map_toml(draft.map), "application/toml", draft.name, ".toml")


@maps.get("/maps/<map_id>/box.pad")
def pad_file(map_id: str) -> Response:
    draft = own_maps().get(map_id).draft
    if not draft.plan:
        raise MalformedError("This is a map without a picture, so it has no pad file. Download its TOML.")
    name = download_name(draft.name) + ".pad"
    return send_file(io.BytesIO(pad_bytes(draft.pad)), "application/octet-stream", True, name)
