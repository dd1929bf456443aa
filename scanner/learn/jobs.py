"""From a file to a draft. These run in workers; importing them loads no library."""

from collections.abc import Sequence
from typing import NamedTuple

from steamrollers.scanner.decode.picture import Source
from steamrollers.templates.draft import Draft
from steamrollers.templates.hexes import Point


class BlankJob(NamedTuple):
    source: Source
    name: str
    page: int = 0
    layout: object = None


class GridJob(NamedTuple):
    photo: bytes
    taps: Sequence[Point]  # the middles of hexes, in the photo's pixels; the first three touch each other
    name: str
    is_final: bool


def learnt_from(job: BlankJob) -> tuple[Draft, bytes]:
    """With a JPEG of the whole picture. If no grid is found, the draft has no plan, and shows that JPEG."""
    from steamrollers.scanner.core.warp import Pyramid
    from steamrollers.scanner.learn.blank_picture import blank_jpeg, load_upright
    from steamrollers.scanner.learn.grid import find_grid
    from steamrollers.scanner.learn.guess import guess_draft
    from steamrollers.scanner.learn.layout_file import draft_from_layout

    rgb = load_upright(job.source, job.page)
    if job.layout is not None:
        return draft_from_layout(rgb, job.layout, job.name), b""
    pyramid, photo = Pyramid(rgb), blank_jpeg(rgb)
    grid = find_grid(pyramid)
    return guess_draft(pyramid, grid, job.name) if grid else Draft(job.name, picture=photo), photo


def regridded(job: GridJob) -> tuple[list[list[Point]], Draft | None]:
    """The outlines of the hexes that the taps lead to, and the new guess if they are final."""
    from steamrollers.scanner.core.warp import Pyramid
    from steamrollers.scanner.learn.blank_picture import load_upright
    from steamrollers.scanner.learn.grid import grid_from_taps, outlines_of
    from steamrollers.scanner.learn.guess import guess_draft

    pyramid = Pyramid(load_upright(job.photo))
    grid = grid_from_taps(pyramid, job.taps)
    return outlines_of(grid), guess_draft(pyramid, grid, job.name) if job.is_final else None
