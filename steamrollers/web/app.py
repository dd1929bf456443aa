"""The application. Pages are made here, so the score always comes from the one scorer."""

import mimetypes
import secrets
from collections.abc import Sequence

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from steamrollers.batch.executor import Executor
from steamrollers.scorer.edits import ChangedSinceError
from steamrollers.store.catalogue import Store
from steamrollers.store.contents import GoneError
from steamrollers.store.files import DiskError
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.text_file import MAX_TEXT_BYTES
from steamrollers.web.changes import changes
from steamrollers.web.event_pages import events
from steamrollers.web.game_pages import site
from steamrollers.web.map_pages import maps
from steamrollers.web.pad_pages import pad
from steamrollers.web.rendering import page, wants_a_page

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATUSES: dict[type, int] = {GoneError: 404, ChangedSinceError: 409, DiskError: 500}

# Windows takes these from its registry, where `.js` may be plain text, which a browser will not run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(store: Store, executor: Executor, addresses: Sequence[str] = ()) -> Flask:
    """`addresses` are those at which phones can reach it, the likeliest first."""
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_TEXT_BYTES,
        STORE=store,
        EXECUTOR=executor,
        ADDRESSES=addresses,
        RUN=secrets.token_hex(4),
        # The phone app sets these two. It runs all this in the browser, with no computer.
        ON_PHONE=False,
        SITE=None,  # the address to print on pads
    )
    for routes in (site, changes, pad, events, maps):
        app.register_blueprint(routes)
    for kind in (SteamrollersError, HTTPException, OSError):
        app.register_error_handler(kind, _explain)
    app.after_request(_finish)
    return app


def _finish(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    if request.method == "GET" and response.status_code == 200 and not response.direct_passthrough:
        response.add_etag()
        response.make_conditional(request)
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    message, status = str(error), _STATUSES.get(type(error), 400)
    if isinstance(error, NotFound) and not request.endpoint:
        message, status = "There is no such page.", 404
    elif isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 400
    elif isinstance(error, OSError):
        message, status = f"The computer could not use its disk ({error.strerror}). Free some space.", 500
    if wants_a_page():
        return page("problem.html", message=message, status=status), status
    return {"error": message} | ({"retry": True} if isinstance(error, DiskError | OSError) else {}), status
