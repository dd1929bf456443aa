"""Read an uploaded photo into a game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import IO, NamedTuple

from steamrollers.batch.blank_pages import without_blank_pages
from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import in_memory
from steamrollers.batch.run import read_inputs
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.sheet import Failure
from steamrollers.scorer.twins import MOST_COMPARED
from steamrollers.store.arrivals import Arrivals
from steamrollers.store.change import Change
from steamrollers.store.contents import GoneError
from steamrollers.store.game_edits import REMOVED_GAME, Done, removal, restoral, set_refusal
from steamrollers.store.names import token
from steamrollers.store.papers import Admitted, Likeness, admit, likeness
from steamrollers.store.records import Record, Refusal
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.learnt import LearntPad

SWAPPED = Doubt(
    "sheet",
    "This is not the paper that it replaced. Check that its name and cards belong to it.",
    DoubtKind.RETAKEN,
)


class Purpose(NamedTuple):
    """What the phone says about its photo."""

    replaces: str | None = None  # a sheet's id
    answers: str | None = None  # a refusal's id
    replaces_any: bool = False  # whether a paper that is known again is replaced, or added and asked about


def read_upload(upload: IO[bytes], executor: Executor, pads: tuple[LearntPad, ...] = ()) -> list[SavedSheet]:
    photo = in_memory(upload)._replace(pads=pads)
    pages, _ = without_blank_pages(list(read_inputs([photo], executor)))
    sheets = Arrivals("upload", pages).sheets
    return [replace(sheet, record=replace(sheet.record, source="")) for sheet in sheets]


def receive(change: Change, sheets: Sequence[SavedSheet], purpose: Purpose) -> Done | Failure:
    """A photo with nothing readable is refused, and every phone is shown that.

    One unreadable sheet among good ones is kept as failed, so that no player is left out.
    """
    if change.notes.is_removed:
        raise GoneError(REMOVED_GAME)
    done, first = Done(), sheets[0].outcome
    answered = {"op": "refusal", "id": purpose.answers or "", "on": False}
    if isinstance(first, Failure) and not any(sheet.sheet for sheet in sheets):
        set_refusal(change, answered, done)  # the new refusal takes its place
        _refuse(change, sheets[:MOST_COMPARED])
        return first
    retaken = _retaken(change, len(sheets), purpose)

    def may_replace(old: SavedSheet) -> bool:
        return purpose.replaces_any and old.name not in {sheet.name for sheet in done.sheets}

    for new in sheets:
        admitted = admit(change, replace(new, name=""), may_replace, retaken)
        _report(change, _doubted_if_swapped(change, admitted, new) if purpose.replaces_any else admitted, done)
        _close_refusals_of(change, new, done)
    if done.undo:  # a photo that adds nothing does not bring the missing player
        set_refusal(change, answered, done)
    return done


def _doubted_if_swapped(change: Change, admitted: Admitted, new: SavedSheet) -> Admitted:
    """One player's name or cards may now be on another's paper."""
    saved, sheet = admitted.sheet, admitted.sheet.sheet
    if not (admitted.is_new and admitted.replaced) or saved.is_paper_of(admitted.replaced[0]):
        return admitted
    if sheet is None or sheet == new.sheet:
        return admitted
    return admitted._replace(
        sheet=change.put(saved.with_sheet(replace(sheet, doubts=(*sheet.doubts, SWAPPED))))
    )


def _report(change: Change, admitted: Admitted, done: Done) -> None:
    sheet, is_new, replaced = admitted
    done.sheets.append(sheet)
    done.undo += [*map(restoral, replaced), *([removal(sheet)] if is_new else [])]
    if not is_new:
        done.notes.append(f"{sheet.label} was here already")
        done.did += [f"{failed.label} removed" for failed in replaced]
    elif replaced:
        how = "photographed again" if sheet.is_paper_of(replaced[0]) else "replaced by another piece of paper"
        done.did.append(f"{replaced[0].label} {how}")
    else:
        done.did.append(f"{sheet.label} added")
        corrected = [old.label for old in change.removed if old.is_paper_of(sheet) and old.is_edited]
        done.notes += [f"To get its earlier corrections back, restore {label}" for label in corrected[-1:]]
    if is_new and sheet.reading.is_unused:
        done.notes.append(f"{sheet.label} is no player, since the sheet has no mark on it")
    if is_new and not sheet.sheet:
        done.notes.append(f"{sheet.label} could not be read")


def _retaken(change: Change, sheet_count: int, purpose: Purpose) -> SavedSheet | None:
    if not purpose.replaces or (sheet_count > 1 and purpose.replaces_any):
        return None
    if sheet_count > 1:
        raise SteamrollersError(
            f"This photo shows {sheet_count} sheets. Retake it with only this player's in view."
        )
    retaken = change.in_place_of(change.find(purpose.replaces))
    if retaken is None and not purpose.replaces_any:
        raise GoneError("This sheet has been removed.")
    return retaken


def _refuse(change: Change, sheets: Sequence[SavedSheet]) -> None:
    refusals = {refusal.id: refusal for refusal in change.notes.refusals}
    for sheet in sheets:
        assert isinstance(sheet.outcome, Failure)
        refusal = Refusal(
            token(sheet.record.photo + sheet.record.place), sheet.outcome.why, True, bool(sheet.jpeg)
        )
        refusals[refusal.id] = refusal
        if sheet.jpeg:
            change.pictures[change.refusal_picture(refusal)] = sheet.jpeg
    change.note(refusals=tuple(refusals.values()))


def _close_refusals_of(change: Change, new: SavedSheet, done: Done) -> None:
    """A refused photo is dealt with once its paper has come in."""
    for refusal in change.open_refusals[-MOST_COMPARED:]:
        refused = SavedSheet("", b"", Record(), change.refusal_picture(refusal))
        is_same_file = refusal.id == token(new.record.photo)  # as when a worker was killed the first time
        if is_same_file or likeness(refused, new) is Likeness.SAME:
            set_refusal(change, {"op": "refusal", "id": refusal.id, "on": False}, done)
