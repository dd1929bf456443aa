"""Fill in a page's template."""

from pathlib import Path

from flask import url_for

from steamrollers.show.markup import environment
from steamrollers.templates.map_file import BUILT_IN_MAPS

PAGES = Path(__file__).with_name("pages")


def page(name: str, **values: object) -> str:
    html = environment(PAGES).get_template(name).render(url=url_for, MAPS=BUILT_IN_MAPS, **values)
    return html.encode(errors="replace").decode()  # a file name may hold bytes that are not text
