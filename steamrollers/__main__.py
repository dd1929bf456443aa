"""The `steamrollers` command."""

import gc
import io
import sys

from steamrollers.batch.process_settings import configure_process


def main() -> None:
    configure_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no error

    from steamrollers.cli.commands import cli

    try:
        cli(prog_name="steamrollers")
    finally:
        gc.freeze()  # skips the garbage collection at exit


if __name__ == "__main__":
    main()
