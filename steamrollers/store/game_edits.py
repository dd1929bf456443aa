"""Edits to a saved game: to one sheet's marks, to which sheets count, and to the game's own notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from random import Random
from typing import Any

from steamrollers.exceptions import ConflictError, NotFoundError, OptionError, SteamrollersError, quoted
from steamrollers.files.names import day_in_name, shown_name
from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg, EditMsg, OptionMsg, SeasonMsg
from steamrollers.options import BarrierPicker, check
from steamrollers.scanner.core.reading import Reading
from steamrollers.scorer import edits as rules
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.edits import Edit, apply_edit, as_name, is_already_applied, undo_edit
from steamrollers.scorer.places import Mark
from steamrollers.scorer.sheet import Failure, Sheet, sheet_to_data
from steamrollers.scorer.standings import MAX_PLAYERS, name_key
from steamrollers.store.duplicates import merge, recheck_duplicates
from steamrollers.store.records import Record, SavedSheet, table_name
from steamrollers.store.transaction import Change
from steamrollers.templates.board import Map
from steamrollers.templates.map_file import BUILT_IN_MAPS, TABLES, built_in_map
from steamrollers.templates.ticket import MAX_ENTRANTS, MAX_SEATS, Ticket

UNFINISHED = Doubt("sheet", DoubtMsg.UNFINISHED, DoubtKind.UNFINISHED)
# In the record of a sheet whose table is settled.
_PLACED: dict[str, Any] = {"added_in": 0, "added_at": 0, "is_placed": True}


@dataclass
class EditResult:
    """What a request did, and how to take it back."""

    undo: list[Edit] = field(default_factory=list)
    did: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)  # what else the user should know
    sheets: list[SavedSheet] = field(default_factory=list)  # that it added

    def add(self, did: Message | None, *undo: Edit) -> None:
        self.undo[:0] = undo
        self.did += [did] if did else []


def remove_edit(sheet: SavedSheet) -> Edit:
    """Takes back the adding of a sheet, unless someone has corrected it since."""
    return undo_edit({"op": "remove", "sheet": sheet.id}, sheet.state)


def restore_edit(sheet: SavedSheet) -> Edit:
    return undo_edit({"op": "restore", "sheet": sheet.id}, sheet.state)


def apply_edits(change: Change, edits: Sequence[Edit]) -> EditResult:
    done = EditResult()
    for edit in edits:
        op = str(edit.get("op"))
        if change.notes.is_removed and op != "remove_game":
            raise NotFoundError(EditMsg.GAME_IS_REMOVED)
        _OPS.get(op, _correct)(change, edit, done)
    for edit in edits:
        if edit.get("op") == "restore":
            _displace_retakes(change, edit, done)
    return done


def _sheet(change: Change, edit: Edit, key: str = "sheet") -> SavedSheet:
    return change.find(rules.field(edit, key, str))


def _correct(change: Change, edit: Edit, done: EditResult) -> None:
    """Edits a sheet's marks. An edit with `was` is safe to apply to a retake of the sheet that it names."""
    named = _sheet(change, edit)
    saved = change.in_place_of(named) if "was" in edit else named
    if saved is None or saved.is_removed:
        raise NotFoundError(EditMsg.SHEET_IS_REPLACED)
    if isinstance(saved.outcome, Failure):
        raise SteamrollersError(saved.outcome.message)
    sheet, undo, did = apply_edit(saved.outcome, edit)
    if sheet_to_data(sheet) != sheet_to_data(saved.outcome):
        changed = change.put(saved.with_sheet(sheet))
        if UNFINISHED in saved.outcome.doubts and UNFINISHED not in sheet.doubts:
            recheck_duplicates(change, changed)
    whose = shown_name(saved.stem) if edit["op"] == "player" else saved.label
    done.add(did and did(sheet=whose), *(step | {"sheet": saved.id} for step in undo))


def _add(change: Change, edit: Edit, done: EditResult) -> None:
    """A sheet to tap in, on the map of the game's others or else on the edit's. A bare total tells no map."""
    sheets = (saved.sheet for saved in change.counted if saved.sheet)
    if other := next((sheet for sheet in sheets if sheet.bare_total is None), None):
        blank = Sheet(other.map, other.barriers)
    else:
        board = edit.get("map") or built_in_map(BUILT_IN_MAPS[0])
        assert isinstance(board, Map)
        difficulty, _, digit = str(edit.get("barriers", "easy")).partition(" ")
        roll = int(digit) if digit.isdecimal() and len(digit) == 1 else None
        if difficulty in TABLES and difficulty not in board.tables:
            raise OptionError(EditMsg.NO_SUCH_BARRIERS(level=difficulty))
        barriers, _ = BarrierPicker(board, difficulty, roll).pick(Random())
        blank = Sheet(board, barriers)
    blank = _seated(blank, change, edit)
    if edit.get("unfinished"):
        blank = replace(blank, doubts=(UNFINISHED,))
    elif "total" in edit:
        blank = replace(blank, written={"total": rules.typed_total(rules.field(edit, "total", str))})
    added = change.put(SavedSheet.of(change.free_name(), Reading(blank)))
    done.sheets.append(added)
    did = EditMsg.ADDED if blank.written else EditMsg.ADDED_BLANK
    done.add(did(sheet=added.label), remove_edit(added))


def _seated(blank: Sheet, change: Change, edit: Edit) -> Sheet:
    """At a tournament's table, it may stand for a missing seat's sheet."""
    if "seat" not in edit:
        return blank
    check(OptionMsg.THE_SEAT, seat := rules.field(edit, "seat", int), range(1, MAX_SEATS + 1))
    if not (table := change.table):
        raise ConflictError(EditMsg.SEAT_FILLED_SINCE)
    sheets = [saved.sheet for saved in change.counted if saved.sheet]
    ticket = Ticket(*table.event, table.round, table.table, seat)
    printed = [sheet.ticket for sheet in sheets if sheet.ticket and sheet.ticket.table_key == table]
    player = as_name(str(edit.get("name") or "")) or None
    is_named_here = player and name_key(player) in (name_key(sheet.player or "") for sheet in sheets)
    if is_named_here or (not player and seat in (other.seat for other in printed)):
        raise ConflictError(EditMsg.SEAT_FILLED_SINCE)
    return replace(blank, player=player, ticket=replace(printed[0], seat=seat) if printed else ticket)


def _set_absent(change: Change, edit: Edit, done: EditResult) -> None:
    """A name is kept where there is one, since seats can change hands."""
    seat, is_absent, before = rules.field(edit, "seat", int), rules.field(edit, "on", bool), change.notes
    check(OptionMsg.THE_SEAT, seat, range(1, MAX_ENTRANTS + 1))
    name = as_name(str(edit.get("name") or ""))
    seats = {*before.absent} - {seat} | ({seat} if is_absent and not name else set())
    names = [other for other in before.absent_players if name_key(other) != name_key(name)]
    change.note(
        absent=tuple(sorted(seats)), absent_players=tuple(sorted(names + [name] * (is_absent and bool(name))))
    )
    if change.notes != before:
        did = EditMsg.ABSENT if is_absent else EditMsg.AWAITED
        done.add(did(name=name or EditMsg.SEAT(seat=seat)), edit | {"on": not is_absent})


def _set_unplayed(change: Change, edit: Edit, done: EditResult) -> None:
    is_unplayed = rules.field(edit, "on", bool)
    _set_note(
        change, edit, done, "is_unplayed", is_unplayed, EditMsg.UNPLAYED if is_unplayed else EditMsg.ALL_AWAITED
    )


def _move(change: Change, edit: Edit, done: EditResult) -> None:
    """`from` and `to` are games, and either is this one if left out. With both alike, it says that it stays."""
    source, target = edit.get("from", change), edit.get("to", change)
    saved = source.in_place_of(_sheet(source, edit))
    if not (saved and saved.sheet):
        raise ConflictError(EditMsg.SHEET_IS_REPLACED)
    moved = move_sheet(source, saved, target)
    if "as_before" in edit:  # by Undo
        before = rules.field(edit, "as_before", dict)
        target.put(moved, **{key: rules.field(before, key, type(value)) for key, value in _PLACED.items()})
    back = {
        key: table_name(game.table) for key, game in (("from", target), ("to", source)) if game is not change
    }
    before = {key: getattr(saved.record, key) for key in _PLACED}
    undo = {"op": "move", "sheet": moved.id, **back, "as_before": before, "undoes": True}
    where = target.table and EditMsg.PLAYED_AT(
        sheet=saved.label, round=target.table.round, table=target.table.table
    )
    done.add(where or EditMsg.RESTORED(sheet=saved.label), undo)


def move_sheet(source: Change, saved: SavedSheet, target: Change) -> SavedSheet:
    """Its old game keeps a record of it, so that saving its photo again does not bring it back."""
    if target is source:
        return source.put(saved, **_PLACED)
    if target.notes.is_removed:
        raise ConflictError(EditMsg.GAME_IS_REMOVED)
    ticket = saved.sheet and saved.sheet.ticket
    if ticket and target.table and target.table.event != ticket.event_key:
        raise ConflictError(EditMsg.OTHER_EVENT(sheet=saved.label))
    source.delete(saved)
    source.fileless[saved.name] = replace(saved.record, digest="", read={}, papers=saved.papers, is_moved=True)
    name = target.free_name(None if saved.stem.startswith("Sheet ") else saved.stem)
    moved = target.put(replace(saved, name=name), saved_as="", **Record().relations | _PLACED)
    recheck_duplicates(target, moved)
    return moved


def answer_failures(change: Change, done: EditResult) -> None:
    """For a game that has every player's sheet. Its failed photos can then hide nobody."""
    for refusal in change.open_refusals:
        set_refusal(change, {"op": "refusal", "id": refusal.id, "on": False}, done)
    for failed in (sheet for sheet in change.counted if sheet.is_failed_photo):
        _remove(change, {"sheet": failed.id}, done)


def _check_unchanged(sheet: SavedSheet, edit: Edit) -> None:
    if edit.get("was", sheet.state) != sheet.state:
        raise ConflictError(EditMsg.CORRECTED_SINCE(sheet=sheet.label))


def _remove(change: Change, edit: Edit, done: EditResult) -> None:
    sheet = _sheet(change, edit)
    if sheet.is_removed and (edit.get("undoes") or change.in_place_of(sheet)):
        raise ConflictError(EditMsg.REMOVED_SINCE(sheet=sheet.label))
    _check_unchanged(sheet, edit)
    if not sheet.is_removed:
        change.set_removed(sheet, True)
        done.add(EditMsg.REMOVED(sheet=sheet.label), restore_edit(sheet))


def _restore(change: Change, edit: Edit, done: EditResult) -> None:
    sheet = _sheet(change, edit)
    _check_unchanged(sheet, edit)
    if sheet.is_removed:
        change.set_removed(sheet, False)
        done.add(EditMsg.RESTORED(sheet=sheet.label), remove_edit(sheet))


def _displace_retakes(change: Change, edit: Edit, done: EditResult) -> None:
    """A restored sheet replaces its retake, or the paper would count twice."""
    sheet = _sheet(change, edit)
    for other in change.counted if not sheet.is_removed else ():
        if other.name != sheet.name and other.is_paper_of(sheet):
            if edit.get("undoes"):
                raise ConflictError(EditMsg.RETAKEN_SINCE(sheet=sheet.label))
            _remove(change, {"sheet": other.id}, done)
    if not (sheet.is_removed or edit.get("undoes")):
        recheck_duplicates(change, sheet)


def _merge(change: Change, edit: Edit, done: EditResult) -> None:
    older, newer = (change.in_place_of(_sheet(change, edit, key)) for key in ("other", "sheet"))
    if older is None or newer is None:
        raise ConflictError(EditMsg.ONE_REMOVED_SINCE)
    if not (older.sheet and newer.sheet):
        raise SteamrollersError(EditMsg.ONE_UNREADABLE)
    if older.name != newer.name:
        if set(older.papers) & set(newer.record.apart):
            raise ConflictError(EditMsg.SET_APART_SINCE)
        merged = merge(change, older, newer)
        did = EditMsg.MERGED(one=older.label, other=newer.label)
        done.add(did, restore_edit(older), restore_edit(newer), remove_edit(merged))


def _set_apart(change: Change, edit: Edit, done: EditResult) -> None:
    older, newer, is_apart = _sheet(change, edit, "other"), _sheet(change, edit), rules.field(edit, "on", bool)
    if older.is_removed or newer.is_removed:
        raise ConflictError(EditMsg.ONE_REPLACED_SINCE)
    apart = [paper for paper in newer.record.apart if paper not in older.papers]
    if is_apart == (len(apart) == len(newer.record.apart)):
        change.put(newer, apart=(*apart, *(older.papers if is_apart else ())))
        done.add(EditMsg.SET_APART(one=older.label, other=newer.label), edit | {"on": not is_apart})


def _set_note(change: Change, edit: Edit, done: EditResult, name: str, wanted: Mark, did: Message) -> None:
    now, (key, subject) = getattr(change.notes, name), _NOTE_EDITS[name]
    if not is_already_applied(edit, subject, now, wanted):
        change.note(**{name: wanted})
        done.add(did if now != wanted else None, undo_edit(edit, wanted, **{key: now}))


def _set_title(change: Change, edit: Edit, done: EditResult) -> None:
    title = as_name(rules.field(edit, "name", str))
    did = EditMsg.GAME_NAMED(name=title) if title else EditMsg.GAME_UNNAMED
    _set_note(change, edit, done, "title", title, did)


def _set_date(change: Change, edit: Edit, done: EditResult) -> None:
    """For a game that was entered later. `with` are its tournament's, which move as far. Times of day stay."""
    text, played = rules.field(edit, "day", str), change.played
    day = day_in_name(text)
    if not day or day > date.today() + timedelta(days=1):  # a phone may be a time zone ahead
        raise OptionError(SeasonMsg.BAD_DATE(value=quoted(text)))
    now, wanted = played.date().isoformat(), day.isoformat()
    if not is_already_applied(edit, EditMsg.THE_DATE, now, wanted) and now != wanted:
        for game in (change, *(other for other in edit.get("with", ()) if other is not change)):
            game.note(played=(game.played + (day - played.date())).isoformat(timespec="seconds"))
        done.add(EditMsg.DATED(date=wanted), undo_edit({"op": "date"}, wanted, day=now))


def _set_players(change: Change, edit: Edit, done: EditResult) -> None:
    check(OptionMsg.THE_PLAYERS, players := rules.field(edit, "count", int), range(MAX_PLAYERS + 1))
    _set_note(change, edit, done, "players", players, EditMsg.PLAYERS_SET(count=players))


def _set_no_cards(change: Change, edit: Edit, done: EditResult) -> None:
    _set_note(change, edit, done, "no_cards", rules.field(edit, "on", bool), EditMsg.NO_CARDS_SET)


def set_refusal(change: Change, edit: Edit, done: EditResult) -> None:
    wanted, is_open = rules.field(edit, "id", str), rules.field(edit, "on", bool)
    refusals = tuple(replace(r, is_open=is_open) if r.id == wanted else r for r in change.notes.refusals)
    if refusals != change.notes.refusals:
        change.note(refusals=refusals)
        done.add(EditMsg.REFUSAL_REOPENED if is_open else EditMsg.REFUSAL_CLOSED, edit | {"on": not is_open})


def _remove_game(change: Change, edit: Edit, done: EditResult) -> None:
    """Moves its sheets to the removed ones, so that `score` does not count them either."""
    is_removed = rules.field(edit, "on", bool)
    if is_removed == change.notes.is_removed:
        return
    moved = change.counted if is_removed else [s for s in change.removed if s.name in change.notes.removed_with]
    for sheet in moved:
        change.set_removed(sheet, is_removed)
    change.note(is_removed=is_removed, removed_with=tuple(sheet.name for sheet in moved) if is_removed else ())
    done.add(EditMsg.GAME_REMOVED if is_removed else EditMsg.GAME_RESTORED, edit | {"on": not is_removed})


_NOTE_EDITS = {  # the edit's key that holds the new value, and what a conflict calls the note
    "title": ("name", EditMsg.THE_TITLE),
    "players": ("count", EditMsg.THE_PLAYERS),
    "no_cards": ("on", EditMsg.THE_NO_CARDS),
    "is_unplayed": ("on", EditMsg.THE_UNPLAYED),
}
_OPS = {
    "add": _add,
    "remove": _remove,
    "restore": _restore,
    "merge": _merge,
    "apart": _set_apart,
    "title": _set_title,
    "date": _set_date,
    "players": _set_players,
    "no_cards": _set_no_cards,
    "refusal": set_refusal,
    "absent": _set_absent,
    "unplayed": _set_unplayed,
    "move": _move,
    "remove_game": _remove_game,
}
