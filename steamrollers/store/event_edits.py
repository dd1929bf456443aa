"""Changes to a saved tournament: to its plan, and to what its tables' games hold because of that."""

import re
from dataclasses import replace

from steamrollers.exceptions import NotFoundError
from steamrollers.messages import EditMsg
from steamrollers.model.attendance import SITS_OUT, Attendance, Plan
from steamrollers.scorer.standings import name_key
from steamrollers.store.catalogue import Store
from steamrollers.store.events import SavedEvent, event_now, open_table, save_event_record, saved_event
from steamrollers.store.game_edits import move_sheet
from steamrollers.store.saved_game import SavedGame
from steamrollers.store.transaction import Change, Transaction
from steamrollers.templates.ticket import TableKey


def save_plan(games: Transaction, event: SavedEvent, plan: Plan) -> None:
    """Absences are forgotten in a round that is seated anew, since its seats are other people's now."""
    for game in event.open_in(games):
        if plan.tables_of(game.notes.round) != event.record.plan.tables_of(game.notes.round):
            game.note(absent=(), absent_players=(), is_unplayed=False, seated=())
    save_event_record(games, replace(event.record, plan=plan))


def follow_player(games: Transaction, event: SavedEvent, table: TableKey, name: str) -> None:
    """Their sheets of that round go to the table where they now sit."""
    for game in event.open_in(games, table.round):
        game.note(absent_players=tuple(n for n in game.notes.absent_players if name_key(n) != name_key(name)))
        for saved in game.counted if table.table != SITS_OUT else ():
            if saved.sheet and name_key(saved.sheet.player or "") == name_key(name):
                move_sheet(game, saved, open_table(games, table))


def table_named(store: Store, games: Transaction, name: object) -> Change:
    """The game of a table that `table_name` has named."""
    if not (parts := re.fullmatch(r"(\w+)-(\d{1,2})-(\d{1,3})", str(name))):
        raise NotFoundError(EditMsg.NO_SUCH_TABLE)
    store.rescan()
    event, at = saved_event(store, parts[1]), (int(parts[2]), int(parts[3]))
    if at not in event.league.attendance.tables(at[0]) and not event.league.game_at(*at):
        raise NotFoundError(EditMsg.NO_SUCH_TABLE)
    event.open_in(games, at[0])
    return open_table(games, TableKey(event.key, *at))


def has_every_sheet(store: Store, change: Change) -> bool:
    """Whether each of its players has a sheet that could be read."""
    if any(change.unsure_pairs()):
        return False
    if not (table := change.table):
        read = [saved for saved in change.counted if saved.sheet and not saved.reading.is_unused]
        return len(read) >= change.notes.players > 0
    event = event_now(store, table.event)
    others = [summary.table for summary in event.tables if summary.table and summary.table.table != table]
    return not Attendance([*others, SavedGame("", change).game], event.record.plan).missing(table[1:])
