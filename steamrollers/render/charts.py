"""The geometry of the players' two charts, which the pages draw as SVG."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from math import ceil, floor
from statistics import fmean
from typing import NamedTuple

from steamrollers.model.season import Career, MeanParts, Outing, PlayedGame
from steamrollers.render.overlay import LINK_COLOURS
from steamrollers.templates.geometry import Rect

PLOT = Rect(28, 8, 284, 120)
MAX_DOTS, MAX_SHARED_DOTS = 24, 12  # on a line alone, and among others; past that, each is a mean of games
MAX_TICKS, TICK_STEPS = 4, (5, 10, 20, 50, 100, 1000, 10_000)
BAR_WIDTH = 320


class Dot(NamedTuple):
    x: float
    y: float
    provisional: bool


class Line(NamedTuple):
    name: str
    colour: str
    dots: list[Dot]


class ScoreChart(NamedTuple):
    lines: list[Line]
    ticks: dict[int, float]  # the height of each total
    first: datetime
    last: datetime
    shows_means: bool
    plot: Rect = PLOT


def score_chart(careers: Sequence[Career]) -> ScoreChart:
    """Their games lie evenly from left to right, since most are played on a few evenings."""
    games: dict[int, PlayedGame] = dict(sorted((o.number, o.game) for c in careers for o in c.outings))
    columns = min(len(games), MAX_DOTS if len(careers) == 1 else MAX_SHARED_DOTS)
    column_of = {number: n * columns // len(games) for n, number in enumerate(games)}

    def by_column(career: Career) -> dict[int, tuple[float, bool]]:
        groups = defaultdict[int, list[Outing]](list)
        for outing in career.outings:
            groups[column_of[outing.number]].append(outing)
        return {
            column: (fmean([o.play.score.total for o in own]), any(o.play.provisional for o in own))
            for column, own in groups.items()
        }

    each = list(map(by_column, careers))
    ticks = _ticks([mean for own in each for mean, _ in own.values()])

    def height(total: float) -> float:
        return round(PLOT.y + PLOT.height * (ticks[-1] - total) / (ticks[-1] - ticks[0]), 1)

    def dot(column: int, mean: float, provisional: bool) -> Dot:
        return Dot(round(PLOT.x + PLOT.width * (column + 0.5) / columns, 1), height(mean), provisional)

    lines = [
        Line(career.name, colour, [dot(column, *value) for column, value in own.items()])
        for career, own, colour in zip(careers, each, LINK_COLOURS, strict=False)
    ]
    first, last = (games[end(games)].played for end in (min, max))
    return ScoreChart(lines, {tick: height(tick) for tick in ticks}, first, last, len(games) > columns)


def _ticks(totals: Sequence[float]) -> range:
    for step in TICK_STEPS:
        low = floor(min(totals) / step)
        if (high := max(ceil(max(totals) / step), low + 1)) - low <= MAX_TICKS:
            break
    return range(low * step, (high + 1) * step, step)


class Segment(NamedTuple):
    part: str
    x: float
    width: float


def stacked_bars(means: Sequence[MeanParts]) -> list[list[Segment]]:
    """All to one scale. Penalties that outweigh the bonuses have no length."""
    lengths = [{part: points for part, points in own.points.items() if points > 0} for own in means]
    scale = BAR_WIDTH / max([sum(own.values()) for own in lengths] + [1])
    return [
        [
            Segment(part, round(scale * sum([*own.values()][:n]), 1), round(scale * own[part], 1))
            for n, part in enumerate(own)
        ]
        for own in lengths
    ]
