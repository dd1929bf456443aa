"""The `steamrollers` command."""

import gc
import io
import os
import sys


def main() -> None:
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # our matrices are small, and its threads are slow to start
    gc.set_threshold(50_000)  # loading libraries makes many objects and no garbage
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
