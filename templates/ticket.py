"""A tournament's ticket: whose sheet this is, and where it is played."""

from dataclasses import dataclass

# The most that a printed code holds. Longer names are cut between characters.
EVENT_BYTES, PLAYER_BYTES = 48, 96
ID_CHARACTERS = 4  # digits and small letters
MOST_ROUNDS, MOST_TABLES, MOST_SEATS = 99, 999, 9


@dataclass(frozen=True)
class Ticket:
    event: str
    id: str  # tells two events of one name apart
    round: int
    table: int
    seat: int
    player: str
