"""The looks of invented pads, such as another publisher might print. None is modelled on a real one."""

from typing import NamedTuple

PALE = ("#f7e8a4", "#f3b7ad", "#e3e3e0", "#b9bcc2", "#b5d3ee", "#d0bbe3")
STRONG = ("#f2cf3f", "#e8705f", "#c4c6c8", "#8b8f95", "#62a5e0", "#6dba72")
UNTINTED = ("#ffffff",) * 6


class Style(NamedTuple):
    paper: str = "#ffffff"
    ink: str = "#2b2b33"
    tints: tuple[str, ...] = PALE
    is_pointy: bool = False
    is_wide: bool = False  # the boxes stand beside the map, and not below it
    line: float = 0.25  # widths, in units
    border: float = 0
    gap: float = 0  # between hexes that are drawn as tiles
    is_hatched: bool = False
    artwork: float = 0  # how strongly hills and a river show behind the map
    city: str = "die"  # or numeral
    town: str = "dot"  # or ring, square, house
    box: str = "square"  # or round
    box_side: float = 5.2
    box_gap: float = 1
    boxes_across: int = 10
    box_rows: int = 5
    numbered: int = 0  # every so many boxes
    engine_across: int = 6
    engine: str = "die"  # or numeral


STYLES = {
    "atlas": Style(
        "#fbf6e8", border=0.9, artwork=0.22, city="numeral", town="ring", numbered=5, engine="numeral"
    ),
    "engraved": Style(tints=UNTINTED, border=0.7, is_hatched=True, box="round", boxes_across=15, box_rows=3),
    "tiles": Style(
        "#38505c", "#f2ead8", STRONG, True, True, 0, gap=0.8, town="house", box_side=6, numbered=1, box_rows=4
    ),
    "plain": Style(tints=UNTINTED, is_wide=True, border=1.1, town="square", box_gap=0, engine_across=3),
    "wash": Style("#fffdf7", "#5b4a3a", is_pointy=True, artwork=0.12, boxes_across=12, numbered=1, box="round"),
}
