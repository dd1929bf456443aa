"""Printed pages as pixels."""

import json

import pypdfium2

from steamrollers import print_pad
from steamrollers.templates.map_file import map_to_data

PX_PER_MM = 6


def printed(tmp_path, **options):
    pdf = print_pad(layout=tmp_path / "layout.json", **options).pdf
    return pypdfium2.PdfDocument(pdf), json.loads((tmp_path / "layout.json").read_text())["pages"]


def pixels(page, px_per_mm=PX_PER_MM):
    return page.render(scale=px_per_mm * 25.4 / 72).to_numpy()[..., 2::-1]


def crop(image, rect, inset=0, px_per_mm=PX_PER_MM):
    x, y, width, height = rect
    return image[
        round((y + inset) * px_per_mm) : round((y + height - inset) * px_per_mm),
        round((x + inset) * px_per_mm) : round((x + width - inset) * px_per_mm),
    ]


def map_file(tmp_path, board):
    data = map_to_data(board)
    lines = [f"name = {json.dumps(data['name'])}"]
    for number, region in data["regions"].items():
        lines += [f"[regions.{number}]", *(f"{key} = {json.dumps(value)}" for key, value in region.items())]
    (tmp_path / "map.toml").write_text("\n".join(lines))
    return tmp_path / "map.toml"
