"""Make a pad: choose each game's barriers, then write the PDF and the layout file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from steamrollers.options import (
    barriers_for,
    check,
    check_barrier_options,
    check_seed,
    checked_site,
    chosen_map,
    optional_path,
)
from steamrollers.print_job import PrintJob
from steamrollers.sheets.lettering import missing_characters
from steamrollers.sheets.pad import GRIDS, PAPERS_MM, Pad, PlannedGame, plan
from steamrollers.sheets.pdf import render
from steamrollers.sheets.press import qr_matrix
from steamrollers.show.layout_file import layout_data
from steamrollers.show.plain_text import counted
from steamrollers.store.files import real_path, write_file
from steamrollers.store.outputs import LAYOUT, PAD, PAD_PICTURE, check_replaceable
from steamrollers.templates.board import Blank, Map
from steamrollers.templates.design import INKS, SIXTH_COLOURS, Look
from steamrollers.templates.errors import OptionError, quoted
from steamrollers.templates.formats import PRINTED_FORMAT

if TYPE_CHECKING:
    from steamrollers.events.event import Event

MAX_GAMES = 10_000
FINEST_SITE_MODULE_MM = 0.26
_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_OTHER_PICTURES = (".avif", ".bmp", ".gif", ".heic", ".svg", ".tif", ".tiff", ".webp")
_SPELLINGS = {"color": "colour", "gray": "grey"}


@dataclass(frozen=True)
class Printed:
    pdf: bytes = field(repr=False)
    summary: str
    notes: tuple[str, ...]  # warnings, and advice for the print dialogue


@dataclass(frozen=True)
class PrintedEvent(Printed):
    event: "Event" = field(repr=False)


def print_pad(
    output: str | Path | None = None,
    *,
    difficulty: str = "easy",
    roll: int | None = None,
    seed: int | None = None,
    fresh: bool = False,
    players: int = 4,
    games: int = 1,
    map: str | Path | Map = "classic",
    paper: str = "a4",
    per_page: int = 2,
    duplex: bool = False,
    ink: str = "colour",
    tables: bool = False,
    layout: str | Path | None = None,
    sixth: str = "purple",
    site: str | None = None,
    roster: str | Path | Sequence[str] | None = None,
    rounds: int | None = None,
    event: str | None = None,
) -> Printed:
    """Make players × games sheets, and write the PDF to `output`; a .png or .jpg gets the first page.

    With a `roster`, a file or a list of names, each player gets a sheet for each round, at tables of `players`.
    """
    check("players", players, range(1, 6))
    check("games", games, range(1, MAX_GAMES + 1))
    check("paper", paper, PAPERS_MM)
    check("per_page", per_page, GRIDS)
    check("ink", ink, (*INKS, *_SPELLINGS))
    check("sixth", sixth, SIXTH_COLOURS)
    site = None if site is None else checked_site(site)
    check_seed(seed)
    output, layout = optional_path("output", output), optional_path("layout", layout)
    picture_format = _PICTURE_FORMATS.get(output.suffix.lower()) if output else None
    _check_outputs(output, layout, is_picture=bool(picture_format))
    board = chosen_map(map)
    check_barrier_options(board, difficulty, roll, fresh)
    if tables and not board.tables:
        raise OptionError(
            f"The map {quoted(board.name)} has no barrier tables to show. Drop --tables. "
            "For barriers, use --difficulty medium or hard with --fresh."
        )
    rng, look = Random(seed), Look(_SPELLINGS.get(ink, ink), sixth)

    def rolled_games(count: int) -> Iterator[PlannedGame]:
        for number in range(1, count + 1):
            barriers, rolled = barriers_for(board, difficulty, roll, fresh, rng)
            yield PlannedGame(number, PRINTED_FORMAT(Blank(board, barriers)), difficulty, rolled)

    if roster is None:
        _check_no_event(rounds, event)
        job = _plain_job(
            list(rolled_games(games + (duplex and games % 2))), games, players, paper, per_page, duplex
        )
    else:
        from steamrollers.events.sheets import EventOptions, event_job

        options = EventOptions.checked(roster, event, 1 if rounds is None else rounds, players, games)
        job = event_job(options, list(rolled_games(options.rounds)), seed, paper, per_page, duplex)

    pad, other_pages = job.pad, tables + len(job.last_pages)
    pdf = render(pad, look, tables, site, job.last_pages)
    if output and picture_format:
        from steamrollers.show.pad_picture import first_page

        write_file(output, first_page(pdf, picture_format))
    elif output:
        write_file(output, pdf)
    if layout is not None:
        write_file(layout, json.dumps(layout_data(pad, other_pages)))
    pages, sheets = len(pad.pages) + other_pages, sum(len(page) for page in pad.pages)
    summary = f"{job.summary}, {counted(sheets, 'sheet')} on {counted(pages, 'page')}"
    notes = [*_notes(pad, difficulty == "easy" and bool(roll or fresh), job.notes)]
    notes += _notes_on_site(site, pad) if site else []
    if picture_format and pages > 1:
        notes.append("The picture shows only the first page. Write a .pdf for all of them.")
    if job.event:
        return PrintedEvent(pdf, summary, tuple(notes), job.event)
    return Printed(pdf, summary, tuple(notes))


def _plain_job(
    games: list[PlannedGame], games_asked: int, players: int, paper: str, per_page: int, duplex: bool
) -> PrintJob:
    notes = ["One more game was added, so that every sheet has a game on its back."] * (
        len(games) > games_asked
    )
    summary = counted(len(games), f"{games[0].difficulty} game")
    return PrintJob(plan(games, players, paper, per_page, duplex), summary, notes)


def _check_no_event(rounds: object, event: object) -> None:
    if rounds is not None or event is not None:
        raise OptionError("--rounds and --event are for a tournament. Add --roster FILE, or use --games.")


def _check_outputs(output: Path | None, layout: Path | None, is_picture: bool) -> None:
    if output and layout and real_path(output) == real_path(layout):
        raise OptionError("The PDF and the layout file have the same name. Give each its own.")
    if output and output.suffix.lower() in _OTHER_PICTURES:
        raise OptionError(f"A pad cannot be written as {output.suffix}. Name it .pdf, .png or .jpg.")
    if output:
        check_replaceable(output, PAD_PICTURE if is_picture else PAD)
    if layout:
        check_replaceable(layout, LAYOUT)


def _notes_on_site(site: str, pad: Pad) -> Iterator[str]:
    if missing_characters(site):
        yield "Warning: the font lacks some of the site's characters, which show as ?. Its QR code has them."
    area, (slot, _) = pad.design.SITE_CODE, pad.pages[0][0]
    if area and slot.area(area).width / len(qr_matrix(site.encode())) < FINEST_SITE_MODULE_MM:
        yield "Warning: the site's QR code may be too fine for a phone. Shorten the address, or print larger."


def _notes(pad: Pad, barriers_ignored: bool, own: Sequence[str]) -> Iterator[str]:
    if barriers_ignored:
        yield "Warning: an easy game has no barriers to roll or invent. Add --difficulty medium or hard."
    if missing := missing_characters(pad.design.blank.map.name):
        lacks = ", ".join(f"{c} (U+{ord(c):04X})" for c in missing)
        yield f"Warning: the font lacks {lacks}, so the map's name shows ? instead."
    yield from own
    if pad.duplex:
        edge = "short" if pad.size[0] > pad.size[1] else "long"
        yield f"Print on both sides, flipping on the {edge} edge."
