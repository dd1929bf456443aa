"""The application. Pages are made here, so the score always comes from the one scorer."""

import gzip
import mimetypes
import secrets
from collections.abc import Sequence

from flask import Flask, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from steamrollers.batch.executor import Executor
from steamrollers.exceptions import ConflictError, NotFoundError, SteamrollersError
from steamrollers.files.atomic import DiskError
from steamrollers.i18n import Text
from steamrollers.messages import WebMsg
from steamrollers.store.catalogue import Store
from steamrollers.templates.text_file import MAX_TEXT_BYTES
from steamrollers.web.changes import changes
from steamrollers.web.event_form import event_form
from steamrollers.web.event_pages import events
from steamrollers.web.game_pages import site
from steamrollers.web.language import in_each_phones_language, language
from steamrollers.web.map_pages import maps
from steamrollers.web.pad_pages import pad
from steamrollers.web.player_pages import players
from steamrollers.web.responses import accepts_html, on_page, page

GZIP_LEVEL = 4  # higher ones take longer than they save
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",  # a link to another site must cause no request until it is tapped
}
_STATUSES: dict[type, int] = {NotFoundError: 404, ConflictError: 409, DiskError: 500}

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
    for routes in (site, language, changes, pad, event_form, events, maps, players):
        app.register_blueprint(routes)
    for kind in (SteamrollersError, HTTPException, OSError):
        app.register_error_handler(kind, _error_response)
    app.after_request(_add_headers)
    app.wsgi_app = in_each_phones_language(app.wsgi_app)  # type: ignore[method-assign]
    return app


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-cache")
    if request.method == "GET" and response.status_code == 200 and not response.direct_passthrough:
        response.add_etag()
        response.make_conditional(request)
        if response.mimetype == "text/html" and request.accept_encodings["gzip"]:  # a sixth of the size
            response.set_data(gzip.compress(response.get_data(), GZIP_LEVEL))
            response.headers.update({"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
    return response


def _error_response(error: Exception) -> ResponseReturnValue:
    message: Text
    message, status = str(error), _STATUSES.get(type(error), 400)
    if isinstance(error, SteamrollersError):
        message = on_page(error.message)
    elif isinstance(error, NotFound) and not request.endpoint:
        message, status = WebMsg.NO_SUCH_PAGE, 404
    elif isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 400
    elif isinstance(error, OSError):
        message, status = WebMsg.DISK_ERROR(detail=error.strerror), 500
    if accepts_html():
        event_id = status != 404 and (request.view_args or {}).get("event_id")
        return page("problem.html", message=message, status=status, event_id=event_id), status
    return {"error": str(message)} | ({"retry": True} if isinstance(error, DiskError | OSError) else {}), status
