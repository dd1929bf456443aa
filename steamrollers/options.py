"""Checks on the options that the Python API shares with the commands."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from steamrollers.scanner.pictures.file_types import HEAD_BYTES, is_pad_file
from steamrollers.templates.board import DIE_FACES, DIFFICULTIES, Barriers, Map
from steamrollers.templates.errors import OptionError, quoted
from steamrollers.templates.learnt import MOST_PADS, LearntPad
from steamrollers.templates.map_file import load_map

MOST_SITE_BYTES = 100  # any more, and its small code is too fine for a phone

PadFiles = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None


def check(name: str, value: object, allowed: Collection[object]) -> None:
    """`allowed` holds words or whole numbers."""
    if not _is_one_of(value, allowed):
        span = f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(map(str, allowed))
        raise OptionError(f"{name} cannot be {quoted(value)}. Use {span}.")


def _is_one_of(value: object, allowed: Collection[object]) -> bool:
    if isinstance(value, Integral):
        return int(value) in allowed
    return isinstance(value, str) and not isinstance(allowed, range) and value in allowed


def check_seed(seed: object) -> None:
    if not isinstance(seed, int | float | str | bytes | None):
        raise OptionError(f"seed cannot be {quoted(seed)}. Use a whole number.")


def checked_site(site: object) -> str:
    """A web address that a phone's camera will open. Without a scheme, it gets https."""
    text = site.strip() if isinstance(site, str) else ""
    address = text if "://" in text else f"https://{text}"
    if not _is_web_address(address):
        raise OptionError(
            f"The site cannot be {quoted(site)}. Give a web address, such as https://example.org/score."
        )
    if len(address.encode()) > MOST_SITE_BYTES:
        raise OptionError(
            f"The site's address is too long for its small code. Use at most {MOST_SITE_BYTES} characters."
        )
    return address


def _is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        _ = parts.port  # raises unless it is a number
    except ValueError:
        return False
    is_one_word = address.isprintable() and " " not in address
    return is_one_word and parts.scheme in ("http", "https") and bool(parts.hostname) and not parts.username


def as_path(name: str, value: object) -> Path:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or "\0" in text:
        raise OptionError(f"{name} cannot be {quoted(value)}. Give a path.")
    return Path(text)


def optional_path(name: str, value: object) -> Path | None:
    return (
        None
        if value is None or value is False or (isinstance(value, str) and not value)
        else as_path(name, value)
    )


def chosen_map(name_or_path: object) -> Map:
    if isinstance(name_or_path, Map):
        return name_or_path
    path = as_path("map", name_or_path)
    if path.suffix.lower() == ".pad" or _begins_as_a_pad_file(path):
        (pad,) = chosen_pads(path)
        return pad.map
    return load_map(name_or_path if isinstance(name_or_path, str) else path)


def _begins_as_a_pad_file(path: Path) -> bool:
    with suppress(OSError):  # whoever opens it as a map says what is wrong
        if path.is_file():
            with path.open("rb") as file:
                return is_pad_file(file.read(HEAD_BYTES))
    return False


def chosen_pads(files: object) -> tuple[LearntPad, ...]:
    listed = files if isinstance(files, list | tuple) else [] if files is None else [files]
    if not listed:
        return ()
    if len(listed) > MOST_PADS:
        raise OptionError(
            f"There are {len(listed)} pads, over the limit of {MOST_PADS}. Give only those in use."
        )
    from steamrollers.templates.pad_file import load_pad

    return tuple(dict.fromkeys(load_pad(as_path("pad", file)) for file in listed))


def process_count(jobs: int | None) -> int:
    if jobs is not None:
        check("jobs", jobs, range(1, 1025))
        return jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_barrier_options(board: Map, difficulty: str, roll: int | None, fresh: bool) -> None:
    check("difficulty", difficulty, DIFFICULTIES)
    if roll is not None:
        check("roll", roll, DIE_FACES)
        if fresh:
            raise OptionError("--roll picks a set from the map's table, and --fresh invents one. Use only one.")
    if difficulty != "easy" and not fresh and difficulty not in board.tables:
        raise OptionError(
            f"The map {quoted(board.name)} has no {difficulty} barrier table. Add --fresh to invent barriers."
        )


def barriers_for(
    board: Map, difficulty: str, roll: int | None, fresh: bool, rng: Random
) -> tuple[Barriers, int | None]:
    """One game's barriers, with the roll that picked them."""
    if difficulty == "easy":
        return frozenset(), None
    if fresh:
        from steamrollers.bots.fresh import invent

        return invent(board, difficulty, rng), None
    roll = roll or rng.choice(DIE_FACES)
    return board.tables[difficulty][roll - 1], roll
