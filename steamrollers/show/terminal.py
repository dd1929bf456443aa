"""Results as text for people."""

from collections.abc import Iterator

import click

from steamrollers.results import Game, Results
from steamrollers.show.breakdown import result_lines
from steamrollers.show.plain_text import counted, safe

MOST_SKIPPED_SHOWN = 20
_COLOURS = {"ok": "green", "review": "yellow", "failed": "red"}


def results_text(results: Results) -> str:
    blocks: list[Iterator[str]] = []
    for game in results.games:
        blocks += (result_lines(result, _style) for result in game.results)
        if len(game.standings) > 1:
            blocks.append(_standings(game))
    if len(results.games) > 1 and results.players:
        blocks.append(_players(results))
    if results.skipped:
        blocks.append(_skipped(results))
    return "\n\n".join("\n".join(block) for block in blocks)


def _bold(text: str) -> str:
    return click.style(safe(text), bold=True)


def _style(text: str, role: str) -> str:
    return click.style(text, fg=_COLOURS[role]) if role in _COLOURS else click.style(text, bold=True)


def _standings(game: Game) -> Iterator[str]:
    yield _bold(
        f"Standings of {'this folder' if game.name == '.' else game.name}" + " (provisional)" * game.provisional
    )
    for result in game.standings:
        place, total = (f"{result.rank}.", result.score.total) if result.score else ("-", "-")
        yield f"  {place:>3} {total:>4}  {safe(result.label)}" + f" ({result.status})" * (result.status != "ok")
    yield from (f"  {safe(note)}" for note in game.remarks)


def _skipped(results: Results) -> Iterator[str]:
    yield _bold("Skipped")
    yield from (
        f"  {safe(skipped.label)}: {safe(skipped.why)}" for skipped in results.skipped[:MOST_SKIPPED_SHOWN]
    )
    if (more := len(results.skipped) - MOST_SKIPPED_SHOWN) > 0:
        yield f"  and {more} more, which --json lists"


def _players(results: Results) -> Iterator[str]:
    yield _bold("Players over all games")
    for row in results.players:
        record = f"{counted(row.games, 'game')}, {counted(row.wins, 'win')}" + ", provisional" * row.provisional
        yield f"  {row.total:>5}  {safe(row.player)} ({record})"
