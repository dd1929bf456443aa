"""`serve`: start the web server, and say where it is, with a QR code for phones."""

import errno
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import platformdirs
import segno
from waitress.server import create_server

from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.cli.console import echo, echo_error
from steamrollers.exceptions import SteamrollersError
from steamrollers.files.atomic import make_folder
from steamrollers.messages import CliMsg
from steamrollers.options import process_count
from steamrollers.store.catalogue import Store
from steamrollers.web.app import create_app
from steamrollers.web.changes import MAX_UPLOAD_BYTES
from steamrollers.web.guard import LOOPBACK, Guard, load_or_create_key
from steamrollers.web.lan_addresses import lan_addresses

THREADS = 16  # five phones can each wait on a photo while their pages stay live
QUIET_MODULES = 2
# The colours are set, since a code in the terminal's own would be inverted in half of all terminals.
BLACK_ON_WHITE, BLACK_GROUND, WHITE_GROUND, RESET = "\x1b[30;107m", "\x1b[40m", "\x1b[107m", "\x1b[0m"
_HALVES = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def serve(port: int, lan: bool, folder: Path | None, browser: bool) -> None:
    root = folder or platformdirs.user_data_path("steamrollers", appauthor=False)
    with _listen(port, lan) as listener, WorkerPool(process_count(None)) as executor:
        make_folder(root)
        key = load_or_create_key(root) if lan else None
        path = f":{listener.getsockname()[1]}/" + (f"{key}/" if key else "")
        here = f"http://{LOOPBACK}{path}"
        for_phones = [f"http://{host}{path}" for host in lan_addresses()] if lan else []
        store = Store(root)
        store.rescan()
        app = Guard(create_app(store, executor, for_phones), key)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(app, sockets=[listener], threads=THREADS, max_request_body_size=MAX_UPLOAD_BYTES)
        _announce(here, for_phones, lan)
        echo_error(CliMsg.GAMES_FOLDER(path=root))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        threading.Thread(target=store.rescan_forever, daemon=True).start()
        if browser and _can_open_browser():
            threading.Thread(target=webbrowser.open, args=[here], daemon=True).start()  # `open` may block
        server.run()


def _listen(port: int, lan: bool) -> socket.socket:
    try:
        return socket.create_server(("" if lan else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SteamrollersError(CliMsg.PORT_IN_USE(port=port)) from None
        raise SteamrollersError(CliMsg.PORT_UNUSABLE(port=port, detail=error.strerror)) from None


def _can_open_browser() -> bool:
    """False on Linux without a desktop, where a text browser would take over the terminal."""
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return (sys.platform in ("win32", "darwin") or has_display) and sys.stdout.isatty()


def _announce(here: str, for_phones: Sequence[str], lan: bool) -> None:
    if not lan:
        echo(CliMsg.OPEN_HERE(address=here))
        return
    first, *others = *for_phones, here
    if not for_phones:
        echo_error(CliMsg.NO_NETWORK)
    echo(CliMsg.OPEN_ON_PHONE(address=first))
    echo(terminal_code(first, sys.stdout.encoding), colour=True)
    for address in others:
        echo(CliMsg.ALSO_AT(address=address))


def terminal_code(text: str, encoding: str) -> str:
    rows = [list(row) for row in segno.make_qr(text).matrix_iter(border=QUIET_MODULES)]
    try:
        "".join(_HALVES.values()).encode(encoding)
    except UnicodeEncodeError:
        lines = ("".join((BLACK_GROUND if dark else WHITE_GROUND) + "  " for dark in row) for row in rows)
    else:
        pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
        lines = ("".join(_HALVES[halves] for halves in zip(*pair, strict=True)) for pair in pairs)
    return "\n".join(BLACK_ON_WHITE + line + RESET for line in lines)
