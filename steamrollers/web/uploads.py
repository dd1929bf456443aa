"""Read an uploaded photo into a game. A sheet with a ticket goes to its own table's game."""

from collections import Counter
from collections.abc import Sequence
from typing import IO, NamedTuple

from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import in_memory
from steamrollers.batch.reading import read_inputs, without_blank_pages
from steamrollers.exceptions import NotFoundError, SteamrollersError
from steamrollers.files.names import digest, short_hash
from steamrollers.i18n import Text
from steamrollers.messages import DoubtMsg, EditMsg, WebMsg
from steamrollers.migrations import old_view_key
from steamrollers.model.attendance import Attendance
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
    doubted = sheet.with_doubts(SWAPPED)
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


class Delivery(NamedTuple):
    """A sheet with a ticket, on its way."""

    saved: SavedSheet
    table: TableKey
    maybe_at: TableKey | None = None  # another table where it may have been played


def deliveries(
    store: Store, games: Transaction, sheets: Sequence[SavedSheet], here: TableKey | None
) -> list[Delivery]:
    """`here` is the table at which the photo was added."""
    ticketed = [(saved, saved.sheet.ticket.event_key) for saved in sheets if saved.sheet and saved.sheet.ticket]
    found = []
    for key in dict.fromkeys(key for _, key in ticketed):
        event = event_now(store, key)
        tables = [(game.table, game) for game in event.open_in(games) if game.table]
        own = [
            Delivery(saved, table_for(saved, tables, event.record.plan))
            for saved, its in ticketed
            if its == key
        ]
        shown = here if here and here.event == key else _table_in_view(own, event.league.attendance)
        awaited = {seat.player for seat in event.league.attendance.missing(shown[1:])} if shown else set()
        for saved, table, _ in own:
            is_possible = shown and (shown.round == table.round or saved.label in awaited)
            is_asked = is_possible and shown != table and not saved.reading.is_unused
            found.append(Delivery(saved, table, shown if is_asked else None))
    return found


def _table_in_view(found: Sequence[Delivery], attendance: Attendance) -> TableKey | None:
    """The table whose sheets are all in a photo, beside just one other. Any other photo may be of a heap."""
    played = [delivery for delivery in found if not delivery.saved.reading.is_unused]
    for table, count in Counter(delivery.table for delivery in played).most_common(1):
        sheet = next(delivery.saved.sheet for delivery in played if delivery.table == table)
        is_planned = attendance.plan.tables_of(table.round) is not None
        seats = (
            attendance.seats(table[1:]) if is_planned or not (sheet and sheet.ticket) else sheet.ticket.seated
        )
        if count == len(played) - 1 and count >= max(2, len(seats) - len(attendance.absent(table[1:]))):
            return table
    return None


def deliver(games: Transaction, delivery: Delivery) -> tuple[Change, EditResult]:
    new, table, maybe_at = delivery
    change, where = open_table(games, table), game_title(table.event.label, table)
    if change.notes.is_removed:
        raise NotFoundError(EditMsg.TABLE_IS_REMOVED(game=where))
    done = add(change, [new], Options(replaces_any=True))
    assert isinstance(done, EditResult)
    done.did, (saved,) = [EditMsg.AT_TABLE(change=did, game=where) for did in done.did], done.sheets
    if maybe_at:
        change.put(change.sheets[saved.name], added_in=maybe_at.round, added_at=maybe_at.table)
        done.notes.append(EditMsg.SAY_WHICH_TABLE(sheet=saved.label))
    if saved.sheet and saved.sheet.doubts:
        done.notes.append(EditMsg.HAS_DOUBTS(sheet=saved.label, count=len(saved.sheet.doubts)))
    return change, done


def delivery_errors(sheets: Sequence[SavedSheet]) -> list[Text]:
    unticketed = (saved for saved in sheets if not (saved.sheet and saved.sheet.ticket))
    outcomes = (saved.outcome for saved in unticketed if not saved.reading.is_unused)
    errors = (outcome.message if isinstance(outcome, Failure) else WebMsg.NO_TICKET for outcome in outcomes)
    return list(dict.fromkeys(errors))
