"""The saved game of a tournament's table."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from steamrollers.leagues import game_title
from steamrollers.store.change import Change
from steamrollers.store.names import download_name, token
from steamrollers.templates.ticket import TableKey


def table_token(table: TableKey) -> str:
    """In a game's notes, so that it is found again though its folder is renamed or its sheets removed."""
    return token(ascii((*table.event, table.round, table.table)))


def usual_folder(root: Path, table: TableKey) -> Path:
    event = download_name(f"{table.event.name[:60]} ({table.event.id})")
    return root / event / f"round {table.round} table {table.table}"


def note_table(change: Change, table: TableKey, names: Sequence[str]) -> None:
    """`names` are by seat, and empty where unknown. They tell later whose sheet is missing."""
    seated = tuple(old or new for old, new in zip_longest(change.notes.seated, names, fillvalue=""))
    title = change.notes.title if change.notes.table else game_title(table.event.name, table)
    change.note(table=table_token(table), seated=seated, title=title)
