"""The `steamrollers` command."""

import io
import sys

from steamrollers.cli import cli


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no error
    cli(prog_name="steamrollers")


if __name__ == "__main__":
    main()
