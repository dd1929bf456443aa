"""The numbers in a sheet's row of sums, against what its drawing scores."""

from dataclasses import replace

from steamrollers.i18n import Message
from steamrollers.messages import CountMsg, DoubtMsg
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import Count, WholeSheet
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import MAX_COUNT, SUMS

*PARTS, TOTAL = SUMS


def sums_of(sheet: Sheet) -> dict[str, int]:
    """What belongs in each field."""
    points = score(sheet)
    return {name: getattr(points, name) for name in SUMS}


def legible(sheet: Sheet) -> dict[str, int]:
    return {name: number for name, number in (sheet.written or {}).items() if number is not None}


def differing(sheet: Sheet) -> dict[str, int]:
    """The written numbers that the drawing does not bear out."""
    counted = sums_of(sheet)
    return {name: number for name, number in legible(sheet).items() if number != counted[name]}


def is_added_wrongly(sheet: Sheet) -> bool:
    is_asked = any(field_of(doubt) == TOTAL for doubt in sheet.doubts)
    return legible(sheet).keys() == set(SUMS) and differing(sheet).keys() == {TOTAL} and not is_asked


def accounts_for_cards(sheet: Sheet) -> bool:
    """Whether its player has plainly not forgotten them."""
    return bool(sheet.bonus or sheet.penalty) or "cards" in legible(sheet) or sheet.bare_total is not None


def in_words(name: str, number: int) -> Message:
    wordings = {
        "deliveries": CountMsg.FOR_DELIVERIES,
        "links": CountMsg.LINKS,
        "towns": CountMsg.TOWNS,
        "engine": CountMsg.FOR_THE_ENGINE,
        "cards": CountMsg.FOR_CARDS,
        "total": CountMsg.IN_ALL,
    }
    return wordings[name](count=number)


def players_count(sheet: Sheet, name: str | None) -> tuple[Count, int] | None:
    """The one count to change, and to what, for that field to agree. None if it agrees, or is no count."""
    if name not in ("deliveries", "cards") or (number := differing(sheet).get(name)) is None:
        return None
    if name == "deliveries":
        return (Count(name), number) if number >= 0 else None
    bonus, penalty = number + sheet.penalty, sheet.bonus - number
    is_bonus = penalty < 0 or (bonus >= 0 and bool(sheet.bonus))  # the row that has marks, if it can
    return Count("bonus" if is_bonus else "penalty"), min(bonus if is_bonus else penalty, MAX_COUNT)


def field_of(doubt: Doubt) -> str | None:
    """The field of the row of sums that it is about."""
    name = doubt.message.params.get("field") if isinstance(doubt.message, Message) else None
    return name if name in SUMS else None


def without_met_sums(sheet: Sheet) -> Sheet:
    """A correction anywhere settles a doubt about a number with which the sheet now agrees."""
    met = legible(sheet).keys() - differing(sheet).keys() if sheet.bare_total is None else set()
    doubts = (doubt for doubt in sheet.doubts if not (doubt.kind is DoubtKind.SUM and field_of(doubt) in met))
    return replace(sheet, doubts=tuple(doubts))


def with_bare_total_held(before: Sheet, after: Sheet) -> Sheet:
    """The first marks on a sheet with a bare total are not yet its score, so it is in doubt until they meet."""
    if (before.bare_total is None) == (after.bare_total is None):
        return after
    doubts = tuple(doubt for doubt in after.doubts if field_of(doubt) != TOTAL)
    if before.bare_total is not None:
        why = DoubtMsg.TOTAL_UNMET(field=TOTAL, wrote=before.bare_total)
        doubts += (Doubt.covering([WholeSheet()], DoubtKind.SUM, why, {}),)
    return replace(after, doubts=doubts)
