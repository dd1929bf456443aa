"""The standard streams: results on one, and messages, logs and errors on the other."""

import io
import json
import logging
import os
import re
import sys
from contextlib import suppress
from typing import IO, Any

import click

from steamrollers import __version__, exit_status
from steamrollers.show.plain_text import safe
from steamrollers.store.files import cannot_write
from steamrollers.templates.errors import OptionError, SteamrollersError

STANDARD_INPUT = "-"

log = logging.getLogger("steamrollers")


class Commands(click.Group):
    """Turns errors into a message and an exit status."""

    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except OSError as error:  # click prints the help and the version itself
            tell(f"Error: {error.strerror or error}. Check the disk, and any path that you gave.")
            _drop_unwritten_output()
            raise SystemExit(exit_status.FAILED) from None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SteamrollersError as error:
            log.info("stopped", exc_info=error)
            tell(f"Error: {error}")
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            tell("Stopped.")
            ctx.exit(exit_status.INTERRUPTED)


def show(text: str, colour: bool | None = None) -> None:
    try:
        click.echo(text, color=colour)
    except BrokenPipeError:
        raise  # its reader has had enough, which click passes over quietly
    except OSError as error:
        _drop_unwritten_output()
        raise cannot_write("Standard output", error) from error


def _drop_unwritten_output() -> None:
    """Python would try it once more on the way out, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def json_text(data: object) -> str:
    return json.dumps(data, indent=1)


def show_json(data: object) -> None:
    show(json_text(data))


def is_one_screen() -> bool:
    """Whether results and messages go to the same place."""
    try:
        are_terminals = sys.stdout.isatty() and sys.stderr.isatty()
        return are_terminals or (os.name == "posix" and os.path.sameopenfile(1, 2))
    except (AttributeError, ValueError, OSError):  # one of them is closed
        return False


def tell(message: str) -> None:
    click.echo("\n".join(map(safe, message.split("\n"))), err=True)


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(self.format(record))


def log_steps(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import distributions
        from platform import python_version

        is_decoder = re.compile("numpy|opencv|pillow|pypdfium|zxing", re.IGNORECASE).match
        log.addHandler(_Teller())
        log.setLevel(logging.INFO)
        libraries = ", ".join(
            sorted(f"{d.name} {d.version}" for d in distributions() if is_decoder(d.name or ""))
        )
        log.info("steamrollers %s on %s, Python %s, %s", __version__, sys.platform, python_version(), libraries)


def with_standard_input(names: tuple[str, ...]) -> list[str | IO[bytes]]:
    """The names, with `-` replaced by what is piped in."""
    if STANDARD_INPUT not in names:
        return list(names)
    if names.count(STANDARD_INPUT) > 1:
        raise OptionError("Standard input can be read only once. Give - once.")
    if sys.stdin is None or sys.stdin.isatty():
        raise OptionError("Nothing is piped in for -. Add, for example, < photo.jpg.")
    piped = _Piped(io.FileIO(sys.stdin.fileno(), closefd=False))
    return [piped if name == STANDARD_INPUT else name for name in names]


class _Piped(io.BufferedReader):
    """Standard input, under the name that the user gave it."""

    name = STANDARD_INPUT
