"""Notice a sheet that was given as the blank though it has track on it, which would hide that of others."""

from dataclasses import replace

from steamrollers.scanner.pad_print import blank_of
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import logits
from steamrollers.scanner.read.patches import hex_patches
from steamrollers.scanner.read.separate import separate
from steamrollers.templates.draft import Draft
from steamrollers.templates.hexes import Hex, Side
from steamrollers.templates.learnt import LearntPad

FEWEST_JOINS = 3  # artwork can pass for a piece here and there, but such pieces seldom meet end to end
PLAYED = "This sheet seems to have track drawn on it, which would hide the track of others. Teach a blank one."


def warned_if_played(draft: Draft) -> Draft:
    if draft.problems:
        return draft
    ends = _ends_of_track(draft.pad)
    joins = sum((at.neighbour(side), side.opposite) in ends for at, side in ends) // 2
    return replace(draft, unsure=(PLAYED, *draft.unsure)) if joins >= FEWEST_JOINS else draft


def _ends_of_track(pad: LearntPad) -> set[tuple[Hex, Side]]:
    """As the hex network sees the picture, print and all."""
    sheet = separate(blank_of(pad), pad.design)
    likeliest = logits("hex", hex_patches(sheet), sheet.pen)[:, columns.PIECE].argmax(1)
    pieces = zip(pad.map.region_of, (columns.PIECE_CHOICES[choice] for choice in likeliest), strict=True)
    return {(at, side) for at, piece in pieces for side in piece or ()}
