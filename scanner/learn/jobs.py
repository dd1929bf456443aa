"""From a file to a draft. These are the jobs that a worker is given; importing them loads no library."""

from collections.abc import Sequence
from typing import NamedTuple

from steamrollers.scanner.pictures.picture import Source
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
    from steamrollers.scanner.flatten import Pyramid
    from steamrollers.scanner.learn.blank_picture import blank_jpeg, upright_picture
    from steamrollers.scanner.learn.given import given
    from steamrollers.scanner.learn.grid import find_grid
    from steamrollers.scanner.learn.guess import guess

    rgb = upright_picture(job.source, job.page)
    if job.layout is not None:
        return given(rgb, job.layout, job.name), b""
    pyramid, photo = Pyramid(rgb), blank_jpeg(rgb)
    grid = find_grid(pyramid)
    return guess(pyramid, grid, job.name) if grid else Draft(job.name, picture=photo), photo


def regridded(job: GridJob) -> tuple[list[list[Point]], Draft | None]:
    """The outlines of the hexes that the taps lead to, and the new guess if they are final."""
    from steamrollers.scanner.flatten import Pyramid
    from steamrollers.scanner.learn.blank_picture import upright_picture
    from steamrollers.scanner.learn.guess import guess
    from steamrollers.scanner.learn.tapped_grid import outlines_of, tapped_grid

    pyramid = Pyramid(upright_picture(job.photo))
    grid = tapped_grid(pyramid, job.taps)
    return outlines_of(grid), guess(pyramid, grid, job.name) if job.is_final else None
