"""A sheet's score and doubts in words, the same in the terminal, the report and the web pages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from steamrollers.i18n import ListMsg, Message, Text, term, truncated
from steamrollers.messages import CountMsg, FormatMsg, LocaleMsg, ScoreMsg
from steamrollers.model.result import Result
from steamrollers.model.season import SCORE_PARTS
from steamrollers.render.plain_text import escape_controls, padded
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.marks import place_name
from steamrollers.scorer.ranges import points_at_stake, sorted_by_impact, total_range
from steamrollers.scorer.score import Link, find_links, score
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.written import TOTAL, differing, field_of, in_words, legible
from steamrollers.templates.board import CITY_COLOURS

Style = Callable[[str, str], str]  # gives a text the look of its role: "strong", or a status
MAX_NAMED = 8  # places in one heading
NAME_COLUMNS = 11
RETAKE_FROM_PLACES = 6
PART_NAMES = dict(
    zip(SCORE_PARTS, (ScoreMsg.DELIVERIES, ScoreMsg.NETWORK, ScoreMsg.ENGINE, ScoreMsg.CARDS), strict=True)
)
_FIXED_BY_A_RETAKE = (DoubtKind.HIDDEN, DoubtKind.UNCLEAR)


class Part(NamedTuple):
    name: Message
    points: int
    detail: Text
    links: tuple[Link, ...] = ()


def parts(sheet: Sheet) -> list[Part]:
    """Where the player wrote another number for one, its detail says so. A bare total has none."""
    if sheet.bare_total is not None:
        return []
    points, differences = score(sheet), differing(sheet)

    def with_own(detail: Text, *fields: str) -> Text:
        if not (wrote := [in_words(name, differences[name]) for name in fields if name in differences]):
            return detail
        own = ScoreMsg.YOU_WROTE(wrote=wrote)
        return ScoreMsg.WITH_OWN(detail=detail, own=own) if detail else own

    network = [CountMsg.LINKS(count=points.links), CountMsg.TOWNS(count=points.towns)]
    engine = ScoreMsg.POWER_AND_BOXES(count=sheet.power, boxes=sorted(sheet.engine))
    cards = ScoreMsg.CARD_POINTS(bonus=sheet.bonus, penalty=sheet.penalty)
    cards = cards if sheet.bonus or sheet.penalty else ScoreMsg.NO_CARD_POINTS
    of_the_network = with_own(ListMsg.ITEMS(items=network), "links", "towns")
    return [
        Part(ScoreMsg.DELIVERIES, points.deliveries, with_own("", "deliveries")),
        Part(ScoreMsg.NETWORK, points.network, of_the_network, find_links(sheet)),
        Part(ScoreMsg.ENGINE, points.engine, with_own(engine if sheet.engine else ScoreMsg.NO_POWER, "engine")),
        Part(ScoreMsg.CARDS, points.cards, with_own(cards, "cards")),
    ]


class OwnSum(NamedTuple):
    words: Text = ""
    matches: bool = False


def own_sum(sheet: Sheet) -> OwnSum:
    """What to say beside the total."""
    differences = differing(sheet)
    if TOTAL in differences:
        return OwnSum(ScoreMsg.YOU_WROTE(wrote=[differences[TOTAL]]))
    if differences or sheet.bare_total is not None or any(map(field_of, sheet.doubts)):
        return OwnSum()
    if TOTAL in legible(sheet):
        return OwnSum(ScoreMsg.MATCHES_SUM, True)
    if TOTAL in (sheet.written or {}):
        return OwnSum(ScoreMsg.SUM_UNREAD)
    has_own_count = legible(sheet).keys() - {"deliveries", "cards"}  # those may be the count's only source
    return OwnSum(ScoreMsg.MATCHES_PARTS, True) if has_own_count else OwnSum()


def decimal(number: float) -> str:
    """To one place, if it needs one, with the language's own separator."""
    return f"{round(number, 1) or 0:.1f}".removesuffix(".0").replace(".", str(LocaleMsg.DECIMAL)[1])


def link_text(link: Link) -> Message:
    one, other = (ScoreMsg.CITY(colour=CITY_COLOURS[city], city=city) for city in link.cities)
    stops = [ScoreMsg.TOWN_STOP(at=at) if at in link.towns else at for at in link.hexes]
    return ScoreMsg.LINK(one=one, other=other, stops=stops)


def result_lines(result: Result, style: Style = lambda text, _: text) -> Iterator[str]:
    title = str(result.origin.label) + (f" ({result.player})" if result.player else "")
    status = style(str(term(result.status)), result.status)
    yield str(FormatMsg.AT(where=style(escape_controls(title), "strong"), cause=status))
    if result.duplicate_of:
        yield f"  {escape_controls(ScoreMsg.DUPLICATE(other=result.duplicate_of.label))}"
    elif result.unused:
        yield f"  {ScoreMsg.UNUSED}"
    elif result.error:
        yield from (f"  {escape_controls(line)}" for line in result.error.split("\n"))
    if result.sheet is None or result.score is None:
        return
    for part in parts(result.sheet):
        yield f"  {padded(part.name, NAME_COLUMNS)}{part.points:>4}  {part.detail}".rstrip()
        yield from (f"{'':19}+{link.points}  {link_text(link)}" for link in part.links)
    total, own = (
        style(f"  {padded(ScoreMsg.TOTAL, NAME_COLUMNS)}{result.score.total:>4}", "strong"),
        own_sum(result.sheet),
    )
    yield f"{total}  {style(str(own.words), 'ok') if own.matches else own.words}".rstrip()
    yield from (f"  {ScoreMsg.NOTE(note=note)}" for note in result.notes)
    yield from doubt_lines(result, style)


def doubt_lines(result: Result, style: Style) -> Iterator[str]:
    for _, heading, words in describe_doubts(result.sheet):
        yield f"  {style(escape_controls(ScoreMsg.CHECK(places=heading)), 'review')} {escape_controls(words)}"
    yield from (f"  {remark}" for remark in doubt_summary(result.sheet))


class DoubtDescription(NamedTuple):
    doubt: Doubt
    heading: Text  # its places
    words: Text


def describe_doubts(sheet: Sheet | None) -> list[DoubtDescription]:
    if sheet is None or not sheet.doubts:
        return []
    stake_of = dict(zip(sheet.doubts, points_at_stake(sheet), strict=True))
    return [
        DoubtDescription(doubt, _heading(doubt), _with_effect(sheet, doubt, stake_of[doubt]))
        for doubt in sorted_by_impact(sheet)
    ]


def doubt_summary(sheet: Sheet | None) -> list[Message]:
    """Remarks on all the doubts together: the range of totals, and whether to retake the photo."""
    if sheet is None or len(sheet.doubts) + sum(len(doubt.also) for doubt in sheet.doubts) < 2:
        return []
    remarks, totals = [], total_range(sheet)
    if len(sheet.doubts) > 1 and totals.width and all(doubt.is_bounded for doubt in sheet.doubts):
        remark = ScoreMsg.ALL_DOUBTS_EITHER if totals.width == 1 else ScoreMsg.ALL_DOUBTS_RANGE
        remarks.append(remark(low=totals.lowest, high=totals.highest))
    fixable = (doubt for doubt in sheet.doubts if doubt.kind in _FIXED_BY_A_RETAKE)
    if (
        sum(len(doubt.places) if doubt.kind is DoubtKind.HIDDEN else 1 for doubt in fixable)
        >= RETAKE_FROM_PLACES
    ):
        remarks.append(ScoreMsg.RETAKE_ADVISED)
    return remarks


def _heading(doubt: Doubt) -> Text:
    if len(doubt.places) == 1:
        return term(doubt.where)
    names = list(map(term, dict.fromkeys(map(str, doubt.places))))
    if len(names) == 1:  # all are boxes of the engine
        names = list(map(place_name, doubt.places))
    return ListMsg.ALL(items=truncated(names, MAX_NAMED - 1) if len(names) > MAX_NAMED else names)


def _with_effect(sheet: Sheet, doubt: Doubt, stake: int) -> Text:
    if not doubt.is_bounded:
        return doubt.message
    if not (alone := total_range(sheet, [doubt])).width:
        return (ScoreMsg.MAY_CHANGE if stake else ScoreMsg.CANNOT_CHANGE)(doubt=doubt.message)
    effect = ScoreMsg.TOTAL_EITHER if alone.width == 1 else ScoreMsg.TOTAL_RANGE
    return effect(doubt=doubt.message, low=alone.lowest, high=alone.highest, total=score(sheet).total)
