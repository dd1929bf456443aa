"""The six commands. Heavy parts load inside the one that needs them."""

from pathlib import Path
from typing import Any

import click

import steamrollers
from steamrollers import languages
from steamrollers.batch.process_settings import keep_freed_memory
from steamrollers.cli.console import (
    Commands,
    echo,
    echo_error,
    json_text,
    log_steps,
    shares_terminal,
    with_standard_input,
)
from steamrollers.exceptions import ExitStatus
from steamrollers.i18n import using_translations
from steamrollers.messages import CliMsg, ScoreMsg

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


def _speak(context: click.Context, tag: str) -> None:
    from steamrollers.options import language_of

    context.find_root().with_resource(using_translations(language_of(tag)))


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
force_option = click.option(
    "--force", is_flag=True, help="Let an output replace another kind of file, but no input or saved game."
)
lang_option = click.option(
    "--lang",
    default=languages.DEFAULT,
    metavar="|".join(languages.tags()),
    expose_value=False,
    callback=lambda context, _option, tag: _speak(context, tag),
    help="The language of sheets, reports and messages.",
)
verbose_option = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, wanted: log_steps(wanted),
    help="Log each step, and keep tracebacks.",
)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(steamrollers.__version__)
def cli() -> None:
    """Print SteamRollers maps, photograph the finished sheets, get the scores."""


@cli.command("print")
@difficulty_option
@roll_option
@click.option("--seed", type=int, help="Make the rolls and fresh barriers repeatable.")
@fresh_option
@click.option("--players", type=click.IntRange(1, 5), default=4, help="In a game, or at a table.")
@click.option("--games", type=click.IntRange(min=1), default=1)
@click.option(
    "--roster", type=FILE, help="A tournament's players, as text, CSV or .xlsx. Each gets named sheets."
)
@click.option(
    "--name-column",
    multiple=True,
    metavar="HEADING",
    help="The roster's column of names. Repeat it to join several.",
)
@click.option("--rounds", type=click.IntRange(min=1), help="Of the tournament.  [default: 1]")
@click.option("--event", metavar="NAME", help="What the tournament is called.")
@map_option
@click.option("--paper", type=Choice("a4", "letter", "a5"), default="a4")
@click.option("--per-page", type=click.Choice([1, 2, 4]), default=2, help="Sheets on a page.")
@click.option("--duplex", is_flag=True, help="Put every second game on the backs.")
@click.option(
    "--ink",
    type=Choice("colour", "grey", "saver", color="colour", gray="grey"),
    default="colour",
    help="saver leaves the regions white.",
)
@click.option(
    "--sixth", type=Choice("both", "purple", "green"), default="both", help="City 6's colour. Boxes differ."
)
@click.option("--site", metavar="URL", help="Print this address and its QR code, to say where to score.")
@click.option("--tables", is_flag=True, help="Add a page with all twelve barrier sets.")
@click.option("--aid", is_flag=True, help="Add a page for the table, with the rules and places for the cubes.")
@click.option(
    "-o",
    "--output",
    type=FILE,
    default="steamrollers.pdf",
    help="The PDF to write, or a .png of its first page.",
)
@click.option("--layout", type=FILE, help="Also write where everything lies, as JSON.")
@force_option
@lang_option
@verbose_option
def print_command(output: Path, **options: Any) -> None:
    """Make a pad of blank sheets as a PDF."""
    printed = steamrollers.print_pad(output, **options)
    for note in printed.notes:
        echo_error(note)
    echo_error(CliMsg.WROTE(path=output, summary=printed.summary))


@cli.command("score")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@pad_option
@json_option
@click.option("--csv", type=FILE, help="Write a spreadsheet with a row for each sheet.")
@click.option("--players-csv", type=FILE, help="Write the standings, with a row for each player.")
@click.option(
    "--csv-separator",
    type=Choice("comma", "semicolon"),
    default="comma",
    help="Excel expects semicolons where it writes 1,5 for 1.5.",
)
@click.option("--details", is_flag=True, help="Show each sheet's breakdown, though there are several games.")
@click.option("--report", type=FILE, help="Write an HTML report that shows every reading.")
@click.option(
    "--save", type=FOLDER, help="Keep the games here, to correct and to add to. The results are then theirs."
)
@click.option("--overwrite", is_flag=True, help="Let --save replace files that were edited.")
@click.option("--game-per", type=Choice("folder", "photo"), default="folder", help="Which sheets make a game.")
@click.option(
    "--rank-by",
    type=Choice("wins", "place-points", "total"),
    help="What places the players over several games.  [default: wins, or a saved tournament's own choice]",
)
@click.option("--debug", type=FOLDER, help="Write each step's picture here, to report a misread photo.")
@force_option
@jobs_option
@lang_option
@verbose_option
def score_command(inputs: tuple[str, ...], as_json: bool, details: bool, **options: Any) -> None:
    """Score photos, PDF scans, sheet files and folders of them. An INPUT of - is standard input.

    Exit status: 0 all ok, 1 something failed, 2 wrong usage, 3 something needs review.
    """
    from steamrollers.render.terminal import is_summary, results_text

    keep_freed_memory()
    results = steamrollers.score(*with_standard_input(inputs), progress=True, pictures=False, **options)
    warnings = [CliMsg.WARNING(warning=warning) for warning in results.warnings]
    if is_summary(results) and not as_json:
        # The summary includes the warnings. They go to standard error too only if that is redirected.
        for warning in [] if shares_terminal() else warnings:
            echo_error(warning)
        echo(results_text(results, details))
    else:
        echo(json_text(results.to_data()) if as_json else results_text(results))
        for warning in warnings:
            echo_error(warning)
    for error in results.write_errors:
        echo_error(CliMsg.ERROR(cause=error))
    raise SystemExit(results.exit_status)


@cli.command("learn")
@click.argument("blank", metavar="BLANK")
@click.option("-o", "--output", type=FILE, required=True, metavar="FILE.pad", help="The pad file to write.")
@click.option("--layout", type=FILE, help="Where everything lies on BLANK, so that nothing is guessed.")
@click.option("--name", help="What to call its map.  [default: the pad file's name]")
@click.option("--page", type=click.IntRange(min=1), default=1, help="Of a PDF or TIFF.")
@force_option
@lang_option
@verbose_option
def learn_command(blank: str, output: Path, **options: Any) -> None:
    """Learn a pad that we did not print, from a photo, scan or PDF of one blank sheet.

    Exit status: 0 learnt, 1 failed, 2 wrong usage, 3 something needs checking.
    """
    learnt = steamrollers.learn(with_standard_input((blank,))[0], output, **options)
    echo_error(CliMsg.WROTE(path=output, summary=learnt.summary))
    echo_error(CliMsg.COMPARE_PICTURE(path=learnt.picture_file))
    for line in learnt.unsure:
        echo_error(CliMsg.CHECK(question=line))
    echo_error(CliMsg.HOW_TO_CORRECT)
    if learnt.unsure:
        echo_error(CliMsg.HOW_TO_CONFIRM)
    raise SystemExit(ExitStatus.REVIEW if learnt.unsure else ExitStatus.OK)


@cli.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), default=8642, help="0 picks a free one.")
@click.option("--lan", is_flag=True, help="Let phones on the home network in.")
@click.option("--save", type=FOLDER, help="Where games are kept.  [default: your data folder]")
@click.option("--no-browser", is_flag=True, help="Do not open the page in this computer's browser.")
@verbose_option
def serve_command(port: int, lan: bool, save: Path | None, no_browser: bool) -> None:
    """Score at the table, in a phone's browser."""
    from steamrollers.cli.serve import serve

    serve(port, lan, save, browser=not no_browser)


@cli.command("routes")
@click.argument("source", metavar="SHEET")
@click.option("--from", "start", type=DIE, required=True, help="The city that holds the cube.")
@click.option(
    "--cube",
    type=Choice("yellow", "red", "blue", "purple", "green", "grey", "black", gray="grey"),
    required=True,
)
@click.option("--card", "cards", type=Choice("3b", "4a", "4b"), multiple=True, help="A card that you hold.")
@pad_option
@json_option
@lang_option
@verbose_option
def routes_command(
    source: str, start: int, cube: str, cards: tuple[str, ...], pad: tuple[Path, ...], as_json: bool
) -> None:
    """List every legal delivery of a cube on a sheet file or photo, longest first."""
    from steamrollers.render.json_data import routes_data
    from steamrollers.render.terminal import routes_text

    sheet = steamrollers.read_sheet(with_standard_input((source,))[0], pad)
    if as_json:
        echo(json_text(routes_data(steamrollers.routes(sheet, start, cube, cards))))
    else:
        echo(routes_text(sheet, start, cube, cards))
    for doubt in sheet.doubts:
        echo_error(f"{ScoreMsg.CHECK(places=[doubt.where, *doubt.also])} {doubt.why}")
    raise SystemExit(ExitStatus.REVIEW if sheet.doubts else ExitStatus.OK)


@cli.command("playtest")
@map_option
@difficulty_option
@roll_option
@fresh_option
@click.option("--players", type=click.IntRange(2, 5), default=4)
@click.option("--games", type=click.IntRange(min=1), default=400)
@click.option("--seed", type=int, default=0)
@jobs_option
@json_option
@lang_option
@verbose_option
def playtest_command(as_json: bool, **options: Any) -> None:
    """Let bots play whole games, to measure a map and its barriers."""
    from steamrollers.render.terminal import study_text

    study = steamrollers.playtest(progress=True, **options)
    echo(json_text(study.to_data()) if as_json else study_text(study))
