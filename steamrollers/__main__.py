"""The `steamrollers` command."""

import gc
import io
import sys

from steamrollers.batch.tuning import tune_start


def main() -> None:
    tune_start()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no error

    from steamrollers.cli.commands import cli

    try:
        cli(prog_name="steamrollers")
    finally:
        gc.freeze()  # spares a last search for garbage, on the way out


if __name__ == "__main__":
    main()
