"""Read an uploaded photo into a game. A sheet with a ticket goes to its own table's game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, NamedTuple

from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import in_memory
from steamrollers.batch.reading import read_inputs, without_blank_pages
from steamrollers.exceptions import NotFoundError, SteamrollersError
from steamrollers.files.names import digest, short_hash
from steamrollers.i18n import Text
from steamrollers.messages import DoubtMsg, EditMsg, WebMsg
from steamrollers.migrations import old_view_key
from steamrollers.model.duplicates import MAX_COMPARED, Likeness, likeness
from steamrollers.model.league import game_title
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.sheet import Failure
from steamrollers.store.catalogue import Store
from steamrollers.store.duplicates import AddedSheet, add_or_replace
from steamrollers.store.events import event_now, open_table, table_for
from steamrollers.store.game_edits import EditResult, remove_edit, restore_edit, set_refusal
from steamrollers.store.records import Record, Refusal, SavedSheet
from steamrollers.store.transaction import Change, Transaction
from steamrollers.templates.learnt_pad import LearntPad
from steamrollers.templates.ticket import TableKey

SWAPPED = Doubt("sheet", DoubtMsg.SWAPPED, DoubtKind.RETAKEN)


class Options(NamedTuple):
    """The form fields that come with a photo."""

    replaces: str | None = None  # a sheet's id
    answers: str | None = None  # a refusal's id
    replaces_any: bool = False  # whether a paper that is known again is replaced, or added and asked about


def read(upload: IO[bytes], executor: Executor, pads: tuple[LearntPad, ...] = ()) -> list[SavedSheet]:
    photo = in_memory(upload)._replace(pads=pads)
    pages, _ = without_blank_pages(list(read_inputs([photo], executor)))
    content = digest(photo.content) if isinstance(photo.content, bytes) else ""
    return [SavedSheet.of("", page.reading, content, "", page.page or 0, page.number or 0) for page in pages]


def add(change: Change, sheets: Sequence[SavedSheet], options: Options) -> EditResult | Failure:
    """A photo with nothing readable is refused, and every phone is shown that.

    One unreadable sheet among good ones is kept as failed, so that no player is left out.
    """
    if change.notes.is_removed:
        raise NotFoundError(EditMsg.GAME_IS_REMOVED)
    done, first = EditResult(), sheets[0].outcome
    answered = {"op": "refusal", "id": options.answers or "", "on": False}
    if isinstance(first, Failure) and not any(sheet.sheet for sheet in sheets):
        set_refusal(change, answered, done)  # the new refusal takes its place
        _refuse(change, sheets[:MAX_COMPARED])
        return first
    retaken = _retaken(change, len(sheets), options)

    def may_replace(old: SavedSheet) -> bool:
        return options.replaces_any and old.name not in {sheet.name for sheet in done.sheets}

    for new in sheets:
        added = add_or_replace(change, new, may_replace, retaken)
        _report(change, _doubted_if_swapped(change, added, new) if options.replaces_any else added, done)
        _close_refusals_of(change, new, done)
    if done.undo:  # a repeated photo does not answer a refusal
        set_refusal(change, answered, done)
    return done


def _doubted_if_swapped(change: Change, added: AddedSheet, new: SavedSheet) -> AddedSheet:
    """Adds a doubt if a retake shows another paper, since the old name and cards were carried over to it."""
    saved, sheet = added.sheet, added.sheet.sheet
    if not (added.is_new and added.replaced) or saved.is_paper_of(added.replaced[0]):
        return added
    if sheet is None or sheet == new.sheet:
        return added
    doubted = replace(sheet, doubts=(*sheet.doubts, SWAPPED))
    return added._replace(sheet=change.put(saved.with_sheet(doubted)))


def _report(change: Change, added: AddedSheet, done: EditResult) -> None:
    sheet, is_new, replaced = added
    done.sheets.append(sheet)
    done.undo += [*map(restore_edit, replaced), *([remove_edit(sheet)] if is_new else [])]
    if not is_new:
        done.notes.append(EditMsg.ALREADY_HERE(sheet=sheet.label))
        done.did += [EditMsg.REMOVED(sheet=failed.label) for failed in replaced]
    elif replaced:
        did = EditMsg.RETAKEN if sheet.is_paper_of(replaced[0]) else EditMsg.REPLACED
        done.did.append(did(sheet=replaced[0].label))
    else:
        done.did.append(EditMsg.ADDED(sheet=sheet.label))
        corrected = [old.label for old in change.removed if old.is_paper_of(sheet) and old.is_edited]
        done.notes += [EditMsg.RESTORE_FOR_CORRECTIONS(sheet=label) for label in corrected[-1:]]
    if is_new and sheet.reading.is_unused:
        done.notes.append(EditMsg.UNUSED(sheet=sheet.label))
    if is_new and not sheet.sheet:
        done.notes.append(EditMsg.UNREADABLE(sheet=sheet.label))


def _retaken(change: Change, sheet_count: int, options: Options) -> SavedSheet | None:
    if not options.replaces or (sheet_count > 1 and options.replaces_any):
        return None
    if sheet_count > 1:
        raise SteamrollersError(EditMsg.RETAKE_SHOWS_SEVERAL(count=sheet_count))
    retaken = change.in_place_of(change.find(options.replaces))
    if retaken is None and not options.replaces_any:
        raise NotFoundError(EditMsg.SHEET_IS_REMOVED)
    return retaken


def _refuse(change: Change, sheets: Sequence[SavedSheet]) -> None:
    refusals = {refusal.id: refusal for refusal in change.notes.refusals}
    for sheet in sheets:
        assert isinstance(sheet.outcome, Failure)
        refusal = Refusal(sheet.record.view_id, sheet.outcome.message, True, bool(sheet.jpeg))
        if any(sheet.record.place):
            refusals.pop(short_hash(old_view_key(sheet.record.photo, *sheet.record.place)), None)
        refusals[refusal.id] = refusal
        if sheet.jpeg:
            change.pictures[change.refusal_picture(refusal)] = sheet.jpeg
    change.note(refusals=tuple(refusals.values()))


def _close_refusals_of(change: Change, new: SavedSheet, done: EditResult) -> None:
    """A refused photo is dealt with once its paper has come in."""
    for refusal in change.open_refusals[-MAX_COMPARED:]:
        refused = SavedSheet("", b"", Record(), change.refusal_picture(refusal))
        is_same_file = refusal.id == short_hash(new.record.photo)  # as when a worker was killed the first time
        if is_same_file or likeness(refused, new) is Likeness.SAME:
            set_refusal(change, {"op": "refusal", "id": refusal.id, "on": False}, done)


def by_table(
    store: Store, games: Transaction, sheets: Sequence[SavedSheet]
) -> dict[TableKey | None, list[SavedSheet]]:
    """Where each belongs. Those without a ticket are under None."""
    keys = {saved.sheet.ticket.event_key for saved in sheets if saved.sheet and saved.sheet.ticket}
    events, found = {key: event_now(store, key) for key in keys}, defaultdict(list)
    for saved in sheets:
        table = None
        if ticket := saved.sheet and saved.sheet.ticket:
            event = events[ticket.event_key]
            tables = [(game.table, game) for game in event.open_in(games, ticket.round) if game.table]
            table = table_for(saved, tables, event.record.plan)
        found[table].append(saved)
    return found


def send_to_table(
    games: Transaction, table: TableKey, sheets: Sequence[SavedSheet], here: TableKey | None
) -> tuple[Change, EditResult]:
    """If they were added `here`, at another table of their round, someone must say where they were played."""
    change, where = open_table(games, table), game_title(table.event.label, table)
    if change.notes.is_removed:
        raise NotFoundError(EditMsg.TABLE_IS_REMOVED(game=where))
    done = add(change, sheets, Options(replaces_any=True))
    assert isinstance(done, EditResult)
    done.did = [EditMsg.AT_TABLE(change=did, game=where) for did in done.did]
    for saved in done.sheets:
        if here and here[:2] == table[:2] and not saved.reading.is_unused:
            change.put(change.sheets[saved.name], added_at=here.table)
            done.notes.append(EditMsg.SAY_WHICH_TABLE(sheet=saved.label))
        if saved.sheet and saved.sheet.doubts:
            done.notes.append(EditMsg.HAS_DOUBTS(sheet=saved.label, count=len(saved.sheet.doubts)))
    return change, done


def delivery_errors(unticketed: Sequence[SavedSheet]) -> list[Text]:
    outcomes = (sheet.outcome for sheet in unticketed if not sheet.reading.is_unused)
    errors = (outcome.message if isinstance(outcome, Failure) else WebMsg.NO_TICKET for outcome in outcomes)
    return list(dict.fromkeys(errors))
