"""Edits to a saved game: to one sheet's marks, to which sheets count, and to the game's own notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from steamrollers.options import barriers_for, check, check_barrier_options
from steamrollers.scanner.reading import Reading
from steamrollers.scorer import edits as rules
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.edits import ChangedSinceError, Edit, as_name, corrected, is_made_already, undoing
from steamrollers.scorer.places import Mark
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.scorer.sheet_file import sheet_to_data
from steamrollers.scorer.standings import MOST_PLAYERS
from steamrollers.show.plain_text import counted
from steamrollers.store.change import Change
from steamrollers.store.contents import GoneError
from steamrollers.store.papers import compare_anew, merge
from steamrollers.store.saved_game import SavedGame
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.templates.board import Map
from steamrollers.templates.errors import OptionError, SteamrollersError
from steamrollers.templates.map_file import BUILT_IN_MAPS, TABLES, built_in_map
from steamrollers.templates.ticket import MOST_SEATS

UNFINISHED = Doubt("sheet", "It is being entered by tapping, and may lack marks.", DoubtKind.UNFINISHED)
REMOVED_GAME = "This game has been removed. Restore it first."


@dataclass
class Done:
    """What a request did, and how to take it back."""

    undo: list[Edit] = field(default_factory=list)
    did: list[str] = field(default_factory=list)  # in words
    notes: list[str] = field(default_factory=list)  # what else the user should know
    sheets: list[SavedSheet] = field(default_factory=list)  # that it added

    def add(self, did: str, *undo: Edit) -> None:
        self.undo[:0] = undo
        self.did += [did] if did else []


def removal(sheet: SavedSheet) -> Edit:
    """Takes back the adding of a sheet, unless someone has corrected it since."""
    return undoing({"op": "remove", "sheet": sheet.id}, sheet.state)


def restoral(sheet: SavedSheet) -> Edit:
    return undoing({"op": "restore", "sheet": sheet.id}, sheet.state)


def apply_edits(change: Change, edits: Sequence[Edit]) -> Done:
    done = Done()
    for edit in edits:
        op = str(edit.get("op"))
        if change.notes.is_removed and op != "remove_game":
            raise GoneError(REMOVED_GAME)
        _OPS.get(op, _correct)(change, edit, done)
    for edit in edits:
        if edit.get("op") == "restore":
            _displace_retakes(change, edit, done)
    return done


def _sheet(change: Change, edit: Edit, key: str = "sheet") -> SavedSheet:
    return change.find(rules.field(edit, key, str))


def _correct(change: Change, edit: Edit, done: Done) -> None:
    """An edit that says what it expects can safely follow its sheet to a retake."""
    named = _sheet(change, edit)
    saved = change.in_place_of(named) if "was" in edit else named
    if saved is None or saved.is_removed:
        raise GoneError("This sheet has been removed, or photographed again.")
    if isinstance(saved.outcome, Failure):
        raise SteamrollersError(saved.outcome.why)
    sheet, undo, did = corrected(saved.outcome, edit)
    if sheet_to_data(sheet) != sheet_to_data(saved.outcome):
        changed = change.put(saved.with_sheet(sheet))
        if UNFINISHED in saved.outcome.doubts and UNFINISHED not in sheet.doubts:
            compare_anew(change, changed)
    whose = saved.stem if edit["op"] == "player" else f"{saved.label}:"
    done.add(did and f"{whose} {did}", *(step | {"sheet": saved.id} for step in undo))


def _add(change: Change, edit: Edit, done: Done) -> None:
    """A sheet to tap in: like the game's others if it has any, and otherwise as the edit says."""
    if other := next((saved.sheet for saved in change.counted if saved.sheet), None):
        blank = _seated(Sheet(other.map, other.barriers), change, edit)
    else:
        board = edit.get("map") or built_in_map(BUILT_IN_MAPS[0])
        assert isinstance(board, Map)
        difficulty, _, digit = str(edit.get("barriers", "easy")).partition(" ")
        roll = int(digit) if digit.isdecimal() and len(digit) == 1 else None
        if difficulty in TABLES and difficulty not in board.tables:
            raise OptionError(f"This map has no {difficulty} barriers. Choose easy, and tap the barriers in.")
        check_barrier_options(board, difficulty, roll, fresh=False)
        blank = Sheet(board, barriers_for(board, difficulty, roll, False, Random())[0])
    if edit.get("unfinished"):
        blank = replace(blank, doubts=(UNFINISHED,))
    added = change.put(SavedSheet.of(change.free_name(), Reading(blank)))
    done.sheets.append(added)
    done.add(f"{added.label} added, to enter by tapping", removal(added))


def _seated(blank: Sheet, change: Change, edit: Edit) -> Sheet:
    """At a tournament's table, it may stand for a missing seat's sheet."""
    if "seat" not in edit:
        return blank
    game = SavedGame("", change).game
    seats = (seat for seat in game.facts.missing if seat.number == rules.field(edit, "seat", int))
    ticket = next((result.ticket for result in game.results if result.ticket), None)
    if not ((seat := next(seats, None)) and ticket):
        raise ChangedSinceError("That seat's sheet is not missing any more.")
    player = seat.player or as_name(str(edit.get("name") or "")) or None
    return replace(blank, player=player, ticket=replace(ticket, seat=seat.number))


def _set_absent(change: Change, edit: Edit, done: Done) -> None:
    check("The seat", seat := rules.field(edit, "seat", int), range(1, MOST_SEATS + 1))
    is_absent, absent = rules.field(edit, "on", bool), set(change.notes.absent)
    if is_absent != (str(seat) in absent):
        change.note(absent=tuple(sorted(absent ^ {str(seat)})))
        done.add(
            f"Seat {seat} {'did not play' if is_absent else 'awaited again'}", edit | {"on": not is_absent}
        )


def _check_unchanged(sheet: SavedSheet, edit: Edit) -> None:
    if edit.get("was", sheet.state) != sheet.state:
        raise ChangedSinceError(f"Someone has corrected {sheet.label} since.")


def _remove(change: Change, edit: Edit, done: Done) -> None:
    sheet = _sheet(change, edit)
    if sheet.is_removed and (edit.get("undoes") or change.in_place_of(sheet)):
        raise ChangedSinceError(f"Someone has removed {sheet.label} since, or photographed it again.")
    _check_unchanged(sheet, edit)
    if not sheet.is_removed:
        change.set_removed(sheet, True)
        done.add(f"{sheet.label} removed", restoral(sheet))


def _restore(change: Change, edit: Edit, done: Done) -> None:
    sheet = _sheet(change, edit)
    _check_unchanged(sheet, edit)
    if sheet.is_removed:
        change.set_removed(sheet, False)
        done.add(f"{sheet.label} restored", removal(sheet))


def _displace_retakes(change: Change, edit: Edit, done: Done) -> None:
    """A restored sheet takes its place back, or its paper would count twice."""
    sheet = _sheet(change, edit)
    for other in change.counted if not sheet.is_removed else ():
        if other.name != sheet.name and other.is_paper_of(sheet):
            if edit.get("undoes"):
                raise ChangedSinceError(f"Someone has photographed {sheet.label} again since.")
            _remove(change, {"sheet": other.id}, done)
    if not (sheet.is_removed or edit.get("undoes")):
        compare_anew(change, sheet)


def _merge(change: Change, edit: Edit, done: Done) -> None:
    older, newer = (change.in_place_of(_sheet(change, edit, key)) for key in ("other", "sheet"))
    if older is None or newer is None:
        raise ChangedSinceError("Someone has removed one of the two since.")
    if not (older.sheet and newer.sheet):
        raise SteamrollersError("One of the two could not be read. Remove that one.")
    if older.name != newer.name:
        if set(older.papers) & set(newer.record.apart):
            raise ChangedSinceError("Someone has said since that they are two players' sheets.")
        merged = merge(change, older, newer)
        did = f"{older.label} and {newer.label} counted as one"
        done.add(did, restoral(older), restoral(newer), removal(merged))


def _set_apart(change: Change, edit: Edit, done: Done) -> None:
    older, newer, is_apart = _sheet(change, edit, "other"), _sheet(change, edit), rules.field(edit, "on", bool)
    if older.is_removed or newer.is_removed:
        raise ChangedSinceError("Someone has removed or replaced one of the two since.")
    apart = [paper for paper in newer.record.apart if paper not in older.papers]
    if is_apart == (len(apart) == len(newer.record.apart)):
        change.put(newer, apart=(*apart, *(older.papers if is_apart else ())))
        done.add(f"{older.label} and {newer.label} counted as two", edit | {"on": not is_apart})


def _set_note(change: Change, edit: Edit, done: Done, name: str, key: str, wanted: Mark, did: str) -> None:
    now = getattr(change.notes, name)
    if not is_made_already(edit, _NOTE_WORDS[name], now, wanted):
        change.note(**{name: wanted})
        done.add(did if now != wanted else "", undoing(edit, wanted, **{key: now}))


def _set_title(change: Change, edit: Edit, done: Done) -> None:
    title = as_name(rules.field(edit, "name", str))
    _set_note(
        change, edit, done, "title", "name", title, f"Game named “{title}”" if title else "Game's name cleared"
    )


def _set_players(change: Change, edit: Edit, done: Done) -> None:
    check("The number of players", players := rules.field(edit, "count", int), range(MOST_PLAYERS + 1))
    _set_note(change, edit, done, "players", "count", players, f"Set to {counted(players, 'player')}")


def _set_no_cards(change: Change, edit: Edit, done: Done) -> None:
    _set_note(change, edit, done, "no_cards", "on", rules.field(edit, "on", bool), "No card points")


def set_refusal(change: Change, edit: Edit, done: Done) -> None:
    wanted, is_open = rules.field(edit, "id", str), rules.field(edit, "on", bool)
    refusals = tuple(replace(r, is_open=is_open) if r.id == wanted else r for r in change.notes.refusals)
    if refusals != change.notes.refusals:
        change.note(refusals=refusals)
        done.add(f"Refused photo {'shown again' if is_open else 'dealt with'}", edit | {"on": not is_open})


def _remove_game(change: Change, edit: Edit, done: Done) -> None:
    """Its sheets go among the removed ones, where `score` does not count them either."""
    is_removed = rules.field(edit, "on", bool)
    if is_removed == change.notes.is_removed:
        return
    moved = change.counted if is_removed else [s for s in change.removed if s.name in change.notes.removed_with]
    for sheet in moved:
        change.set_removed(sheet, is_removed)
    change.note(is_removed=is_removed, removed_with=tuple(sheet.name for sheet in moved) if is_removed else ())
    done.add(f"Game {'removed' if is_removed else 'restored'}", edit | {"on": not is_removed})


_NOTE_WORDS = {"title": "the game's name", "players": "the number of players", "no_cards": "“no card points”"}
_OPS = {
    "add": _add,
    "remove": _remove,
    "restore": _restore,
    "merge": _merge,
    "apart": _set_apart,
    "title": _set_title,
    "players": _set_players,
    "no_cards": _set_no_cards,
    "refusal": set_refusal,
    "absent": _set_absent,
    "remove_game": _remove_game,
}
