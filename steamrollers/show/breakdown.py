"""A sheet's score in words, the same in the terminal, the report and the web page."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from steamrollers.scorer.links import Link, find_links
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet
from steamrollers.show.doubt_words import doubt_remarks, shown_doubts
from steamrollers.show.plain_text import counted, safe
from steamrollers.templates.board import CITY_COLOURS

if TYPE_CHECKING:
    from steamrollers.results import Result

Style = Callable[[str, str], str]  # gives a text the look of its role: "strong", or a status


class Part(NamedTuple):
    name: str
    points: int
    detail: str
    links: tuple[Link, ...] = ()


def parts(sheet: Sheet) -> list[Part]:
    points = score(sheet)
    boxes = f" (boxes {', '.join(map(str, sorted(sheet.engine)))})" if sheet.engine else ""
    cards = f"bonus {sheet.bonus}, penalty {sheet.penalty}"
    return [
        Part("Deliveries", points.deliveries, ""),
        Part(
            "Network",
            points.network,
            f"{counted(points.links, 'link')}, {counted(points.towns, 'town')}",
            find_links(sheet),
        ),
        Part("Engine", points.engine, f"power {sheet.power}{boxes}"),
        Part("Cards", points.cards, cards if sheet.bonus or sheet.penalty else "no card points are marked"),
    ]


def link_text(link: Link) -> str:
    one, other = (f"{CITY_COLOURS[city]} {city}" for city in link.cities)
    stops = (f"{at} (town)" if at in link.towns else str(at) for at in link.hexes)
    return f"{one} to {other} by {', '.join(stops)}"


def result_lines(result: "Result", style: Style = lambda text, _: text) -> Iterator[str]:
    title = result.source + result.place + (f" ({result.player})" if result.player else "")
    yield f"{style(safe(title), 'strong')}: {style(result.status, result.status)}"
    if result.sheet is None or result.score is None:
        yield from (f"  {safe(line)}" for line in str(result.error).split("\n"))
        return
    if result.duplicate_of:
        yield f"  The same piece of paper as {safe(result.duplicate_of.label)}, which counts for it."
    elif result.unused:
        yield "  It has no mark on it, so it is no player."
    for part in parts(result.sheet):
        yield f"  {part.name:<11}{part.points:>4}  {part.detail}".rstrip()
        yield from (f"{'':19}+{link.points}  {link_text(link)}" for link in part.links)
    yield style(f"  {'Total':<11}{result.score.total:>4}", "strong")
    yield from (f"  Note: {note}" for note in result.notes)
    yield from doubt_lines(result, style)


def doubt_lines(result: "Result", style: Style) -> Iterator[str]:
    for shown in shown_doubts(result.sheet):
        yield f"  {style(safe(f'Check {shown.heading}:'), 'review')} {safe(shown.words)}"
    yield from (f"  {remark}" for remark in doubt_remarks(result.sheet))
