"""A heap of a tournament's sheet files, to time placing the players apart from reading photos."""

import json
from pathlib import Path

from steamrollers.events.event import Event
from steamrollers.scorer.ticket_data import ticket_to_data

FEW_PLAYERS, MANY_PLAYERS = 50, 500
ROUNDS, TABLE_SIZE = 4, 4
ONE_LOST_IN = 50


def make_heap(folder: Path, sheet_file: Path, players: int) -> Path:
    marks = json.loads(sheet_file.read_text("utf-8"))
    event = Event.planned("Cup", [f"Player {n}" for n in range(players)], TABLE_SIZE, ROUNDS, seed=1)
    tickets = (entry for number in range(1, ROUNDS + 1) for entry in event.tickets(number))
    folder.mkdir()
    for n, (ticket, player) in enumerate(tickets):
        if n % ONE_LOST_IN:
            own = {"player": player, "ticket": ticket_to_data(ticket), "deliveries": n % 23}
            (folder / f"{n}.json").write_text(json.dumps(marks | own))
    return folder
