"""A game's result for others: a picture, and a link that logs the play in BG Stats.

The picture is drawn from the readings, so it holds nothing of any photo.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote

from steamrollers.files.names import shown_name
from steamrollers.i18n import Text, term
from steamrollers.messages import SeasonMsg
from steamrollers.model.game import Game
from steamrollers.model.season import Aliases, player_id
from steamrollers.render.blank_svg import shapes_svg
from steamrollers.render.overlay import overlay_of
from steamrollers.render.plain_text import escape_controls
from steamrollers.render.templating import environment
from steamrollers.scanner.core.reading import Reading
from steamrollers.templates.shapes import BLACK, Label
from steamrollers.templates.text_layout import estimate

BG_STATS = "https://app.bgstatsapp.com/createPlay.html?data="
BGG_ID = 182704
MAX_ROWS = 12  # more sheets than five are no game, but may still be shown
BOLD_WIDTH, MIN_SIZE_SHARE = 1.12, 0.6  # against the estimate, in any system's font; of the size that was asked
_WIDEST_TWICE = {ord(letter): 2 * letter for letter in "MWm@ЖШЩ"}


class Shared(NamedTuple):
    id: str
    game: Game
    played: datetime
    is_decided: bool


def result_svg(shared: Shared, personal_bests: Collection[str]) -> str:
    """`personal_bests` are the sources of those results."""
    results = shared.game.standings[:MAX_ROWS]
    drawn = (result for result in results if result.sheet and result.sheet.bare_total is None)
    networks = [(result, overlay_of(Reading(result.reading.outcome))) for result in drawn]
    designs = dict.fromkeys(overlay.design for _, overlay in networks)
    maps = {design: shapes_svg([*design.map_art(), *design.barrier_art()]) for design in designs}
    values = {
        "results": results,
        "networks": networks,
        "maps": maps,
        "bests": personal_bests,
        "fitted": _fitted,
    }
    return environment().get_template("result_picture.html").render(shared=shared, **values)


def _fitted(text: Text, size: float, room: float) -> tuple[str, float]:
    """Smaller if it is too long, and then cut."""
    whole = words = escape_controls(text)
    label = Label(whole, (0, 0), BOLD_WIDTH, BLACK)

    def width(part: str) -> float:
        return estimate(label, part.translate(_WIDEST_TWICE))

    while words and MIN_SIZE_SHARE * size * width(words) > room:
        words = words[:-1]
    words = whole if words == whole else f"{words[:-1]}…"
    return words, round(min(size, room / max(width(words), 1)), 1)


def bg_stats_address(shared: Shared, aliases: Aliases) -> str:
    """The app wants every field. A provisional game has no winner."""
    scored = [result for result in shared.game.standings if result.score]
    names = {play.source: play.player for play in aliases.merged(shared.game.plays)}
    boards = [result.sheet.map for result in scored if result.sheet and result.sheet.bare_total is None]
    players = [
        {
            "name": names.get(result.source, result.label),
            "sourcePlayerId": player_id(names.get(result.source, shared.id + result.source)),
            "winner": shared.is_decided and result.rank == 1,
            "startPlayer": False,
            "score": result.score and result.score.total,
            "rank": result.rank,
            "role": "",
        }
        for result in scored
    ]
    play = {
        "sourceName": "steamrollers",
        "sourcePlayId": shared.id,
        "playDate": _in_utc(shared.played).strftime("%Y-%m-%d %H:%M:%S"),
        "durationMin": 0,
        "location": "",
        "board": str(term(boards[0].name) if boards[0].built_in else boards[0].name) if boards else "",
        "comments": str(shown_name(shared.game.title))
        + ("" if shared.is_decided else f"\n{SeasonMsg.PROVISIONAL}"),
        "game": {
            "name": "SteamRollers",
            "sourceGameId": "steamrollers",
            "bggId": BGG_ID,
            "highestWins": True,
            "noPoints": False,
        },
        "players": players,
    }
    return BG_STATS + quote(json.dumps(play, separators=(",", ":")), safe="")


def _in_utc(local: datetime) -> datetime:
    with suppress(OSError, ValueError, OverflowError):  # a camera's clock may say any year
        return local.astimezone(UTC)
    return local
