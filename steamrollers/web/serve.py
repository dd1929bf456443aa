"""Start the server, and say where it is."""

import errno
import ipaddress
import logging
import signal
import socket
import sys
from pathlib import Path

import click
import ifaddr
import platformdirs
import segno
from waitress.server import create_server

from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.options import process_count
from steamrollers.show.plain_text import safe
from steamrollers.store.files import cannot_write
from steamrollers.store.saved_game import Store
from steamrollers.templates.errors import SteamrollersError
from steamrollers.web.app import MAX_UPLOAD_BYTES, create_app
from steamrollers.web.guard import Guard, lasting_key

LOOPBACK = "127.0.0.1"
THREADS = 16  # five phones can each wait on a photo while their pages stay live
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "virtualbox", "hyper-v", "tun", "utun")


def serve(port: int, lan: bool, folder: Path | None) -> None:
    root = folder or platformdirs.user_data_path("steamrollers", appauthor=False)
    with _listen(port, lan) as listener, WorkerPool(process_count(None)) as executor:
        try:
            root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(root, error) from None
        key = lasting_key(root) if lan else None
        app = Guard(create_app(Store(root), executor), key)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(app, sockets=[listener], threads=THREADS, max_request_body_size=MAX_UPLOAD_BYTES)
        _announce(listener.getsockname()[1], key)
        click.echo(f"Games are kept in {safe(str(root))}. Press Ctrl-C to stop.", err=True)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        server.run()


def _listen(port: int, lan: bool) -> socket.socket:
    try:
        return socket.create_server(("" if lan else LOOPBACK, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise SteamrollersError(
            f"Port {port} {cause}. Choose another with --port, or stop what uses it."
        ) from None


def lan_addresses() -> list[str]:
    """This computer's addresses, with the likeliest home network first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    parsed = (ipaddress.ip_address(address) for _, _, address in sorted(found))
    return [str(address) for address in parsed if not (address.is_loopback or address.is_link_local)]


def _announce(port: int, key: str | None) -> None:
    if key is None:
        click.echo(f"Open http://{LOOPBACK}:{port}/ on this computer. For phones, start again with --lan.")
        return
    first, *others = (f"http://{host}:{port}/{key}/" for host in (*lan_addresses(), LOOPBACK))
    if not others:
        click.echo("Warning: this computer is on no network, so phones cannot reach it.", err=True)
    click.echo(f"On a phone on the same network, scan the code or open {first}")
    try:
        "▀▄█".encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        segno.make_qr(first).terminal(border=2)
    else:
        segno.make_qr(first).terminal(compact=True, border=2)
    for address in others:
        click.echo(f"Also at {address}")
    sys.stdout.flush()
