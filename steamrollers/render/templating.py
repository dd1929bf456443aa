"""The template engine, which escapes by default, and the HTML report. The web pages use both."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from steamrollers.files.names import shown_name
from steamrollers.i18n import Message, Text, current_translations, term
from steamrollers.languages import tag_of
from steamrollers.messages import CliMsg, LocaleMsg, ScoreMsg, SeasonMsg
from steamrollers.model.game import Game
from steamrollers.model.result import Result
from steamrollers.model.results import Results
from steamrollers.render import breakdown
from steamrollers.render.blank_svg import blank_svg, pairs
from steamrollers.render.breakdown import describe_doubts, doubt_summary
from steamrollers.render.overlay import Stroke, overlay_of
from steamrollers.scanner.core.reading import Jpeg, Reading
from steamrollers.scorer.places import parse_place, place_key
from steamrollers.scorer.standings import RANK_BY
from steamrollers.scorer.written import field_of, players_count
from steamrollers.templates.board import Map
from steamrollers.templates.geometry import Rect

HTML = Path(__file__).with_name("html")
# In one report. A photo takes a quarter of a megabyte, and a drawn blank some thousand shapes in the browser.
MAX_PHOTOS, MAX_DRAWN = 60, 200
RANKINGS = dict(zip(RANK_BY, (CliMsg.WINS, SeasonMsg.PLACE_POINTS, ScoreMsg.TOTAL), strict=True))


def _path(strokes: Iterable[Stroke]) -> str:
    return "".join(f"M{pairs(s.points[:1])}{'Q' if s.is_curved else 'L'}{pairs(s.points[1:])}" for s in strokes)


def _view(rect: Rect) -> str:
    return " ".join(f"{n:.2f}" for n in rect)


def date_text(when: datetime, with_time: bool = False) -> Message:
    month = str(LocaleMsg.MONTHS).split()[when.month - 1]
    date = LocaleMsg.DATE(day=when.day, month=month, year=when.year)
    return LocaleMsg.DATE_AND_TIME(date=date, time=f"{when:%H:%M}") if with_time else date


def _listed(items: Iterable[Text], conjunction: str = "and", item_html: str = "{}") -> Markup:
    """Gives "a, b and c", with each item escaped. The conjunction may also be "or", or "" for commas only."""
    escaped = [Markup(item_html).format(str(item)) for item in items]
    return Markup(str(Message("{items:{style}}")(items=escaped, style=conjunction)))


@cache
def environment(*more_folders: Path) -> Environment:
    engine = Environment(
        loader=FileSystemLoader([HTML, *more_folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    engine.policies["ext.i18n.trimmed"] = True
    engine.install_gettext_callables(  # type: ignore[attr-defined]
        lambda text: current_translations().gettext(text),
        lambda singular, plural, count: current_translations().ngettext(singular, plural, count),
        newstyle=True,
    )
    engine.globals.update(overlay_of=overlay_of, parts=breakdown.parts, link_text=breakdown.link_text)
    engine.globals.update(blank_svg=blank_svg, describe_doubts=describe_doubts, doubt_summary=doubt_summary)
    engine.globals.update(own_sum=breakdown.own_sum, field_of=field_of, players_count=players_count)
    engine.globals.update(PART_NAMES=breakdown.PART_NAMES, RANKINGS=RANKINGS)
    engine.filters.update(place_key=place_key, pairs=pairs, path=_path, view=_view, place=parse_place)
    engine.filters.update(
        listed=_listed, term=term, date=date_text, named=shown_name, decimal=breakdown.decimal
    )
    engine.globals.update(language_tag=lambda: tag_of(current_translations()))
    return engine


@dataclass(frozen=True)
class _Card:
    """One result's place in the report."""

    anchor: str
    result: Result
    paper: str  # the id of the photo or the drawn blank that lies under its reading
    photo: Jpeg | None
    is_drawn: bool

    @property
    def reading(self) -> Reading:
        return (
            self.result.reading if self.photo or not self.result.jpeg else Reading(self.result.reading.outcome)
        )

    @property
    def is_cut(self) -> bool:
        return bool(self.result.sheet) and (not self.is_drawn or self.photo != self.result.jpeg)


def report_html(results: Results) -> Iterator[str]:
    by_need = sorted((n for n, r in enumerate(results) if r.sheet), key=lambda n: not results[n].doubts)
    photographed = set([n for n in by_need if results[n].jpeg][:MAX_PHOTOS])
    drawn = {*photographed, *by_need[:MAX_DRAWN]}
    blanks: dict[Map, _Card] = {}  # sheets without a photo share one drawing of their map
    cards_of: dict[Text, list[_Card]] = {game.title: [] for game in results.games}
    cards = []
    for n, result in enumerate(results):
        card = _Card(f"sheet{n}", result, f"paper{n}", result.jpeg if n in photographed else None, n in drawn)
        if result.sheet and card.is_drawn and not card.photo:
            card = replace(card, paper=blanks.setdefault(result.sheet.map, card).paper)
        cards.append(card)
        cards_of[result.game_title].append(card)

    def standings(game: Game) -> list[_Card]:
        own, last = cards_of[game.title], len(results) + 1
        return sorted(own, key=lambda card: (not card.result.is_player, card.result.rank or last))

    template = environment().get_template("report.html")
    return template.generate(
        results=results, cards=cards, blanks=blanks.values(), standings=standings, embedded=_embedded
    )


def _embedded(jpeg: Jpeg) -> str:
    return "data:image/jpeg;base64," + b64encode(jpeg.read_bytes()).decode()
