"""Tournaments as they are printed, played and photographed."""

import io
import json
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
import openpyxl
import pypdfium2
import zxingcpp
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.games import finished_sheet
from simulator.hand import Hand
from simulator.paper import PENS, Paper
from steamrollers import print_pad
from steamrollers.templates.format2 import Format2
from tests.helpers import SMALL_PHOTO

ELEVEN = ("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal", "Ida", "Jo", "Zoë Ångström")
SMALL_EVENT_FORM = {"roster": "\n".join(ELEVEN[:5]), "rounds": 2, "players": 3, "event": "Cup", "seed": 1}


def designs_in(pdf, dpi=150, site=""):
    """What the codes on its pages say, in the order of their tickets."""
    pages = (page.render(scale=dpi / 72, grayscale=True).to_numpy() for page in pypdfium2.PdfDocument(pdf))
    codes = (found.bytes for page in pages for found in zxingcpp.read_barcodes(page, zxingcpp.QRCode))
    ours = (code for code in codes if code != site.encode())
    return sorted(map(Format2.from_code, ours), key=lambda design: design.ticket.seat_key)


@cache
def small_event():
    """Five players at two tables, for two rounds. By round and table."""
    return by_table(designs_in(print_pad(roster=ELEVEN[:5], rounds=2, players=3, event="Cup", seed=1).pdf))


def by_table(designs):
    tables = defaultdict(list)
    for design in designs:
        tables[design.ticket.round, design.ticket.table].append(design)
    return dict(tables)


def _rng(design, game):
    ticket = design.ticket
    return np.random.default_rng([ticket.round, ticket.table, ticket.seat, game])


@cache
def played(design, game=0):
    """Another `game` is what someone drew on a second print of it."""
    return replace(finished_sheet(design.blank, _rng(design, game)), player=design.player, ticket=design.ticket)


@cache
def _paper(design, game):
    rng = _rng(design, game or 0)
    paper, hand = Paper(design.blank, rng, page_format=lambda _: design), Hand(design.blank.map, rng)
    hand.mark = hand.engine_mark = "cross"
    hand.curve, hand.sloppiness = "arc", 0.4  # these tests are not about hard readings
    if game is not None:
        paper.write(hand.fill_in(played(design, game)), PENS["blue"]._replace(width_mm=0.5))
    return paper


@cache
def photo_of(*designs, take=1, game=0):
    """With a `game` of None, the sheets are unused."""
    shot = Shot(SMALL_PHOTO if len(designs) == 1 else (3200, 2400), tilt_deg=3 * take, turn_deg=take, fill=0.92)
    papers, jpeg = [_paper(design, game) for design in designs], io.BytesIO()
    Image.fromarray(photograph(papers, shot, np.random.default_rng(take))).save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()


def blanks_of(tmp_path, **options):
    """Each printed sheet as a sheet file's keys."""
    print_pad(layout=tmp_path / "layout.json", **options)
    pages = json.loads((tmp_path / "layout.json").read_text("utf-8"))["pages"]
    return [sheet["blank"] for page in pages for sheet in page["sheets"]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
