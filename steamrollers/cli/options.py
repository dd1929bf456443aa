"""The options that several commands share."""

from pathlib import Path
from typing import Any

import click

from steamrollers.cli.console import log_steps

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
DIE = click.IntRange(1, 6)


class Choice(click.Choice[str]):
    """Any letter case, and other spellings that the help need not list."""

    def __init__(self, *choices: str, **spellings: str) -> None:
        super().__init__(choices, case_sensitive=False)
        self._spellings = spellings

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(self._spellings.get(str(value).lower(), value), param, ctx)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for other programs.")
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Processes to use.  [default: all cores]")
map_option = click.option(
    "--map", default="classic", metavar="NAME|FILE", help="classic, lakeside, a map file or a pad file."
)
pad_option = click.option(
    "--pad", type=FILE, multiple=True, help="Also read sheets of this pad, from learn. May be repeated."
)
difficulty_option = click.option("--difficulty", type=Choice("easy", "medium", "hard"), default="easy")
roll_option = click.option("--roll", type=DIE, help="Use this barrier set in every game.")
fresh_option = click.option("--fresh", is_flag=True, help="Invent new barriers for each game.")
verbose_option = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, wanted: log_steps(wanted),
    help="Log each step, and keep tracebacks.",
)
