"""The process that `readers` starts. It answers jobs until its input closes."""

import gc
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module

from steamrollers.jobs import Found, Job, Page
from templates.errors import SteamrollersError


def answer(job: Job) -> Page:
    pages = 1
    try:
        from scanner.decode import decode

        picture = decode(job.path, job.page)
        pages = picture.pages

        import cv2

        from scanner.read import Failure
        from scanner.scan import scan

        cv2.setNumThreads(1)
        found = []
        for scanned in scan(job.path, picture, job.page, with_pictures=job.pictures is not None):
            kept = None
            if job.pictures and scanned.jpeg:
                kept = job.pictures / f"{os.urandom(8).hex()}.jpg"
                kept.write_bytes(scanned.jpeg)
            found.append(
                Found(scanned.outcome.why if isinstance(scanned.outcome, Failure) else scanned.outcome, kept)
            )
        return Page(found, pages)
    except SteamrollersError as error:
        return Page([Found(str(error))], pages)
    except ImportError as error:
        return Page([Found(f"The reader cannot start ({error}). Install steamrollers again.")], pages)
    except Exception as error:  # one odd photo must not end a batch
        return Page(
            [Found(f"The reader broke down on this picture ({error!r}). Retake it, and please report this.")],
            pages,
        )


def _load_reader() -> None:
    with suppress(ImportError):  # `answer` meets it again, and reports it
        import_module("cv2")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints gets among the replies
    gc.disable()  # loading makes many objects and no garbage
    threading.Thread(target=_load_reader).start()  # while the first photo decodes
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(answer(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
            gc.enable()


if __name__ == "__main__":
    main()
