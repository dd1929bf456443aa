"""Fill in a page's template."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from flask import Response, current_app, request, url_for
from jinja2 import Environment

from steamrollers.scorer.marks import mark_at
from steamrollers.show.markup import environment
from steamrollers.store.catalogue import Store
from steamrollers.store.names import token
from steamrollers.store.own_maps import OwnMaps
from steamrollers.templates.map_file import BUILT_IN_MAPS

PAGES = Path(__file__).with_name("pages")


@cache
def _engine() -> Environment:
    engine = environment(PAGES)
    engine.globals.update(url=url_for, asset=_asset, map_choices=map_choices, token=token, mark_at=mark_at)
    return engine


def _asset(name: str) -> str:
    return url_for("site.asset", run=current_app.config["RUN"], name=name)


def store() -> Store:
    games: Store = current_app.config["STORE"]
    return games


def own_maps() -> OwnMaps:
    return OwnMaps(store().root)


def map_choices() -> list[tuple[str, str]]:
    """Each with the value that a form sends, and its name."""
    return [(name, name) for name in BUILT_IN_MAPS] + [(own.id, own.draft.name) for own in own_maps().usable()]


def page(name: str, **values: object) -> str:
    html = _engine().get_template(name).render(on_phone=current_app.config["ON_PHONE"], **values)
    return html.encode(errors="replace").decode()  # a file name may hold bytes that are not text


def wants_a_page() -> bool:
    """A browser that follows a link or sends a form names HTML, among other things. Our scripts do not."""
    return "text/html" in request.accept_mimetypes.values()


def unless_unchanged(version: object, render: Callable[[], str]) -> Response:
    """Open pages ask again every few seconds, so one that has not changed is not made again."""
    tag = f"{current_app.config['RUN']}-{version}"
    response = Response(status=304) if tag in request.if_none_match else Response(render())
    response.set_etag(tag)
    return response
