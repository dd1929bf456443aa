"""Start the server, and say where it is."""

import errno
import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from waitress.server import create_server

from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.cli.console import show, tell
from steamrollers.options import process_count
from steamrollers.show.terminal_code import terminal_code
from steamrollers.store.catalogue import Store
from steamrollers.store.files import make_folder
from steamrollers.templates.errors import SteamrollersError
from steamrollers.web.addresses import lan_addresses
from steamrollers.web.app import create_app
from steamrollers.web.changes import MAX_UPLOAD_BYTES
from steamrollers.web.guard import LOOPBACK, Guard, lasting_key

THREADS = 16  # five phones can each wait on a photo while their pages stay live


def serve(port: int, lan: bool, folder: Path | None, browser: bool) -> None:
    root = folder or platformdirs.user_data_path("steamrollers", appauthor=False)
    with _listen(port, lan) as listener, WorkerPool(process_count(None)) as executor:
        make_folder(root)
        key = lasting_key(root) if lan else None
        path = f":{listener.getsockname()[1]}/" + (f"{key}/" if key else "")
        here = f"http://{LOOPBACK}{path}"
        for_phones = [f"http://{host}{path}" for host in lan_addresses()] if lan else []
        store = Store(root)
        store.sweep()
        app = Guard(create_app(store, executor, for_phones), key)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(app, sockets=[listener], threads=THREADS, max_request_body_size=MAX_UPLOAD_BYTES)
        _announce(here, for_phones, lan)
        tell(f"Games are kept in {root}. Press Ctrl-C to stop.")
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        threading.Thread(target=store.keep_sweeping, daemon=True).start()
        if browser and _has_a_user():
            threading.Thread(
                target=webbrowser.open, args=[here], daemon=True
            ).start()  # it may wait for the browser
        server.run()


def _listen(port: int, lan: bool) -> socket.socket:
    try:
        return socket.create_server(("" if lan else LOOPBACK, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise SteamrollersError(
            f"Port {port} {cause}. Choose another with --port, or stop what uses it."
        ) from None


def _has_a_user() -> bool:
    """On Linux without a desktop, a text browser would take over the terminal."""
    has_desktop = sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )
    return has_desktop and sys.stdout.isatty()


def _announce(here: str, for_phones: Sequence[str], lan: bool) -> None:
    if not lan:
        show(f"Open {here} on this computer. For phones, start again with --lan.")
        return
    first, *others = *for_phones, here
    if not for_phones:
        tell("Warning: this computer is on no network, so phones cannot reach it.")
    show(f"On a phone on the same network, scan the code or open {first}")
    show(terminal_code(first, sys.stdout.encoding), colour=True)
    for address in others:
        show(f"Also at {address}")
