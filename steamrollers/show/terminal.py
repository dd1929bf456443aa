"""Results as text for people."""

from collections.abc import Iterable, Iterator

import click

from steamrollers.leagues import League
from steamrollers.results import Game, Result, Results
from steamrollers.show.breakdown import doubt_lines, result_lines
from steamrollers.show.plain_text import counted, safe

MOST_SKIPPED_SHOWN = 20
_COLOURS = {"ok": "green", "review": "yellow", "failed": "red"}


def results_text(results: Results, details: bool = False) -> str:
    blocks = _several_games(results, details) if is_summary(results) else _one_game(results)
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def is_summary(results: Results) -> bool:
    """Then the text holds the warnings, too."""
    return len(results.games) > 1


def _one_game(results: Results) -> Iterator[Iterable[str]]:
    yield from (result_lines(result, _style) for result in results)
    yield from (_standings(game) for game in results.games if len(game.standings) > 1)
    yield _skipped(results)


def _several_games(results: Results, details: bool) -> Iterator[Iterable[str]]:
    """What needs attention comes first, and the standings last, where the terminal leaves them in view."""
    yield _section("Needs attention", _attention(results))
    yield _section("Not counted", map(_not_counted, (r for r in results if r.sheet and not r.is_player)))
    yield _skipped(results)
    for league in results.leagues:
        for game in league.games:
            yield from (result_lines(result, _style) for result in game.results if details)
            if not league.event and any(result.sheet for result in game.standings):
                yield _standings(game)
        if league.event:
            yield _section(f"Games of {league.title}", _tables(league))
    yield from (_players(league) for league in results.leagues)


def _bold(text: str) -> str:
    return click.style(safe(text), bold=True)


def _style(text: str, role: str) -> str:
    return click.style(text, fg=_COLOURS[role]) if role in _COLOURS else click.style(text, bold=True)


def _section(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return [_bold(title), *indented] if indented else []


def _attention(results: Results) -> Iterator[str]:
    for result in (result for result in results if result.status == "failed"):
        yield from result_lines(result, _style)
    yield from map(safe, results.warnings)
    for result in (result for result in results if result.status == "review"):
        yield next(result_lines(result, _style)) + ("" if result.is_player else ", and is not counted")
        yield from doubt_lines(result, _style)


def _not_counted(result: Result) -> str:
    title = result.origin.label + (f" ({result.player})" if result.player else "")
    why = f"the same paper as {result.duplicate_of.label}" if result.duplicate_of else "unused"
    return safe(f"{title}: {why}")


def _standings(game: Game) -> Iterator[str]:
    yield _bold(
        f"Standings of {'this folder' if game.name == '.' else game.name}" + " (provisional)" * game.provisional
    )
    for result in game.standings:
        place, total = (f"{result.rank}.", result.score.total) if result.score else ("-", "-")
        yield f"  {place:>3} {total:>4}  {safe(result.label)}" + f" ({result.status})" * (result.status != "ok")
    yield from (f"  {safe(note)}" for note in game.remarks)


def _tables(league: League) -> Iterator[str]:
    """A line for each game, best first."""
    for game in league.games:
        if game.table and game.standings:
            sheets = ", ".join(f"{r.label} {r.score.total if r.score else '-'}" for r in game.standings)
            line = f"Round {game.table.round}, table {game.table.table}: {sheets}"
            yield safe(line + " (provisional)" * game.provisional)
            yield from (f"  {safe(note)}" for note in game.remarks)


def _skipped(results: Results) -> list[str]:
    lines = [f"{safe(skipped.label)}: {safe(skipped.why)}" for skipped in results.skipped[:MOST_SKIPPED_SHOWN]]
    more = len(results.skipped) - MOST_SKIPPED_SHOWN
    return _section("Skipped", lines + [f"and {more} more, which --json lists"] * (more > 0))


def _players(league: League) -> list[str]:
    """Names come last in a row, since their width on screen cannot be known."""
    if not league.players:
        return []
    counts = [f"R{number}" for number in range(1, league.roll.rounds + 1)] if league.event else ["Games"]
    lines = [_row(["Place", "Wins", "Total", *counts], "Player")]
    for row in league.players:
        played = ["-" if total is None else total for total in row.rounds] if league.event else [row.games]
        name = safe(row.player) + " (provisional)" * row.provisional
        lines.append(_row([f"{row.place}.", row.wins, row.total, *played], name))
    title = f"Standings of {league.title}, {counted(len(league.players), 'player')}"
    return _section(title + " (provisional)" * league.provisional if league.event else league.title, lines)


def _row(cells: Iterable[object], name: str) -> str:
    return " ".join(f"{cell:>5}" for cell in cells) + f"  {name}"
