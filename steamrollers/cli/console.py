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

from steamrollers import __version__
from steamrollers.exceptions import ExitStatus, OptionError, SteamrollersError
from steamrollers.files.atomic import cannot_write
from steamrollers.i18n import Text
from steamrollers.messages import CliMsg, OptionMsg
from steamrollers.render.plain_text import escape_controls

STANDARD_INPUT = "-"

log = logging.getLogger("steamrollers")


class Commands(click.Group):
    """Turns errors into a message and an exit status."""

    def main(self, *args: Any, **options: Any) -> Any:
        try:
            return super().main(*args, **options)
        except OSError as error:  # click prints the help and the version itself
            echo_error(CliMsg.SYSTEM_ERROR(detail=error.strerror or error))
            _drop_unwritten_output()
            raise SystemExit(ExitStatus.FAILED) from None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SteamrollersError as error:
            log.info("stopped", exc_info=error)
            echo_error(CliMsg.ERROR(cause=error.message))
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            echo_error(CliMsg.STOPPED)
            ctx.exit(ExitStatus.INTERRUPTED)


def echo(text: Text, colour: bool | None = None) -> None:
    try:
        click.echo(str(text), color=colour)
    except BrokenPipeError:
        raise  # the pipe's reader has exited, which click handles quietly
    except OSError as error:
        _drop_unwritten_output()
        raise cannot_write(CliMsg.STANDARD_OUTPUT, error) from error


def _drop_unwritten_output() -> None:
    """Otherwise Python would retry the failed flush at exit, and print an error."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def json_text(data: object) -> str:
    return json.dumps(data, indent=1)


def shares_terminal() -> bool:
    """Whether results and messages go to the same place."""
    try:
        are_terminals = sys.stdout.isatty() and sys.stderr.isatty()
        return are_terminals or (os.name == "posix" and os.path.sameopenfile(1, 2))
    except (AttributeError, ValueError, OSError):  # one of them is closed
        return False


def echo_error(message: Text) -> None:
    click.echo("\n".join(map(escape_controls, str(message).split("\n"))), err=True)


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        echo_error(self.format(record))


def log_steps(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import distributions
        from platform import python_version

        is_decoder = re.compile("numpy|opencv|pillow|pypdfium|zxing", re.IGNORECASE).match
        log.addHandler(_StderrHandler())
        log.setLevel(logging.INFO)
        decoders = sorted(f"{d.name} {d.version}" for d in distributions() if is_decoder(d.name or ""))
        libraries = ", ".join(decoders)
        log.info("steamrollers %s on %s, Python %s, %s", __version__, sys.platform, python_version(), libraries)


def with_standard_input(names: tuple[str, ...]) -> list[str | IO[bytes]]:
    """The names, with `-` replaced by what is piped in."""
    if STANDARD_INPUT not in names:
        return list(names)
    if names.count(STANDARD_INPUT) > 1:
        raise OptionError(OptionMsg.STDIN_TWICE)
    if sys.stdin is None or sys.stdin.isatty():
        raise OptionError(OptionMsg.STDIN_EMPTY)
    piped = _Piped(io.FileIO(sys.stdin.fileno(), closefd=False))
    return [piped if name == STANDARD_INPUT else name for name in names]


class _Piped(io.BufferedReader):
    """Standard input, under the name that the user gave it."""

    name = STANDARD_INPUT
