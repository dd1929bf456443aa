"""Results as text for people."""

from collections.abc import Iterator

import click

from steamrollers.breakdown import link_text, parts
from steamrollers.plain_text import counted, safe
from steamrollers.results import Game, Result, Results

_COLOURS = {"ok": "green", "review": "yellow", "failed": "red"}


def results_text(results: Results) -> str:
    blocks: list[Iterator[str]] = []
    for game in results.games:
        blocks += map(_sheet, game.results)
        if len(game.results) > 1:
            blocks.append(_standings(game))
    if len(results.games) > 1 and results.players:
        blocks.append(_players(results))
    return "\n\n".join("\n".join(block) for block in blocks)


def _bold(text: str) -> str:
    return click.style(safe(text), bold=True)


def _sheet(result: Result) -> Iterator[str]:
    title = result.source + result.place + (f" ({result.player})" if result.player else "")
    yield f"{_bold(title)}: {click.style(result.status, fg=_COLOURS[result.status])}"
    if result.sheet is None or result.score is None:
        yield from (f"  {safe(line)}" for line in str(result.error).split("\n"))
        return
    for part in parts(result.sheet):
        yield f"  {part.name:<11}{part.points:>4}  {part.detail}".rstrip()
        yield from (f"{'':19}+{link.points}  {link_text(link)}" for link in part.links)
    yield _bold(f"  {'Total':<11}{result.score.total:>4}")
    for doubt in result.doubts:
        yield f"  {click.style(safe(f'Check {doubt.where}:'), fg='yellow')} {safe(doubt.why)}"


def _standings(game: Game) -> Iterator[str]:
    yield _bold(
        f"Standings of {'this folder' if game.name == '.' else game.name}" + " (provisional)" * game.provisional
    )
    for result in game.standings:
        place, total = (f"{result.rank}.", result.score.total) if result.score else ("-", "-")
        yield f"  {place:>3} {total:>4}  {safe(result.label)}" + f" ({result.status})" * (result.status != "ok")
    yield from (f"  {safe(note)}" for note in game.tie_breaks)


def _players(results: Results) -> Iterator[str]:
    yield _bold("Players over all games")
    for row in results.players:
        record = f"{counted(row.games, 'game')}, {counted(row.wins, 'win')}" + ", provisional" * row.provisional
        yield f"  {row.total:>5}  {safe(row.player)} ({record})"
