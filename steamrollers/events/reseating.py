"""The organiser's changes to a tournament's plan. Printed sheets stay good, since they go by name and round."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from steamrollers.events.seating import seat_again, table_sizes
from steamrollers.exceptions import ConflictError
from steamrollers.messages import EditMsg
from steamrollers.model.attendance import SITS_OUT, Attendance, Plan
from steamrollers.model.league import League
from steamrollers.scorer.standings import MAX_PLAYERS, name_key

ORDERS = ("new opponents", "standings", "final", "nobody")
MIN_TABLE = 2


def with_seat(plan: Plan, round_number: int, name: str, table: int) -> Plan:
    others = {n: to for n, to in plan.moves.get(round_number, {}).items() if name_key(n) != name_key(name)}
    return replace(plan, moves={**plan.moves, round_number: others | {name: table}})


def with_player(attendance: Attendance, name: str, first_round: int, max_size: int) -> Plan:
    """A latecomer joins the smallest table of each round, or the one that holds their sheet."""
    plan = _with_withdrawn(attendance.plan, name, False)
    for round_number in range(first_round, attendance.rounds + 1):
        tables = _expected(attendance, round_number)
        if tables and not any(name_key(name) in _keys(names) for names in tables.values()):
            played_at = attendance.played_at(round_number, name)
            plan = with_seat(plan, round_number, name, played_at or min(tables, key=lambda n: len(tables[n])))
    return _evened(attendance, plan, first_round, max_size)


def without_player(attendance: Attendance, name: str, first_round: int, max_size: int) -> Plan:
    """Their sheets that have come in still count."""
    plan = _with_withdrawn(attendance.plan, name, True)
    for round_number in range(first_round, attendance.rounds + 1):
        plan = with_seat(plan, round_number, name, SITS_OUT)
    return _evened(attendance, plan, first_round, max_size)


def reseated(league: League, round_number: int, order: str, max_size: int) -> Plan:
    """Seats a whole round that has not begun. In a final only the best play, and with nobody it is dropped."""
    attendance = league.attendance
    if attendance.has_begun(round_number):
        raise ConflictError(EditMsg.ROUND_HAS_BEGUN(round=round_number))
    if order == "nobody":
        return _with_seating(attendance.plan, round_number, [])
    earlier = (table for number in range(1, round_number) for table in attendance.tables(number))
    if any(not seat.player for table in earlier if table[0] == 1 for seat in attendance.missing(table)):
        raise ConflictError(EditMsg.PLAYERS_UNKNOWN)
    if len(players := attendance.players) < MIN_TABLE:
        raise ConflictError(EditMsg.TOO_FEW_PLAYERS)
    if order == "new opponents":
        return _with_new_opponents(attendance, round_number, players, max_size)
    places = {name_key(row.player): n for n, row in enumerate(league.players)}
    ranked = sorted(players, key=lambda name: places.get(name_key(name), len(places)))
    sizes = [min(max_size, len(ranked))] if order == "final" else table_sizes(len(ranked), max_size)
    tables = [ranked[start:end] for start, end in pairwise([0, *accumulate(sizes)])]
    return _with_seating(attendance.plan, round_number, tables)


def _evened(before: Attendance, plan: Plan, first_round: int, max_size: int) -> Plan:
    """Moves as few others as it can. The first round may be under way, so there it moves only if it must."""
    for round_number in range(first_round, before.rounds + 1):
        attendance = Attendance(before.games.values(), plan)
        tables = _expected(attendance, round_number)
        names = [name for table in tables.values() for name in table]
        if attendance.has_begun(round_number) or not all(names) or len(names) < MIN_TABLE:
            continue
        if round_number == first_round and all(MIN_TABLE <= len(t) <= MAX_PLAYERS for t in tables.values()):
            continue
        if not len(table_sizes(len(names), max_size)) <= len(tables) <= len(names) // MIN_TABLE:
            plan = _with_new_opponents(attendance, round_number, names, max_size)
            continue
        while True:
            smallest, *_, largest = sorted([*tables, *tables], key=lambda n: len(tables[n]))
            if len(tables[largest]) - len(tables[smallest]) <= 1:
                break
            tables[smallest].append(tables[largest].pop())
            plan = with_seat(plan, round_number, tables[smallest][-1], smallest)
    return plan


def _with_new_opponents(attendance: Attendance, round_number: int, names: Sequence[str], max_size: int) -> Plan:
    numbers = {name_key(name): n for n, name in enumerate(names)}
    others = (n for n in range(1, attendance.rounds + 1) if n != round_number)
    met = [
        [numbers[key] for key in _keys(table) if key in numbers]
        for other in others
        for table in _expected(attendance, other).values()
    ]
    tables = seat_again(len(names), max_size, met, Random(round_number))
    return _with_seating(attendance.plan, round_number, [[names[n] for n in table] for table in tables])


def _expected(attendance: Attendance, round_number: int) -> dict[int, list[str]]:
    """The names at each table where anyone sits; empty where one is not known."""
    tables = {
        table[1]: [
            seat.player or "" for seat in attendance.seats(table) if seat not in attendance.absent(table)
        ]
        for table in attendance.tables(round_number)
    }
    return {number: names for number, names in tables.items() if names}


def _with_seating(plan: Plan, round_number: int, tables: Sequence[Sequence[str]]) -> Plan:
    seating = {at: names for at, names in plan.seating.items() if at[0] != round_number}
    seating |= {(round_number, number): tuple(names) for number, names in enumerate(tables, 1)}
    moves = {number: moved for number, moved in plan.moves.items() if number != round_number}
    return replace(plan, seating=seating, reseated=plan.reseated | {round_number}, moves=moves)


def _with_withdrawn(plan: Plan, name: str, is_withdrawn: bool) -> Plan:
    others = (other for other in plan.withdrawn if name_key(other) != name_key(name))
    return replace(plan, withdrawn=(*others, *[name] * is_withdrawn))


def _keys(names: Iterable[str]) -> list[str]:
    return list(map(name_key, names))
