"""The organiser's changes to a tournament's plan. Printed sheets stay good, since they go by name and round."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, count, pairwise
from random import Random

from steamrollers.events.seating import seat_again, table_sizes
from steamrollers.exceptions import ConflictError
from steamrollers.messages import EditMsg
from steamrollers.model.attendance import SITS_OUT, Attendance, Plan
from steamrollers.model.league import League
from steamrollers.scorer.standings import MAX_PLAYERS, name_key

ORDERS = ("new opponents", "standings", "final", "nobody", "as printed")
MIN_TABLE = 2


def with_seat(plan: Plan, round_number: int, name: str, table: int) -> Plan:
    moves = _without(plan.moves.get(round_number, {}), name) | {name: table}
    return replace(plan, moves={**plan.moves, round_number: moves})


def with_player(attendance: Attendance, name: str, first_round: int, max_size: int) -> Plan:
    """A latecomer joins the smallest table of each round, but no final."""
    plan = attendance.plan
    if name_key(name) in _keys(attendance.players_in(first_round)) and attendance.seat_of(first_round, name):
        raise ConflictError(EditMsg.ALREADY_PLAYING(name=name))
    rounds = [n for n in range(first_round, attendance.rounds + 1) if not _is_a_final(attendance, n)]
    for round_number in rounds:
        plan = _with_latecomer(attendance, plan, round_number, name)
    joined = _without(plan.joined, name) | {name: first_round}
    plan = replace(plan, joined=joined, withdrawn=_without(plan.withdrawn, name))
    return _evened(attendance, plan, rounds, max_size)


def without_player(attendance: Attendance, name: str, first_round: int, max_size: int) -> Plan:
    """Their sheets that have come in still count."""
    plan = replace(attendance.plan, withdrawn=_without(attendance.plan.withdrawn, name) | {name: first_round})
    rounds = range(first_round, attendance.rounds + 1)
    for round_number in (number for number in rounds if not attendance.played_at(number, name)):
        plan = with_seat(plan, round_number, name, SITS_OUT)
    return _evened(attendance, plan, [n for n in rounds if not _is_a_final(attendance, n)], max_size)


def with_roster(plan: Plan, names: Sequence[str], max_size: int) -> Plan:
    """For a tournament that has not begun. Newcomers take the seats of those who have gone, if any have."""
    now, wanted = Attendance((), plan), set(_keys(names))
    listed = {name_key(name): name for name in now.players_in(1)}
    gone = [name for key, name in listed.items() if key not in wanted]
    new = [name for name in names if name_key(name) not in listed]
    for old, name in zip(gone, new, strict=False):
        for round_number in range(1, now.rounds + 1):
            plan = with_seat(plan, round_number, name, now.seat_of(round_number, old) or SITS_OUT)
            plan = with_seat(plan, round_number, old, SITS_OUT)
        plan = replace(
            plan, withdrawn=_without(plan.withdrawn, name) | {old: 1}, joined=_without(plan.joined, name)
        )
    for name in new[len(gone) :]:
        plan = with_player(Attendance((), plan), name, 1, max_size)
    for name in gone[len(new) :]:
        plan = without_player(Attendance((), plan), name, 1, max_size)
    return plan


def reseated(league: League, round_number: int, order: str, max_size: int) -> Plan:
    """Seats a whole round that has not begun. In a final only the best play, and with nobody it is dropped."""
    attendance, plan = league.attendance, league.attendance.plan
    if attendance.has_begun(round_number):
        raise ConflictError(EditMsg.ROUND_HAS_BEGUN(round=round_number))
    if order == "as printed" or (
        order == "nobody" and round_number == attendance.rounds > attendance.printed_rounds
    ):
        return _as_printed(attendance, round_number)
    if order == "nobody":
        return _with_seating(plan, round_number, [])
    if round_number > 1 and any(
        not seat.player for at in attendance.tables(1) for seat in attendance.missing(at)
    ):
        raise ConflictError(EditMsg.PLAYERS_UNKNOWN)
    players = [
        name for name in attendance.players_in(round_number) if plan.moved_to(round_number, name) != SITS_OUT
    ]
    if len(players) < MIN_TABLE:
        raise ConflictError(EditMsg.TOO_FEW_PLAYERS)
    if order == "new opponents":
        return _with_new_opponents(attendance, round_number, players, max_size)
    places = {attendance.key_on_roster(row.player): n for n, row in reversed([*enumerate(league.players)])}
    ranked = sorted(players, key=lambda name: places.get(name_key(name), len(places)))
    sizes = [min(max_size, len(ranked))] if order == "final" else table_sizes(len(ranked), max_size)
    return _with_seating(
        plan, round_number, [ranked[start:end] for start, end in pairwise([0, *accumulate(sizes)])]
    )


def _as_printed(attendance: Attendance, round_number: int) -> Plan:
    """Without those who have left, and with those who have come."""
    plan = attendance.plan
    others = {n: tables for n, tables in plan.reseated.items() if n != round_number}
    plan = replace(
        plan, reseated=others, moves={n: moves for n, moves in plan.moves.items() if n != round_number}
    )
    if round_number > attendance.printed_rounds:
        return plan
    present = _keys(attendance.players_in(round_number))
    for name in (*plan.withdrawn, *plan.joined):
        if name_key(name) not in present:
            plan = with_seat(plan, round_number, name, SITS_OUT)
    # Tickets alone may not tell the others' seats.
    newcomers = plan.names.values() if plan.seating else plan.joined
    now = Attendance(attendance.games.values(), plan)
    for name in newcomers:
        if name_key(name) in present and not now.seat_of(round_number, name):
            now = Attendance(now.games.values(), _with_latecomer(now, now.plan, round_number, name))
    return now.plan


def _with_latecomer(attendance: Attendance, plan: Plan, round_number: int, name: str) -> Plan:
    tables = _expected(attendance, round_number)
    if not tables or attendance.seat_of(round_number, name):
        return plan
    smallest = min(tables, key=lambda number: len(tables[number]))
    return with_seat(plan, round_number, name, attendance.played_at(round_number, name) or smallest)


def _is_a_final(attendance: Attendance, round_number: int) -> bool:
    """Whether the organiser has seated it without some of the players."""
    plan, players = attendance.plan, attendance.players_in(round_number)
    return round_number in plan.reseated and any(plan.table_of(round_number, name) is None for name in players)


def _evened(before: Attendance, plan: Plan, rounds: Sequence[int], max_size: int) -> Plan:
    """Moves as few others as it can. The first round may be under way, so there it moves only if it must."""
    for round_number in rounds:
        attendance = Attendance(before.games.values(), plan)
        tables = _expected(attendance, round_number)
        names = [name for table in tables.values() for name in table]
        if attendance.has_begun(round_number) or not all(names) or len(names) < MIN_TABLE:
            continue
        if round_number == rounds[0] and all(MIN_TABLE <= len(t) <= MAX_PLAYERS for t in tables.values()):
            continue
        while len(tables) < len(table_sizes(len(names), max_size)):
            tables[next(number for number in count(1) if number not in tables)] = []
        while True:
            smallest, *_, largest = sorted([*tables, *tables], key=lambda number: len(tables[number]))
            if len(tables) > len(names) // MIN_TABLE:  # it is dissolved
                giver, smallest = smallest, min(tables.keys() - {smallest}, key=lambda n: (len(tables[n]), n))
            elif len(tables[largest]) - len(tables[smallest]) > 1:
                giver = largest
            else:
                break
            tables[smallest].append(tables[giver].pop())
            plan = with_seat(plan, round_number, tables[smallest][-1], smallest)
            tables = {number: table for number, table in tables.items() if table or number != giver}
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
    tables = {}
    for table in attendance.tables(round_number):
        absent = attendance.absent(table)
        tables[table[1]] = [seat.player or "" for seat in attendance.seats(table) if seat not in absent]
    return {number: names for number, names in tables.items() if names}


def _with_seating(plan: Plan, round_number: int, tables: Sequence[Sequence[str]]) -> Plan:
    sitting_out = {name: to for name, to in plan.moves.get(round_number, {}).items() if to == SITS_OUT}
    seating = {**plan.reseated, round_number: tuple(map(tuple, tables))}
    return replace(plan, reseated=seating, moves={**plan.moves, round_number: sitting_out})


def _without(by_name: Mapping[str, int], name: str) -> dict[str, int]:
    return {other: value for other, value in by_name.items() if name_key(other) != name_key(name)}


def _keys(names: Iterable[str]) -> list[str]:
    return list(map(name_key, names))
