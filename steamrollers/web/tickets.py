"""Send each uploaded sheet that has a ticket to its own table's game, wherever it was handed in."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from flask import url_for

from steamrollers.leagues import game_title
from steamrollers.scorer.sheet import Failure
from steamrollers.store.catalogue import Store
from steamrollers.store.change import changing
from steamrollers.store.game_edits import Done
from steamrollers.store.saved_event import saved_events
from steamrollers.store.saved_sheet import SavedSheet
from steamrollers.store.tables import note_table, table_token, usual_folder
from steamrollers.templates.ticket import TableKey
from steamrollers.web.uploads import Purpose, receive

NO_TICKET = "This photo has a sheet with no printed name and table. Open that sheet's game, and add it there."


class Delivered:
    """What became of the sheets that went to their tables."""

    def __init__(self) -> None:
        self.addresses: list[str] = []
        self.did: list[str] = []
        self.notes: list[str] = []


def table_of(saved: SavedSheet) -> TableKey | None:
    return saved.sheet.ticket.table_key if saved.sheet and saved.sheet.ticket else None


def deliver(store: Store, sheets: Sequence[SavedSheet]) -> Delivered:
    """A photo that is sent again adds nothing, so this needs no receipt."""
    by_table: dict[TableKey, list[SavedSheet]] = defaultdict(list)
    for sheet in sheets:
        if table := table_of(sheet):
            by_table[table].append(sheet)
    delivered = Delivered()
    for table, own in by_table.items():
        folder, names = _folder_of(store, table), _names_at(store, table, own[0])
        with changing(folder) as change:
            if not change.is_game:
                change.begin(datetime.now())
            note_table(change, table, names)
            done = receive(change, own, Purpose(replaces_any=True))
        assert isinstance(done, Done)
        where = game_title(table.event.label, table)
        delivered.did += [f"{did} in {where}" for did in done.did]
        delivered.notes += done.notes
        delivered.notes += [
            f"{sheet.label}'s sheet has {'a doubt' if len(sheet.sheet.doubts) == 1 else 'doubts'} to check"
            for sheet in done.sheets
            if sheet.sheet and sheet.sheet.doubts
        ]
        if game := store.look_at(folder):
            delivered.addresses += [url_for("site.sheet", game_id=game.id, sheet_id=s.id) for s in done.sheets]
    return delivered


def why_undeliverable(sheets: Sequence[SavedSheet]) -> list[str]:
    outcomes = (sheet.outcome for sheet in sheets if not (table_of(sheet) or sheet.reading.is_unused))
    return [*dict.fromkeys(read.why if isinstance(read, Failure) else NO_TICKET for read in outcomes)]


def _folder_of(store: Store, table: TableKey) -> Path:
    for summary in store.listing().games:
        if summary.table_token == table_token(table) or (summary.table and summary.table.table == table):
            return summary.folder
    return usual_folder(store.root, table)


def _names_at(store: Store, table: TableKey, sheet: SavedSheet) -> list[str]:
    assert sheet.sheet and sheet.sheet.ticket
    for event in saved_events(store.root, store.listing()):
        if event.key == table.event:
            return [seat.player or "" for seat in event.league.roll.seats_on(sheet.sheet.ticket)]
    return []
