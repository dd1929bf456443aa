"""Which Python files go into each part of the site."""

import re
from io import BytesIO
from pathlib import Path

from phone.making.packages import Files, unzipped

ROOT = Path(__file__).parents[2]
STANDARD_LIBRARY = "standard"

_LIBRARIES = {
    "pages": ("blinker", "click", "flask", "itsdangerous", "jinja2", "markupsafe", "segno", "werkzeug"),
    "reader": ("numpy",),
    "printer": ("reportlab",),
    "pdf": ("pypdfium2",),
}
_OUR_FOLDERS = {
    "steamrollers": "steamrollers",
    "templates": "steamrollers/templates",
    "scorer": "steamrollers/scorer",
    "sheets": "steamrollers/sheets",
    "scanner": "steamrollers/scanner",
    "phone": "phone",
    "phone/pages": "steamrollers/web/pages",
}
_PART_BY_SUFFIX = {".onnx": "reader", ".ttf": "printer"}
_OUR_SUFFIXES = (".py", ".html", ".css", ".toml", *_PART_BY_SUFFIX)
_NEVER_USED = re.compile(
    r"""
      \.(dist-info|data)/ | /tests/ | \.(pyi|pxd|h|c|a|pc|ini|typed)$ | -linux-gnu\.so$ | _tests\.cpython
    | ^numpy/(f2py|testing|_pyinstaller|random|polynomial|_core/(include|lib))/
    | ^reportlab/(fonts|graphics|platypus)/ | ^werkzeug/debug/shared/ | ^pypdfium2(_cli|/_cli)/
    | ^phone/(making|pages|static)/ | ^steamrollers/(cli|web/static)/
    | ^(_pyrepl|unittest|xmlrpc|multiprocessing|dbm|sqlite3|xml/(dom|etree))/
    | ^(pdb|bdb|pydoc|doctest|mailbox|pickletools|optparse|configparser)\.py
    | ^(_pyio|_pydatetime|imaplib|smtplib|ftplib|poplib)\.py
    """,
    re.VERBOSE,
)


def is_left_out(path: str) -> bool:
    return bool(_NEVER_USED.search(path))


def python_parts(packages: dict[str, Files]) -> dict[str, Files]:
    parts = {
        part: {path: content for name in names for path, content in packages[name].items()}
        for part, names in _LIBRARIES.items()
    }
    parts[STANDARD_LIBRARY] = unzipped(BytesIO(packages["pyodide"]["python_stdlib.zip"]))
    for folder, place in _OUR_FOLDERS.items():
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in _OUR_SUFFIXES:
                path = f"{place}/{file.relative_to(ROOT / folder).as_posix()}"
                parts[_PART_BY_SUFFIX.get(file.suffix, "pages")][path] = file.read_bytes()
    return {
        part: {path: content for path, content in files.items() if not is_left_out(path)}
        for part, files in parts.items()
    }
