"""Every player's sheet for every round, with a code that is coarse enough to read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from steamrollers.events.event import Event
from steamrollers.events.roster import Roster, load_roster
from steamrollers.events.seating import repeated_meetings
from steamrollers.options import check
from steamrollers.print_job import PrintJob
from steamrollers.sheets.lettering import missing_characters, printable_name
from steamrollers.sheets.pad import Paper, PlannedGame, code_width_mm, lay_out, printable_area
from steamrollers.sheets.press import qr_matrix
from steamrollers.sheets.seating import seating_pages
from steamrollers.show.plain_text import counted
from steamrollers.templates.errors import OptionError, quoted
from steamrollers.templates.ticket import MOST_ROUNDS, PLAYER_BYTES

FINEST_MODULE_MM = 0.42  # two and a half pixels of a 150 dpi scan
NAME_LIMITS_BYTES = (PLAYER_BYTES, 64, 48, 36, 28)  # tried in turn; any shorter is hard to recognise
MOST_SHEETS = 5000
MOST_NAMED = 3


class EventOptions(NamedTuple):
    roster: Roster
    name: str
    rounds: int
    table_size: int

    @classmethod
    def checked(cls, roster: object, name: object, rounds: int, table_size: int, games: int) -> "EventOptions":
        check("rounds", rounds, range(1, MOST_ROUNDS + 1))
        if not isinstance(name, str | None):
            raise OptionError(f"event cannot be {quoted(name)}. Give a name.")
        if games != 1:
            raise OptionError(
                "With --roster, the rounds and the tables make the games. Use --rounds for --games."
            )
        if table_size < 2:
            raise OptionError("In a tournament nobody sits alone. Use --players 2 to 5.")
        loaded = load_roster(roster)
        if (sheets := len(loaded.names) * rounds) > MOST_SHEETS:
            raise OptionError(
                f"That would be {sheets} sheets, over the limit of {MOST_SHEETS}. Use fewer rounds."
            )
        return cls(loaded, name or "", rounds, table_size)


def event_job(
    options: EventOptions, rounds: Sequence[PlannedGame], seed: object, paper: str, per_page: int, duplex: bool
) -> PrintJob:
    """`rounds` has each round's blank, which all its tables share."""
    names = options.roster.names
    # Other barriers make another event too.
    recipe = None if seed is None else (seed, [game.design.to_code() for game in rounds])
    planned = Event.planned(options.name, names, options.table_size, len(rounds), recipe)
    event = _fitted(planned, rounds, paper, per_page)
    pad = lay_out(list(_papers(event, rounds, duplex)), paper, per_page, duplex)
    shown = [printable_name(name, number) for number, name in enumerate(event.players, 1)]
    seating = [[[shown[player] for player in table] for table in tables] for tables in event.seating]
    summary = (
        f"{counted(len(names), 'player')} ({event.players[0]} to {event.players[-1]}) "
        f"at {counted(len(seating[0]), 'table')}, {counted(len(rounds), f'{rounds[0].difficulty} round')}"
    )
    notes = [*options.roster.notes, *_notes(event, planned, options.table_size)]
    return PrintJob(
        pad,
        summary,
        notes,
        seating_pages(event.key.label, seating, printable_area(pad.size)),
        event,
    )


def _fitted(event: Event, rounds: Sequence[PlannedGame], paper: str, per_page: int) -> Event:
    """With its names cut no shorter than the size of the sheets demands."""
    width_mm = code_width_mm(rounds[0].design, paper, per_page)
    for most_bytes in NAME_LIMITS_BYTES:
        cut = event.with_names_within(most_bytes)
        if width_mm / _most_modules(cut, rounds) >= FINEST_MODULE_MM:
            return cut
    raise OptionError(
        "With a ticket, the code would be too fine to read. Print fewer sheets on a page, or on larger paper."
    )


def _most_modules(event: Event, rounds: Sequence[PlannedGame]) -> int:
    """The longest name makes the longest code. A name of plain ASCII takes a fifth less room for each byte."""
    ticket, _ = next(event.tickets(1))
    fullest = replace(ticket, seated=(len(event.players),) * len(ticket.seated))
    kinds = ([name for name in event.players if name.isascii() == is_ascii] for is_ascii in (True, False))
    longest = [max(names, key=lambda name: len(name.encode())) for names in kinds if names]
    designs = {replace(game.design, ticket=fullest, player=name) for game in rounds for name in longest}
    return len(qr_matrix(max((design.to_code() for design in designs), key=len) + b"0"))


def _papers(event: Event, rounds: Sequence[PlannedGame], duplex: bool) -> Iterator[Paper]:
    """Round by round and table by table. With `duplex`, a player's next round is on the back."""
    tables = len(event.seating[0])

    def sheets_of(number: int) -> dict[str, PlannedGame]:
        game = rounds[number - 1]
        return {
            player: game._replace(
                number=(number - 1) * tables + ticket.table,
                design=replace(game.design, ticket=ticket, player=player),
            )
            for ticket, player in event.tickets(number)
        }

    for number in range(1, len(rounds) + 1, 2 if duplex else 1):
        backs = sheets_of(number + 1) if duplex and number < len(rounds) else {}
        yield from (Paper(front, backs.get(player)) for player, front in sheets_of(number).items())


def _notes(event: Event, uncut: Event, table_size: int) -> Iterator[str]:
    pairs = zip((event.key.name, *event.players), (uncut.key.name, *uncut.players), strict=True)
    if cut := [short for short, name in pairs if short != name]:
        yield f"Warning: to fit the code, {_some(cut)} shortened."
    if lacking := [name for name in event.players if missing_characters(name)]:
        yield (
            f"Warning: for lack of letters in the font, {_some(lacking)} printed with ? and a number, "
            "which is the name's place on the roster. The code has the right letters."
        )
    if (largest := len(event.seating[0][0])) > table_size:
        yield f"One table has {largest} players, so that nobody sits alone."
    if len(event.seating[0]) > 1 and (repeats := repeated_meetings(event.seating)):
        yield f"The best seating found has {counted(repeats, 'repeated meeting')} of two opponents."


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(map(quoted, names[:MOST_NAMED])) + more + (" is" if len(names) == 1 else " are")
