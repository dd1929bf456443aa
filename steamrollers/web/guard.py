"""Who may talk to the server: those with the key, from our own pages."""

import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

from steamrollers.files.atomic import write_file
from steamrollers.files.names import HIDDEN_FOLDER
from steamrollers.messages import WebMsg

LOOPBACK = "127.0.0.1"


def load_or_create_key(root: Path) -> str:
    """Kept with the games, so that phones need not scan again after a restart."""
    path = root / HIDDEN_FOLDER / "key"
    if not (path.is_file() and re.fullmatch(rb"[\w-]{22}", path.read_bytes())):
        write_file(path, secrets.token_urlsafe(16))
        path.chmod(0o600)
    return path.read_text()


class Guard:
    """With a key, the whole site lives under /KEY/."""

    def __init__(self, app: WSGIApplication, key: str | None) -> None:
        self._app, self._key = app, key

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not (
            self._knows_host(environ.get("HTTP_HOST", "")) and _is_own_page(environ) and self._unlock(environ)
        ):
            refusal = Response(f"{WebMsg.FORBIDDEN}\n", 403)
            return refusal(environ, start_response)
        return self._app(environ, start_response)

    def _knows_host(self, host: str) -> bool:
        """Accepts only our own host names, against DNS rebinding."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            own = socket.gethostname().lower()
            if name == "localhost" or (self._key and name in (own, f"{own}.local")):
                return True
            return ipaddress.ip_address(name).is_loopback or bool(self._key)
        except ValueError:
            return False

    def _unlock(self, environ: WSGIEnvironment) -> bool:
        if self._key is None:
            return True
        given, slash, rest = environ.get("PATH_INFO", "")[1:].partition("/")
        environ["SCRIPT_NAME"], environ["PATH_INFO"] = f"/{given}", slash + rest
        return secrets.compare_digest(given.encode(errors="replace"), self._key.encode())


def _is_own_page(environ: WSGIEnvironment) -> bool:
    """Refuses cross-site requests, except for following a link."""
    own = f"http://{environ['HTTP_HOST']}"
    if environ.get("HTTP_ORIGIN", own) != own:
        return False
    follows_link = environ["REQUEST_METHOD"] == "GET" and environ.get("HTTP_SEC_FETCH_MODE") == "navigate"
    return follows_link or environ.get("HTTP_SEC_FETCH_SITE", "none") in ("none", "same-origin")
