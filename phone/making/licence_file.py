"""One text with the licence of everything in the site."""

import re
from pathlib import Path

from phone.making.packages import Files, Package
from phone.making.python_parts import ROOT

_IS_A_LICENCE = re.compile(r"(?i)\.dist-info/licenses/|(^|/)licen[cs]e[^/]*$")
_KEPT_HERE = Path(__file__).with_name("licences")  # Pyodide's package carries none
_APACHE = "under the Apache License 2.0, whose text is given for OpenCV.js."
_REMARKS = {
    "@cornerstonejs/codec-libjpeg-turbo-8bit": (
        "By the Cornerstone.js project, under the ISC licence. It includes libjpeg-turbo, so this software is "
        "based in part on the work of the Independent JPEG Group. PDFium's licences give that text."
    ),
    "@tensorflow/tfjs-core": f"Copyright Google LLC, {_APACHE}",
    "@tensorflow/tfjs-backend-wasm": f"Copyright Google LLC, {_APACHE} It includes XNNPACK (BSD licence).",
    "pyodide": "It includes Python. Its source is at github.com/pyodide/pyodide.",
    "zxing-wasm": f"It includes zxing-cpp, {_APACHE}",
}


def licence_text(packages: list[Package], contents: dict[str, Files]) -> str:
    own = [ROOT / "LICENSE", *sorted((ROOT / "sheets/fonts").glob("LICENSE-*"))]
    sections = [_section("steamrollers, and its fonts", "", {path.name: path.read_bytes() for path in own})]
    for package in packages:
        texts = {path: text for path, text in contents[package.name].items() if _IS_A_LICENCE.search(path)}
        if package.name == "pyodide":
            texts = {path.name: path.read_bytes() for path in sorted(_KEPT_HERE.iterdir())}
        if not (texts or package.name in _REMARKS):
            raise SystemExit(f"{package.title} came without a licence. Find it, before the site is published.")
        sections.append(_section(package.title, _REMARKS.get(package.name, ""), texts))
    return "\n\n".join(sections)


def _section(title: str, remark: str, texts: Files) -> str:
    files = (f"--- {path} ---\n\n{text.decode(errors='replace')}" for path, text in texts.items())
    return "\n\n".join(filter(None, [f"======== {title} ========", remark, *files]))
