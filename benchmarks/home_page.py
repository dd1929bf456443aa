"""The web page's speed with few games and with many, from two real servers in one run."""

import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean
from typing import NamedTuple

FEW_GAMES, MANY_GAMES, PLAYERS = 20, 2000, ("Ann", "Bob", "Cy", "Di")
REQUESTS, PAUSE_S = 150, 0.02  # spread over several sweeps, which slow the requests that they meet
HAND_EDITS = 3


class HomePage(NamedTuple):
    """In seconds."""

    few: float
    many: float
    idle_poll: float  # with many
    hand_edit: float  # until the server shows it, at worst


def measure_home_page(product: Sequence[str], sheet_file: Path, folder: Path) -> HomePage:
    with ExitStack() as servers:
        few, many = (
            servers.enter_context(_server(product, _games(folder / str(count), count, sheet_file)))
            for count in (FEW_GAMES, MANY_GAMES)
        )
        tag = _get(many)[1]
        rounds = []
        for _ in range(REQUESTS):
            rounds.append((_get(few)[0], _get(many)[0], _get(many, tag)[0]))
            time.sleep(PAUSE_S)
        edited = folder / str(MANY_GAMES) / "game 0" / "Ann.json"
        delays = [_until_shown(many, edited, f"Edited {n}") for n in range(HAND_EDITS)]
    few_s, many_s, poll_s = map(mean, zip(*rounds, strict=True))
    return HomePage(few_s, many_s, poll_s, max(delays))


def _games(root: Path, count: int, sheet_file: Path) -> Path:
    sheet = sheet_file.read_text()
    for number in range(count):
        (game := root / f"game {number}").mkdir(parents=True)
        for player in PLAYERS:
            (game / f"{player}.json").write_text(sheet.replace("{", f'{{"player": "{player}",', 1))
    return root


@contextmanager
def _server(product: Sequence[str], root: Path) -> Iterator[HTTPConnection]:
    command = [*product, "serve", "--port", "0", "--save", str(root)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            (port,) = re.findall(r":(\d+)/", process.stdout.readline())
            yield HTTPConnection("127.0.0.1", int(port))
        finally:
            process.terminate()


def _get(server: HTTPConnection, tag: str = "") -> tuple[float, str, bytes]:
    start = time.perf_counter()
    server.request("GET", "/", headers={"If-None-Match": tag} if tag else {})
    reply = server.getresponse()
    content = reply.read()
    if reply.status != (304 if tag else 200):
        raise SystemExit(f"The home page answered {reply.status}.")
    return time.perf_counter() - start, reply.headers["ETag"], content


def _until_shown(server: HTTPConnection, file: Path, player: str) -> float:
    start = time.perf_counter()
    file.write_text(f'{{"player": "{player}"}}')
    while player.encode() not in _get(server)[2]:
        time.sleep(PAUSE_S)
    return time.perf_counter() - start
