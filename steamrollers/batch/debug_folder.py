"""`score --debug`: each step's picture, in a folder for each page that was read."""

from pathlib import Path

from steamrollers.batch.inputs import Input
from steamrollers.batch.photos import PageReading
from steamrollers.show.png import reading_png
from steamrollers.store.files import write_file
from steamrollers.store.names import numbered, safe_stem


def write_steps(root: Path, photo: Input, page_number: int, page: PageReading) -> None:
    """Always into a new folder, so that nothing is replaced, and no earlier run's picture misleads."""
    name = (safe_stem(photo.name).lstrip("-") or "input") + (f"-p{page_number:03}" if page.pages > 1 else "")
    folder = next(root / free for free in numbered(name) if not (root / free).exists())
    for step, jpeg in page.steps.items():
        write_file(folder / step, jpeg)
    for number, reading in enumerate(page.readings, 1):
        if reading.jpeg and reading.design:
            write_file(folder / f"reading-{number}.png", reading_png(reading))
