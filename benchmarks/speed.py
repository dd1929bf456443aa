"""Speed and memory, as ratios between whole processes in one run. Needs Linux or macOS."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from steamrollers.events.event import Event
from steamrollers.model.season import player_id
from steamrollers.templates.ticket import ticket_to_data

PHOTOS, FEW, MANY, ROUNDS, GAMES = 10, 20, 200, 7, 600
PRODUCT = [str(Path(sys.executable).with_name("steamrollers"))]
SHEET_FILE = Path(__file__).parents[1] / "examples/files/rules-22.json"
# In processes of their own: a child's peak memory starts at its parent's size.
MAKE_PHOTOS = "import sys, simulator.scenes as s; [s.make_photo(p, n) for n, p in enumerate(sys.argv[1:])]"
_MAKE_PAD = "import sys, benchmarks.learnt_pads as p; p.make_pad_and_photos(*sys.argv[1:])"
_IMREAD = (
    "import cv2, sys, time; cv2.imread(sys.argv[1]); start = time.perf_counter();"
    "all(cv2.imread(p) is not None for p in sys.argv[1:]);"
    "print((time.perf_counter() - start) / len(sys.argv[1:]))"
)
FEW_GAMES, MANY_GAMES, PLAYERS = 20, 2000, ("Ann", "Bob", "Cy", "Di")
REQUESTS, PAUSE_S = 150, 0.02  # spread over several sweeps, which slow the requests that they meet
HAND_EDITS = 3
FEW_PLAYERS, MANY_PLAYERS = 50, 500
EVENT_ROUNDS, TABLE_SIZE = 4, 4
ONE_LOST_IN = 50


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # the peak of the largest process, workers included


def cost(command: Sequence[object]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise SystemExit(f"This failed: {command[:3]}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def row(work: str, figure: str, target: str, detail: str = "") -> None:
    print(f"{work:<52}{figure:>10}   {target:<12}{detail}", flush=True)


def ratio(work: str, seconds: float, against: float, target: str) -> None:
    row(work, f"{seconds / against:.2f}×", target, f"{seconds * 1000:.1f} ms against {against * 1000:.1f} ms")


def measure(folder: Path) -> None:
    photos = [folder / f"{n}.jpg" for n in range(PHOTOS)]
    subprocess.run([sys.executable, "-c", MAKE_PHOTOS, *photos], check=True)

    pad_file, played = folder / "box.pad", [folder / f"played {n}.jpg" for n in range(PHOTOS)]
    subprocess.run([sys.executable, "-c", _MAKE_PAD, pad_file, *played], check=True)

    def batch(count: int, *options: object) -> list[object]:
        return [*PRODUCT, "score", *photos * (count // PHOTOS), "--jobs", 2, *options]

    pad = [*PRODUCT, "print", "--difficulty", "hard", "--seed", 1, "-o", folder / "pad.pdf"]
    runs: dict[str, list[Cost]] = {}
    decoding = []
    for photo in photos[:ROUNDS]:  # interleaved, so that a busy moment hits both sides of a ratio
        commands: dict[str, Sequence[object]] = {
            "baseline": [sys.executable, "-c", f"import cv2; cv2.imread({str(photo)!r})"],
            "photo": [*PRODUCT, "score", photo],
            "file": [*PRODUCT, "score", SHEET_FILE],
            "print 4": pad,
            "print 200": [*pad, "--games", 50],
            "ten": batch(PHOTOS),
            "forty": batch(4 * PHOTOS),
            "pad photo": [*PRODUCT, "score", played[photos.index(photo)], "--pad", pad_file],
            "ten with a pad": batch(PHOTOS, "--pad", pad_file),
            "ten of a pad": [*PRODUCT, "score", *played, "--jobs", 2, "--pad", pad_file],
        }
        for name, command in commands.items():
            runs.setdefault(name, []).append(cost(command))
        decoding.append(float(subprocess.check_output([sys.executable, "-c", _IMREAD, *photos])))
    usual = {name: median(run.seconds for run in costs) for name, costs in runs.items()}

    row("Work", "Measured", "Target")
    ratio("score one photo", usual["photo"], usual["baseline"], "≤ 2×")
    further = (usual["forty"] - usual["ten"]) / (3 * PHOTOS)
    ratio("each further photo, on two cores", further, median(decoding), "≤ 1×")
    ratio("one photo of a learnt pad, against one of ours", usual["pad photo"], usual["photo"], "≤ 2×")
    ratio("ten of them, against ten of ours", usual["ten of a pad"], usual["ten"], "≤ 2×")
    ratio("ten of ours with --pad, against without", usual["ten with a pad"], usual["ten"], "≤ 2×")
    ratio("score one sheet file", usual["file"], usual["baseline"], "≤ 1×")
    ratio("print 200 hard sheets, against 4", usual["print 200"], usual["print 4"], "≤ 2×")
    row("size of those 200 sheets", f"{(folder / 'pad.pdf').stat().st_size / 1000:.0f} KB", "< 500 KB")
    peak = max(run.mebibytes for costs in runs.values() for run in costs)
    row("peak memory of any one process", f"{peak:.0f} MiB", "≤ 250 MiB")
    few, many = (cost(batch(count, "--report", folder / "report.html")) for count in (FEW, MANY))
    ratio(f"time for {MANY} photos against {FEW}, with --report", many.seconds, few.seconds, "≤ 10×")
    row("memory for the same", f"{many.mebibytes / few.mebibytes:.2f}×", "1×", f"{many.mebibytes:.0f} MiB")
    few, many = (
        cost([*PRODUCT, "score", _tournament_files(folder / f"heap {players}", SHEET_FILE, players)])
        for players in (FEW_PLAYERS, MANY_PLAYERS)
    )
    ratio(f"tournament of {MANY_PLAYERS} players, against {FEW_PLAYERS}", many.seconds, few.seconds, "≤ 10×")
    seconds = cost([*PRODUCT, "playtest", "--games", GAMES, "--jobs", 2]).seconds
    row("four-player bot games a second, on two cores", f"{GAMES / seconds:.0f}", "≥ 50")

    home = measure_home_page(PRODUCT, SHEET_FILE, folder)
    ratio(f"home page of {MANY_GAMES} games, against {FEW_GAMES}", home.many, home.few, "≤ 10×")
    ratio("a poll that finds no change there, against the same", home.idle_poll, home.few, "≤ 1×")
    ratio(f"a player's page of {MANY_GAMES} games, against {FEW_GAMES}", *home.player, "≤ 10×")
    ratio("the same, just after a game has changed", *home.player_after_a_change, "≤ 10×")
    ratio("the page of all players, likewise", *home.everyone, "≤ 10×")
    row("until it serves a file that was edited by hand", f"{home.hand_edit:.1f} s", "≤ 3 s")


class HomePage(NamedTuple):
    """In seconds."""

    few: float
    many: float
    idle_poll: float  # with many
    hand_edit: float  # until the server shows it, at worst
    player: tuple[float, float]  # with many, and with few
    player_after_a_change: tuple[float, float]
    everyone: tuple[float, float]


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
        own = f"/players/{player_id(PLAYERS[0])}"
        others = [_means((many, few), *pair) for pair in ((own, False), (own, True), ("/players", False))]
        edited = folder / str(MANY_GAMES) / "game 0" / "Ann.json"
        delays = [_until_shown(many, edited, f"Edited {n}") for n in range(HAND_EDITS)]
    few_s, many_s, poll_s = map(mean, zip(*rounds, strict=True))
    return HomePage(few_s, many_s, poll_s, max(delays), *others)


def _means(servers: Sequence[HTTPConnection], path: str, after_a_change: bool) -> tuple[float, float]:
    """A change makes the server work all the players' figures out again."""

    def timed(server: HTTPConnection, number: int) -> float:
        if after_a_change:
            game = re.findall(rb'href="(/games/\w+)"', _get(server)[2])[0].decode()
            edit = json.dumps([{"op": "title", "name": f"Game {number}"}])
            server.request("POST", f"{game}/edits", edit, {"Content-Type": "application/json"})
            server.getresponse().read()
        time.sleep(PAUSE_S)
        return _get(server, path=path)[0]

    rounds = [[timed(server, number) for server in servers] for number in range(REQUESTS)]
    many, few = map(mean, zip(*rounds, strict=True))
    return many, few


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


def _get(server: HTTPConnection, tag: str = "", path: str = "/") -> tuple[float, str, bytes]:
    start = time.perf_counter()
    server.request("GET", path, headers={"If-None-Match": tag} if tag else {})
    reply = server.getresponse()
    content = reply.read()
    if reply.status != (304 if tag else 200):
        raise SystemExit(f"The page {path} answered {reply.status}.")
    return time.perf_counter() - start, reply.headers["ETag"], content


def _until_shown(server: HTTPConnection, file: Path, player: str) -> float:
    start = time.perf_counter()
    file.write_text(f'{{"player": "{player}"}}')
    while player.encode() not in _get(server, path="/?q=edited")[2]:
        time.sleep(PAUSE_S)
    return time.perf_counter() - start


def _tournament_files(folder: Path, sheet_file: Path, players: int) -> Path:
    marks = json.loads(sheet_file.read_text("utf-8"))
    event = Event.planned("Cup", [f"Player {n}" for n in range(players)], TABLE_SIZE, EVENT_ROUNDS, seed=1)
    tickets = (entry for number in range(1, EVENT_ROUNDS + 1) for entry in event.tickets(number))
    folder.mkdir()
    for n, (ticket, player) in enumerate(tickets):
        if n % ONE_LOST_IN:
            own = {"player": player, "ticket": ticket_to_data(ticket), "deliveries": n % 23}
            (folder / f"{n}.json").write_text(json.dumps(marks | own))
    return folder


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        measure(Path(name))
