"""The pages of the players: the standings over any span of days, and each player's own record."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from steamrollers.exceptions import NotFoundError, OptionError, quoted
from steamrollers.messages import SeasonMsg, WebMsg
from steamrollers.model.season import Outing, Season, player_id
from steamrollers.options import check
from steamrollers.render.charts import score_chart, stacked_bars
from steamrollers.render.spreadsheet import players_csv_text
from steamrollers.scorer.edits import as_name
from steamrollers.scorer.standings import RANK_BY, name_key, similar_names
from steamrollers.store.players import merge_player, player_key, saved_season, unmerge_player
from steamrollers.store.saved_game import Entry, SavedGame
from steamrollers.web.responses import conditional_response, download, page, requested_separator, store

MAX_COMPARED = 5  # the best placed players, in the charts and head to head
MAX_LISTED = 8  # games, opponents or look-alike names
RECENT = timedelta(days=29)  # thirty days, with today

players = Blueprint("players", __name__)


class Span(NamedTuple):
    first: date | None = None
    last: date | None = None

    @property
    def query(self) -> dict[str, str]:
        return {name: day.isoformat() for name, day in zip(("from", "to"), self, strict=True) if day}


def _requested_span() -> Span:
    first, last = (_day(request.args.get(name, "").strip()) for name in ("from", "to"))
    return Span(*sorted((first, last))) if first and last else Span(first, last)


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError as error:
        raise OptionError(SeasonMsg.BAD_SPAN(value=quoted(text))) from error


def _requested_ranking() -> str:
    check("rank_by", rank_by := request.args.get("rank_by", RANK_BY[0]), RANK_BY)
    return rank_by


def _season_page(name: str, values: Callable[[Season, Season], dict[str, object]]) -> Response:
    """`values` is given all the games, and those of the span."""
    saved, span, today = saved_season(store()), _requested_span(), date.today()

    def render() -> str:
        years = sorted({game.played.year for game in saved.season.games})[-2:]
        spans = {year: Span(date(year, 1, 1), date(year, 12, 31)) for year in reversed(years)}
        shared = {"span": span, "years": spans, "recently": Span(today - RECENT), "all_time": Span()}
        charts = {"score_chart": score_chart, "stacked_bars": stacked_bars, "MAX_LISTED": MAX_LISTED}
        return page(name, **shared, **charts, **values(saved.season, saved.season.between(*span)))

    return conditional_response(f"{saved.version}-{today}", render)


@players.get("/players")
def everyone() -> Response:
    rank_by = _requested_ranking()

    def values(whole: Season, season: Season) -> dict[str, object]:
        rows = season.standings(rank_by)
        drawn = filter(None, (career.best_network for career in season.careers.values()))
        best = max(drawn, key=lambda o: (o.play.score.network, o.play.score.total, -o.number), default=None)
        names = similar_names(row.player for row in whole.standings())
        return {
            "season": season,
            "rank_by": rank_by,
            "rows": rows,
            "leaders": [season.careers[name_key(row.player)] for row in rows[:MAX_COMPARED]],
            "provisional": [game for game in season.games if any(play.provisional for play in game.plays)],
            "network": _network(best),
            "alike": [pair for pair in names if not whole.meeting(*map(name_key, pair))][:MAX_LISTED],
        }

    return _season_page("players.html", values)


@players.get("/players/standings.csv")
def spreadsheet() -> Response:
    span = _requested_span()
    rows = saved_season(store()).season.between(*span).standings(_requested_ranking())
    title = f"{SeasonMsg.TITLE} {span.first or ''}–{span.last or ''}" if any(span) else SeasonMsg.TITLE
    return download(players_csv_text(rows, requested_separator()), "text/csv", title, ".csv")


@players.get("/players/<wanted_id>")
def player(wanted_id: str) -> Response:
    def values(whole: Season, season: Season) -> dict[str, object]:
        key = player_key(whole, wanted_id)
        career, ever = season.careers.get(key), whole.careers[key]
        strangers = (other for other, own in whole.careers.items() if own.occasions.isdisjoint(ever.occasions))
        return {
            "name": ever.name,
            "career": career,
            "network": _network(career.best_network if career else None),
            "spellings": whole.aliases.spellings_of(key),
            "others": [whole.careers[other].name for other in sorted(strangers)],
        }

    return _season_page("player.html", values)


class Network(NamedTuple):
    outing: Outing
    stored: SavedGame
    entry: Entry


def _network(outing: Outing | None) -> Network | None:
    """None if its sheet has gone since the last scan."""
    if not outing:
        return None
    try:
        stored = store().game(outing.game.id)
    except NotFoundError:
        return None
    own = (entry for entry in stored.entries if entry.saved.name == outing.play.source and entry.result.sheet)
    return next((Network(outing, stored, entry) for entry in own), None)


@players.post("/players/merge")
def merge() -> ResponseReturnValue:
    if not (typed := as_name(request.form["into"])):
        raise OptionError(WebMsg.NEEDS_NAME)
    name = merge_player(store(), request.form["spelling"], typed)
    return redirect(url_for(".player", wanted_id=player_id(name), _anchor="spellings"), 303)


@players.post("/players/unmerge")
def unmerge() -> ResponseReturnValue:
    unmerge_player(store(), request.form["spelling"])
    return redirect(url_for(".everyone"), 303)
