"""The HTML report. It is given piece by piece, so only one picture at a time is in memory."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from steamrollers.results import Game, Result, Results
from steamrollers.scanner.reading import Jpeg
from steamrollers.show.markup import environment
from steamrollers.templates.board import Map


@dataclass(frozen=True)
class _Card:
    """One result's place in the report."""

    anchor: str
    result: Result
    paper: str  # the id of the photo or the drawn blank that lies under its reading


def report_html(results: Results) -> Iterator[str]:
    blanks: dict[Map, _Card] = {}  # sheets without a photo share one drawing of their map
    cards_of: dict[str, list[_Card]] = {game.name: [] for game in results.games}
    cards = []
    for number, result in enumerate(results):
        card = _Card(f"sheet{number}", result, f"paper{number}")
        if result.sheet and not result.jpeg:
            card = _Card(card.anchor, result, blanks.setdefault(result.sheet.map, card).paper)
        cards.append(card)
        cards_of[result.game].append(card)

    def standings(game: Game) -> list[_Card]:
        return sorted(
            cards_of[game.name],
            key=lambda card: (not card.result.is_player, card.result.rank or len(results) + 1),
        )

    template = environment().get_template("report.html")
    return template.generate(
        results=results, cards=cards, blanks=blanks.values(), standings=standings, embedded=_embedded
    )


def _embedded(jpeg: Jpeg) -> str:
    return "data:image/jpeg;base64," + b64encode(jpeg.read_bytes()).decode()
