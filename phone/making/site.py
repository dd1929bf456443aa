"""Put the site together. The same sources and packages give the same bytes."""

import base64
import gzip
import hashlib
import io
import json
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from phone.making.icons import icon_png
from phone.making.licence_file import licence_text
from phone.making.packages import Files, contents, pinned, program
from phone.making.python_parts import ROOT, STANDARD_LIBRARY, python_parts

MOST_GZIPPED_BYTES = 20_000_000
SERVICE_WORKER = "service-worker.js"
ICON_SIDES_PX = (192, 512)
_JPEG = "@cornerstonejs/codec-libjpeg-turbo-8bit"
_VENDORED = {
    "pyodide": {name: name for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")},
    "zxing-wasm": {
        "dist/es/reader/index.js": "zxing/reader/index.js",
        "dist/reader/zxing_reader.wasm": "zxing/reader/index.wasm",
        "dist/es/share.js": "zxing/share.js",
    },
    "@tensorflow/tfjs-core": {"dist/tf-core.es2017.min.js": "tf-core.js"},
    "@tensorflow/tfjs-backend-wasm": {
        "dist/tf-backend-wasm.es2017.min.js": "tf-backend-wasm.js",
        "dist/tfjs-backend-wasm-simd.wasm": "tfjs-backend-wasm-simd.wasm",
    },
    _JPEG: {"dist/libjpegturbowasm.js": "jpeg.js", "dist/libjpegturbowasm.wasm": "jpeg.wasm"},
}


def site_files(cache: Path) -> Files:
    packages = pinned()
    fetched = contents(packages, cache)
    files = _own_files() | _prepared(fetched)
    for package, places in _VENDORED.items():
        files |= {f"vendor/{place}": fetched[package][path] for path, place in places.items()}
    files["vendor/jpeg.js"] += b"\nexport default libjpegturbowasm;\n"  # it comes as no module
    lock = json.loads(fetched["pyodide"]["pyodide-lock.json"]) | {"packages": {}}  # so it can fetch no others
    files["vendor/pyodide-lock.json"] = json.dumps(lock).encode()
    files["licences.txt"] = licence_text(packages, fetched).encode("utf-8-sig")  # hosts may name no encoding
    return with_service_worker(files)


def with_service_worker(files: Files) -> Files:
    """It knows every other file's checksum."""
    checksums = {
        path: "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()
        for path, content in sorted(files.items())
        if path != SERVICE_WORKER
    }
    script = (ROOT / "phone/static" / SERVICE_WORKER).read_text("utf-8")
    filled = script.replace("const FILES = {};", f"const FILES = {json.dumps(checksums, indent=2)};")
    return files | {SERVICE_WORKER: filled.encode()}


def gzipped_bytes(files: Files) -> int:
    return sum(len(gzip.compress(content, compresslevel=6)) for content in files.values())


def write(files: Files, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def read(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _own_files() -> Files:
    assets = [*(ROOT / "steamrollers/web/static").iterdir(), *(ROOT / "phone/pages").glob("*.js")]
    assets.append(ROOT / "steamrollers/show/html/look.css")
    icons = {f"icon-{side}.png": icon_png(side) for side in ICON_SIDES_PX}
    return read(ROOT / "phone/static") | {f"assets/{path.name}": path.read_bytes() for path in assets} | icons


def _prepared(fetched: dict[str, Files]) -> Files:
    """Python compiled and zipped, part by part, and OpenCV."""
    parts = python_parts(fetched)
    with TemporaryDirectory() as name:
        work = Path(name)
        write(fetched["pyodide"], work / "pyodide")
        for part, sources in parts.items():
            write(sources, work / "python" / part)
        (work / "opencv.js").write_bytes(fetched["@techstark/opencv-js"]["dist/opencv.js"])
        subprocess.run([program("node"), Path(__file__).with_name("prepare.mjs"), work], check=True)
        compiled = {part: read(work / "python" / part) for part in parts}
        # Every start needs these two, and a ZIP is quick to open. The rest are packed tighter.
        files = {
            "vendor/python_stdlib.zip": _zipped(compiled.pop(STANDARD_LIBRARY)),
            "parts/pages.zip": _zipped(compiled.pop("pages")),
        }
        files |= {f"parts/{part}.tar.xz": _tarred(own) for part, own in compiled.items()}
        return files | {f"vendor/{name}": (work / name).read_bytes() for name in ("opencv.js", "opencv.wasm")}


def _tarred(files: Files) -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:xz") as archive:
        for path, data in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def _zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)  # undated
    return content.getvalue()
