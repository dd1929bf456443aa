"""A year of a family's games and a club's nights, as saved games, and their figures counted apart."""

import json
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np

from simulator.games import finished_sheet
from steamrollers.events.event import Event
from steamrollers.scorer.score import score
from steamrollers.templates.board import Blank
from steamrollers.templates.ticket import ticket_to_data
from tests.helpers import CLASSIC, write_sheet

FAMILY = ["Ann", "Bob", "Zoë", "王小明", "Grandma Ruth"]
CLUB = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus"]
NEW_YEAR = datetime(2026, 1, 1, 19, 30)
DOUBT = {"where": "bonus", "why": "Look again."}


def save_game(root, name, played, **players):
    """Each player is a sheet file's keys, or just a number of deliveries."""
    for player, keys in players.items():
        keys = keys if isinstance(keys, dict) else {"deliveries": keys}
        write_sheet(root / name / f"{player}.json", **{"player": player} | keys)
    write_sheet(root / name / ".steamrollers/game", format=2, played=played)


@cache
def _networks():
    """So few that there are ties of every kind."""
    rng = np.random.default_rng(1)
    sheets = [finished_sheet(Blank(CLASSIC, CLASSIC.tables["medium"][0]), rng) for _ in range(8)]
    return [
        ({key: sheet.to_data()[key] for key in ("tracks", "barriers")}, score(sheet).network)
        for sheet in sheets
    ]


def save_a_year(root, seed, games=40):
    """Gives each game's day, whether it is provisional, and its players' totals, powers and networks."""
    rng, year = Random(seed), []

    def play(folder, when, seats):
        sheets, keys, is_doubted = {}, {}, rng.random() < 0.1
        for n, (name, extra) in enumerate(seats.items()):
            drawn, network = rng.choice(_networks())
            power, cards, total = rng.choice([3, 3, 5]), rng.choice([0, 0, -2, 3]), rng.randrange(28, 36)
            counts = {
                "deliveries": total - network - (power - 3) - cards,
                "bonus": max(cards, 0),
                "penalty": max(-cards, 0),
            }
            doubts = [DOUBT] * (is_doubted and not n)
            sheets[name] = drawn | counts | extra | {"engine": [*range(1, power + 1)], "doubts": doubts}
            keys[name] = total, power, network
        save_game(root, folder, when.isoformat(), **sheets)
        year.append((when.date(), is_doubted, keys))

    for n in range(games):
        when = NEW_YEAR + timedelta(days=n * 360 // games, seconds=n)
        play(f"evening {n}", when, {name: {} for name in rng.sample(FAMILY, rng.randint(2, 5))})
    for night in range(3):
        event, tables = Event.planned(f"Club night {night + 1}", CLUB, 4, 2, seed=night), {}
        for ticket, name in (seat for number in (1, 2) for seat in event.tickets(number)):
            tables.setdefault((ticket.round, ticket.table), {})[name] = {"ticket": ticket_to_data(ticket)}
        for (number, table), seats in tables.items():
            when = NEW_YEAR + timedelta(days=50 + 100 * night, hours=number)
            play(f"club {night}/round {number} table {table}", when, seats)
    return year


def counted_by_hand(year, rank_by="wins"):
    """The `season` of those games, by none of the program's code."""
    rows = {}
    for _, is_provisional, keys in year:
        order = sorted(keys.values(), reverse=True)
        for name, key in keys.items():
            points = [(5, 3, 2, 1, 0)[n] for n, other in enumerate(order) if other == key]
            row = rows.setdefault(
                name, {"player": name, "totals": [], "wins": 0, "place_points": 0, "provisional": False}
            )
            row["totals"].append(key[0])
            row["wins"] += key == order[0]
            row["place_points"] += Fraction(sum(points), len(points))
            row["provisional"] |= is_provisional
    for row in rows.values():
        totals = row.pop("totals")
        row |= {
            "games": len(totals),
            "total": sum(totals),
            "best": max(totals),
            "mean": sum(totals) / len(totals),
        }
    merits = {name: (row[rank_by.replace("-", "_")], row["total"]) for name, row in rows.items()}
    for name, row in rows.items():
        row |= {
            "place": 1 + sum(other > merits[name] for other in merits.values()),
            "place_points": round(float(row["place_points"]), 9),
        }
    return json.loads(
        json.dumps(sorted(rows.values(), key=lambda row: (row["place"], row["player"].casefold())))
    )
