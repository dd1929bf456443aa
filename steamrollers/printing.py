"""Make a pad: choose each game's barriers, then write the PDF and the layout file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from scorer.sheet import Sheet
from scorer.sheet_file import sheet_to_data
from sheets.lettering import missing_characters
from sheets.pad import GRIDS, PAPERS_MM, Game, Pad, Slot, plan
from sheets.pdf import render
from steamrollers.files import write_file
from steamrollers.options import barriers_for, check, check_barrier_options
from steamrollers.plain_text import counted
from templates.code import Blank
from templates.errors import OptionError, quoted
from templates.layout import BOXES, NAME, NOTES, lay_out
from templates.map_file import load_map

MAX_GAMES = 10_000
_INKS = {"colour": True, "color": True, "grey": False, "gray": False}


@dataclass(frozen=True)
class Printed:
    pdf: bytes
    summary: str
    notes: tuple[str, ...]  # warnings, and advice for the print dialogue


def print_pad(
    output: str | Path | None = None,
    *,
    difficulty: str = "easy",
    roll: int | None = None,
    seed: int | None = None,
    fresh: bool = False,
    players: int = 4,
    games: int = 1,
    map: str | Path = "classic",
    paper: str = "a4",
    per_page: int = 2,
    duplex: bool = False,
    ink: str = "colour",
    tables: bool = False,
    layout: str | Path | None = None,
) -> Printed:
    """Make players × games sheets, and write the PDF to `output` if one is given."""
    check("players", players, range(1, 6))
    check("games", games, range(1, MAX_GAMES + 1))
    check("paper", paper, PAPERS_MM)
    check("per_page", per_page, GRIDS)
    check("ink", ink, _INKS)
    if output and layout and Path(output).resolve() == Path(layout).resolve():
        raise OptionError("The PDF and the layout file have the same name. Give each its own.")
    board = load_map(map)
    check_barrier_options(board, difficulty, roll, fresh)
    if tables and not board.tables:
        raise OptionError(
            f"The map {quoted(board.name)} has no barrier tables to show. Drop --tables, and use --fresh."
        )
    rng, planned = Random(seed), []
    for number in range(1, games + (duplex and games % 2) + 1):
        barriers, rolled = barriers_for(board, difficulty, roll, fresh, rng)
        planned.append(Game(number, Blank(board, barriers), difficulty, rolled))
    pad = plan(planned, players, paper, per_page, duplex)
    pdf = render(pad, _INKS[ink], tables)
    if output is not None:
        write_file(Path(output), pdf)
    if layout is not None:
        write_file(Path(layout), json.dumps(_layout_data(pad, tables)))
    pages = counted(len(pad.pages) + tables, "page")
    summary = (
        f"{counted(len(planned), f'{difficulty} game')}, {counted(players * len(planned), 'sheet')} on {pages}"
    )
    ignored = difficulty == "easy" and bool(roll or fresh)
    return Printed(pdf, summary, tuple(_notes(pad, ignored, len(planned) > games)))


def _notes(pad: Pad, barriers_ignored: bool, game_added: bool) -> Iterator[str]:
    if barriers_ignored:
        yield "Warning: an easy game has no barriers to roll or invent. Add --difficulty medium or hard."
    if missing := missing_characters(pad.map.name):
        lacks = ", ".join(f"{c} (U+{ord(c):04X})" for c in missing)
        yield f"Warning: the font lacks {lacks}, so the map's name shows ? instead."
    if game_added:
        yield "One more game was added, so that every sheet has a game on its back."
    if pad.duplex:
        edge = "short" if pad.size[0] > pad.size[1] else "long"
        yield f"Print on both sides, flipping on the {edge} edge."


def _layout_data(pad: Pad, tables: bool) -> dict[str, object]:
    pages = [*pad.pages, *[()] * tables]
    return {
        "format": 1,
        "pages": [{"size": pad.size, "sheets": [_sheet_data(*placed) for placed in page]} for page in pages],
    }


def _sheet_data(slot: Slot, game: Game) -> dict[str, object]:
    def mm(values: tuple[float, ...]) -> list[float]:
        return [round(value, 3) for value in values]

    board = game.blank.map
    layout = lay_out(board)
    return {
        "rect": mm(slot.rect),
        "game": game.number,
        "blank": sheet_to_data(Sheet(board, game.blank.barriers)),
        "hex_radius": round(layout.radius * slot.scale, 3),
        "hexes": {
            str(at): {"centre": mm(slot.point(centre)), "region": board.region_of[at], "kind": board.kind(at)}
            for at, centre in layout.centres.items()
        },
        "boxes": {name: [mm(slot.area(box)) for box in boxes] for name, boxes in BOXES.items()},
        "name": mm(slot.area(NAME)),
        "notes": mm(slot.area(NOTES)),
    }
