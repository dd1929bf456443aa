"""What is said about a tournament's missing sheets, and about its players' names."""

from collections.abc import Sequence

from steamrollers.scorer.attendance import Seat

MOST_LISTED = 12


def listed(items: Sequence[object]) -> str:
    words = [str(item) for item in items[:MOST_LISTED]]
    if len(items) > MOST_LISTED:
        words.append(f"{len(items) - MOST_LISTED} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def missing_sheet(seat: Seat) -> str:
    if seat.player:
        return f"{seat.player}'s sheet is missing (seat {seat.number})."
    return f"The sheet of seat {seat.number} is missing. The page of seating says whose it is."


def unused_sheet(label: str) -> str:
    return f"{label}'s sheet is unused, so {label} counts as absent. If it was played later, add that photo."


def seat_twice(label: str) -> str:
    return f"Several sheets have {label}'s ticket, and the best is in the standings. Keep only the right one."


def nameless_spare(label: str) -> str:
    return f"{label} has no ticket. Type the name of its player."


def renamed(names: Sequence[str]) -> str:
    return f"{listed(names)} have one player's tickets, and count as several. If they are one, use one name."


def one_ticket_two_papers(counted: str, other: str) -> str:
    return (
        f"{counted} and {other} are different sheets with one ticket. Only the first counts. "
        "Remove the one that was not played in this game."
    )


def gaps_in_round(round_number: int, tables: Sequence[int], players: Sequence[str]) -> str:
    """`tables` are those that no sheet has come from."""
    who = f"{listed(players)} {'have' if players[1:] else 'has'} no sheet." if players else ""
    if not tables:
        return f"In round {round_number}, {who}"
    where = f"table{'s' * (len(tables) > 1)} {listed(tables)}"
    return f"In round {round_number}, all the sheets of {where} are missing. {who}".strip()


def rounds_to_come(rounds: Sequence[int]) -> str:
    return f"Round{'s' * (len(rounds) > 1)} {listed(rounds)} {'have' if rounds[1:] else 'has'} no sheets yet."


def like_names(one: str, other: str) -> str:
    return f"{one} and {other} differ by a letter, and count as two players. If they are one, correct the name."
