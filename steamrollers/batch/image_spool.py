"""Where flattened pictures wait, so that a long batch needs no more memory than a short one."""

import io
import threading
import weakref
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

from steamrollers.scanner.core.reading import Jpeg, JpegInMemory

MAX_BYTES_IN_MEMORY = 1_000_000  # a game's worth


class ImageSpool:
    """Keeps the first pictures in memory, and the rest in a temporary file that lives as long as they do."""

    def __init__(self) -> None:
        self._bytes_in_memory = 0
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()

    def keep(self, jpeg: Jpeg) -> Jpeg:
        content = jpeg.read_bytes()
        if self._bytes_in_memory > MAX_BYTES_IN_MEMORY:
            with suppress(OSError):  # on a full disk, memory will have to do
                return self._stored(content)
        self._bytes_in_memory += len(content)
        return jpeg

    def read(self, start: int, length: int) -> bytes:
        assert self._file
        with self._lock:
            self._file.seek(start)
            return self._file.read(length)

    def _stored(self, content: bytes) -> Jpeg:
        if self._file is None:
            from tempfile import TemporaryFile

            self._file = TemporaryFile(prefix="steamrollers-", buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        start = self._file.seek(0, io.SEEK_END)
        if self._file.write(content) != len(content):
            raise OSError("the picture was cut short")
        return _SpooledJpeg(self, start, len(content))


class _SpooledJpeg(NamedTuple):
    spool: ImageSpool
    start: int
    length: int

    def read_bytes(self) -> bytes:
        return self.spool.read(self.start, self.length)

    def __reduce__(self) -> tuple[Any, ...]:
        """A result that is pickled or copied takes its picture along."""
        return JpegInMemory, (self.read_bytes(),)
