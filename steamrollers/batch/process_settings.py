"""Settings for a process that is ours alone: the command's, or a worker's. A calling program keeps its own."""

import gc
import os
import sys

OBJECTS_BETWEEN_COLLECTIONS = 50_000  # loading libraries makes many objects and no garbage
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def configure_process() -> None:
    """Call this before numpy and OpenCV load."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Our pictures and matrices are too small to gain from their threads, which are slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


def keep_freed_memory() -> None:
    """Makes glibc reuse freed memory. Page faults for each step's images cost a tenth of the reading time."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
            mallopt(_M_TRIM_THRESHOLD, 128 << 20)
            mallopt(_M_ARENA_MAX, 1)  # otherwise the prefetch thread gets an arena of its own
