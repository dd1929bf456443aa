"""Fill in a page's template."""

from flask import url_for

from steamrollers.markup import environment
from templates.map_file import BUILT_IN_MAPS


def page(name: str, **values: object) -> str:
    html = environment().get_template(name).render(url=url_for, MAPS=BUILT_IN_MAPS, **values)
    return html.encode(errors="replace").decode()  # a file name may hold bytes that are not text
