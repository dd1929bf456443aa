"""Results, routes and playtests as text for the terminal."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from steamrollers.i18n import ListMsg, Text, term
from steamrollers.messages import CliMsg, FormatMsg, PlaytestMsg, ScoreMsg, SeasonMsg
from steamrollers.model.game import Game
from steamrollers.model.league import League
from steamrollers.model.result import Result
from steamrollers.model.results import Results
from steamrollers.render.breakdown import NAME_COLUMNS, decimal, doubt_lines, result_lines
from steamrollers.render.plain_text import columns_of, escape_controls, padded
from steamrollers.scorer.routes import routes, why_no_route
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import PlayerStanding
from steamrollers.templates.board import CITY_COLOURS

if TYPE_CHECKING:
    from steamrollers.bots.study import Study

MIN_COLUMNS = 5
MAX_SKIPPED_SHOWN = 20
_COLOURS = {"ok": "green", "review": "yellow", "failed": "red"}


def results_text(results: Results, details: bool = False) -> str:
    blocks = _several_games(results, details) if is_summary(results) else _one_game(results)
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def is_summary(results: Results) -> bool:
    """Whether the text is the summary of several games, which includes the warnings."""
    return len(results.games) > 1


def _one_game(results: Results) -> Iterator[Iterable[str]]:
    yield from (result_lines(result, _style) for result in results)
    yield from (_standings(game) for game in results.games if len(game.standings) > 1)
    yield _skipped(results)


def _several_games(results: Results, details: bool) -> Iterator[Iterable[str]]:
    """What needs attention comes first, and the standings last, where the terminal leaves them in view."""
    yield _section(CliMsg.NEEDS_ATTENTION, _attention(results))
    yield _section(CliMsg.NOT_COUNTED, map(_not_counted, (r for r in results if r.sheet and not r.is_player)))
    yield _skipped(results)
    for league in results.leagues:
        for game in league.games:
            yield from (result_lines(result, _style) for result in game.results if details)
            if not league.event and any(result.sheet for result in game.standings):
                yield _standings(game)
        if league.event:
            yield _section(CliMsg.GAMES_OF(event=league.title), _tables(league))
    yield from (_players(league) for league in results.leagues)
    yield _season(results) if results.has_a_season else ()


def _bold(text: Text) -> str:
    return click.style(escape_controls(text), bold=True)


def _style(text: str, role: str) -> str:
    return click.style(text, fg=_COLOURS[role]) if role in _COLOURS else click.style(text, bold=True)


def _section(title: Text, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return [_bold(title), *indented] if indented else []


def _attention(results: Results) -> Iterator[str]:
    for result in (result for result in results if result.status == "failed"):
        yield from result_lines(result, _style)
    yield from map(escape_controls, results.warnings)
    for result in (result for result in results if result.status == "review"):
        heading = next(result_lines(result, _style))
        yield heading if result.is_player else str(CliMsg.MARKED_NOT_COUNTED(heading=heading))
        yield from doubt_lines(result, _style)


def _not_counted(result: Result) -> str:
    title = str(result.origin.label) + (f" ({result.player})" if result.player else "")
    if result.duplicate_of:
        return escape_controls(CliMsg.DUPLICATE(sheet=title, other=result.duplicate_of.label))
    return escape_controls(CliMsg.UNUSED(sheet=title))


def _marked(text: Text, is_provisional: bool) -> str:
    return escape_controls(CliMsg.PROVISIONAL(text=text) if is_provisional else text)


def _standings(game: Game) -> Iterator[str]:
    title = CliMsg.FOLDER_STANDINGS if game.title == "." else CliMsg.GAME_STANDINGS(game=game.title)
    yield _bold(_marked(title, game.provisional))
    for result in game.standings:
        place, total = (f"{result.rank}.", result.score.total) if result.score else ("-", "-")
        status = "" if result.status == "ok" else f" ({term(result.status)})"
        yield f"  {place:>3} {total:>4}  {escape_controls(result.label)}{status}"
    yield from (f"  {escape_controls(note)}" for note in game.remarks)


def _tables(league: League) -> Iterator[str]:
    """A line for each game, best first."""
    for game in league.games:
        if game.table and game.standings:
            sheets = ", ".join(f"{r.label} {r.score.total if r.score else '-'}" for r in game.standings)
            line = CliMsg.TABLE_SCORES(round=game.table.round, table=game.table.table, scores=sheets)
            yield _marked(line, game.provisional)
            yield from (f"  {escape_controls(note)}" for note in game.remarks)


def _skipped(results: Results) -> list[str]:
    lines = [
        escape_controls(FormatMsg.AT(where=file.label, cause=file.message))
        for file in results.skipped[:MAX_SKIPPED_SHOWN]
    ]
    more = len(results.skipped) - MAX_SKIPPED_SHOWN
    return _section(CliMsg.SKIPPED, lines + [str(CliMsg.MORE_SKIPPED(count=more))] * (more > 0))


def _players(league: League) -> list[str]:
    rows, has_points = league.players, league.rank_by == "place-points"
    columns = _figures(rows, has_points)
    for n in range(league.attendance.rounds if league.event else 0):
        columns[CliMsg.ROUND_COLUMN(round=n + 1)] = [
            "-" if row.rounds[n] is None else row.rounds[n] for row in rows
        ]
    if not league.event:
        return _table(league.title, rows, columns | {CliMsg.GAMES: [row.games for row in rows]})
    title = CliMsg.EVENT_STANDINGS(event=league.title, count=len(rows))
    return _table(_marked(title, league.provisional), rows, columns)


def _season(results: Results) -> list[str]:
    rows = results.season
    columns = _figures(rows, has_points=True)
    columns |= {
        CliMsg.GAMES: [row.games for row in rows],
        SeasonMsg.BEST: [row.best for row in rows],
        SeasonMsg.MEAN: [decimal(row.mean) for row in rows],
    }
    return _table(SeasonMsg.TITLE, rows, columns)


def _figures(rows: Sequence[PlayerStanding], has_points: bool) -> dict[Text, Sequence[object]]:
    columns: dict[Text, Sequence[object]] = {CliMsg.PLACE: [f"{row.place}." for row in rows]}
    columns[CliMsg.WINS] = [row.wins for row in rows]
    if has_points:
        columns[SeasonMsg.PLACE_POINTS] = [decimal(row.place_points) for row in rows]
    return columns | {ScoreMsg.TOTAL: [row.total for row in rows]}


def _table(title: Text, rows: Sequence[PlayerStanding], columns: Mapping[Text, Sequence[object]]) -> list[str]:
    """Names come last in a row, since their width on screen cannot be known."""
    widths = [max(MIN_COLUMNS, columns_of(heading)) for heading in columns]
    each = zip(rows, *columns.values(), strict=True)
    lines = [_row(cells, widths, _marked(row.player, row.provisional)) for row, *cells in each]
    return _section(title, [_row(columns, widths, CliMsg.PLAYER), *lines]) if rows else []


def _row(cells: Iterable[object], widths: Iterable[int], name: Text) -> str:
    return " ".join(padded(cell, width, True) for cell, width in zip(cells, widths, strict=False)) + f"  {name}"


def routes_text(sheet: Sheet, start: int, cube: str, cards: Collection[str]) -> str:
    found = routes(sheet, start, cube, cards)
    if not found:
        return str(CliMsg.NO_DELIVERY(cause=why_no_route(sheet, start, cube, cards)))
    lines = [str(CliMsg.ROUTES(colour=cube, city=start))]
    for route in found:
        hexes = []
        for link, origin in zip(route.links, route.cities, strict=False):
            hexes.append(" ".join(map(str, link.hexes[:: 1 if origin == link.cities[0] else -1])))
        line = CliMsg.ROUTE_WITH_CARD(added=route.added) if route.added else CliMsg.ROUTE
        cities = " > ".join(map(str, route.cities))
        line = line(
            distance=route.distance, cities=cities, count=route.towns, hexes=str(ListMsg.CLAUSES).join(hexes)
        )
        lines.append(f"  {line}")
    return "\n".join(lines)


def study_text(study: "Study") -> str:
    from steamrollers.bots.study import MAX_ROUNDS  # `score` does without the bots

    map_name = term(study.map.name) if study.map.built_in else escape_controls(study.map.name)
    lines: list[Text] = [
        PlaytestMsg.PLAYED(players=study.players, count=study.games, level=study.difficulty, map=map_name),
        PlaytestMsg.UNFINISHED(rounds=MAX_ROUNDS, games=study.unfinished),
    ]
    if study.mean_rounds is None:
        return "\n".join(map(str, [*lines, PlaytestMsg.NONE_ENDED]))
    data = study.to_data()
    mean = data["mean_score"]
    network = PlaytestMsg.NETWORK(links=mean["links"], towns=mean["towns"])
    lines += [
        PlaytestMsg.ROUNDS(rounds=study.mean_rounds),
        PlaytestMsg.POINTS(points=study.points_a_round),
        "",
        PlaytestMsg.MEAN_SCORE,
        f"  {padded(ScoreMsg.DELIVERIES, NAME_COLUMNS)}{mean['deliveries']:5.1f}",
        f"  {padded(ScoreMsg.NETWORK, NAME_COLUMNS)}{mean['network']:5.1f}  {network}",
        f"  {padded(ScoreMsg.ENGINE, NAME_COLUMNS)}{mean['engine']:5.1f}",
        f"  {padded(ScoreMsg.CARDS, NAME_COLUMNS)}{mean['cards']:5.1f}",
        f"  {padded(ScoreMsg.TOTAL, NAME_COLUMNS)}{mean['total']:5.1f}",
        "",
        PlaytestMsg.WINS(shares=[f"{share:.0%}" for share in data["wins_by_seat"]]),
        "",
        PlaytestMsg.REGION_COLUMNS,
    ]
    for n, region in enumerate(study.map.regions, 1):
        city, town, sent = (data[key][str(n)] for key in ("city_use", "town_use", "cubes_sent"))
        name = f"{n} {padded(term(CITY_COLOURS[n]), 8)}"
        lines.append(f"{name} {region.city!s:<4}{city:10.0%}  {region.town!s:<4}{town:10.0%}{sent:19.1f}")
    return "\n".join(map(str, lines))
