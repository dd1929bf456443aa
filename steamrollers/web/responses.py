"""What the routes share: the store, rendered pages and downloads."""

import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path

import segno
from flask import Response, current_app, request, send_file, url_for
from jinja2 import Environment

from steamrollers.exceptions import NotFoundError, OptionError, quoted
from steamrollers.files.names import download_name, short_hash, shown_name
from steamrollers.i18n import Message, Text, bound, current_translations, term
from steamrollers.languages import tag_of, tags, translations_for
from steamrollers.messages import FormatMsg, LocaleMsg, OptionMsg, PhotoMsg, WebMsg
from steamrollers.model.season import player_id
from steamrollers.options import check
from steamrollers.render.spreadsheet import SEPARATORS
from steamrollers.render.templating import environment
from steamrollers.scorer.marks import mark_at
from steamrollers.scorer.standings import name_key
from steamrollers.store.catalogue import Store
from steamrollers.store.custom_maps import CustomMaps
from steamrollers.store.records import table_name
from steamrollers.templates.map_file import BUILT_IN_MAPS
from steamrollers.templates.ticket import TableKey

PAGES = Path(__file__).with_name("pages")
MAX_DIGITS = 20
_PAGE_WORDINGS = {
    PhotoMsg.NO_SHEET.code: WebMsg.NO_SHEET,
    PhotoMsg.IS_A_PAD_FILE.code: WebMsg.IS_A_PAD_FILE,
    PhotoMsg.OUT_OF_MEMORY.code: WebMsg.OUT_OF_MEMORY,
    PhotoMsg.WORKER_CRASHED.code: WebMsg.READER_STOPPED,
    PhotoMsg.WORKER_KILLED.code: WebMsg.READER_STOPPED,
    FormatMsg.BAD_PAD_FORMAT.code: WebMsg.BAD_PAD_FILE,
    FormatMsg.NOT_A_PAD_FILE.code: WebMsg.BAD_PAD_FILE,
    FormatMsg.PAD_DAMAGED.code: WebMsg.BAD_PAD_FILE,
}


@cache
def page_engine() -> Environment:
    engine = environment(PAGES)
    engine.globals.update(
        url=url_for, asset=_asset, map_choices=map_choices, short_hash=short_hash, mark_at=mark_at
    )
    engine.globals.update(table_name=table_name, TableKey=TableKey, language_names=_language_names)
    engine.globals.update(player_id=player_id, name_key=name_key)
    engine.filters.update(on_page=on_page)
    return engine


def _language_names() -> list[tuple[str, Text]]:
    return [(tag, bound(LocaleMsg.LANGUAGE, translations_for(tag))) for tag in tags()]


def _asset(name: str) -> str:
    return url_for("site.asset", run=current_app.config["RUN"], name=name)


def store() -> Store:
    games: Store = current_app.config["STORE"]
    return games


def custom_maps() -> CustomMaps:
    return CustomMaps(store().root)


def map_choices() -> list[tuple[str, Text]]:
    """The maps for a form's menu, as pairs of value and name."""
    custom: list[tuple[str, Text]] = [(own.id, own.draft.name) for own in custom_maps().usable()]
    return [(name, term(name)) for name in BUILT_IN_MAPS] + custom


def page(name: str, /, **values: object) -> str:
    html = page_engine().get_template(name).render(on_phone=current_app.config["ON_PHONE"], **values)
    return html.encode(errors="replace").decode()  # a file name may hold bytes that are not text


def on_page(text: Text) -> Text:
    """Some messages advise a terminal's commands. These have a page's own words."""
    if not isinstance(text, Message):
        return text
    inner = {name: on_page(value) for name, value in text.params.items() if isinstance(value, Message)}
    return _PAGE_WORDINGS.get(text.code, text)(**text.params | inner)


def whole_number(
    asked: Mapping[str, str], field: str, name: Message, default: int, allowed: range | None = None
) -> int:
    """A browser's number field also sends 5 as "5.0" or "5e0"."""
    text = asked.get(field, "").strip() or str(default)
    with suppress(ArithmeticError, ValueError):
        if (number := Decimal(text)).adjusted() < MAX_DIGITS and number == int(number):
            if allowed:
                check(name, int(number), allowed)
            return int(number)
    raise OptionError(OptionMsg.NOT_A_NUMBER(name=name, value=quoted(text)))


def accepts_html() -> bool:
    """A browser that follows a link or sends a form names HTML, among other things. Our scripts do not."""
    return "text/html" in request.accept_mimetypes.values()


def conditional_response(version: object, render: Callable[[], str]) -> Response:
    """Answers 304 without rendering if the version is unchanged, since open pages poll every few seconds."""
    tag = f"{current_app.config['RUN']}-{tag_of(current_translations())}-{version}"
    response = Response(status=304) if tag in request.if_none_match else Response(render())
    response.set_etag(tag)
    return response


def download(text: str, kind: str, title: Text, ending: str) -> Response:
    content = io.BytesIO(text.encode(errors="replace"))
    return send_file(
        content, kind, as_attachment=True, download_name=download_name(str(shown_name(title))) + ending
    )


def requested_separator() -> str:
    check("separator", separator := request.args.get("separator", "comma"), SEPARATORS)
    return separator


def qr_picture(address: str | None) -> Response:
    if not address:
        raise NotFoundError(WebMsg.NO_PHONES)
    picture = io.BytesIO()
    segno.make_qr(address).save(picture, kind="svg", light="#fff", omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")
