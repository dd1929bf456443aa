"""The values that a program may score in place of a path."""

import io
import sys
from collections.abc import Mapping
from inspect import iscoroutinefunction
from typing import Any

from steamrollers.scanner.pictures.limits import MAX_FILE_BYTES, check_pixels
from steamrollers.scanner.pictures.picture import Source
from steamrollers.scorer.hand_built import checked
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.scorer.sheet_file import FAILED_KEY
from steamrollers.templates.errors import MalformedError, OptionError

CHUNK_BYTES = 1 << 20
_TAKEN = "a path, bytes, a binary file, a Pillow image, a uint8 array, a Sheet or a sheet file's dict"
_CHANNEL_ORDERS = {1: ("L", "L"), 3: ("RGB", "BGR"), 4: ("RGBA", "BGRA")}  # Pillow's, and OpenCV's


def name_of(value: object, number: int) -> str:
    """An open file's own name, or else the value's place among the inputs."""
    name = getattr(value, "name", None)
    return name if isinstance(name, str) and name else f"input {number}"


def content_of(value: object) -> "Source | Outcome":
    """A wrong value raises. Bad bytes or pixels are like a bad file, and give a failure."""
    if isinstance(value, bytes | bytearray | memoryview):
        return _from_buffer(value)
    if isinstance(value, Sheet):
        return checked(value)
    if isinstance(value, Mapping):
        why = value.get(FAILED_KEY)
        return Failure(why) if isinstance(why, str) else Sheet.from_data(value)
    if _is_a(value, "PIL.Image", "Image"):
        return _from_image(value)
    if _is_a(value, "numpy", "ndarray"):
        return _from_array(value)
    if hasattr(value, "read"):
        return _from_file(value)
    remedy = (
        "Pass each input by itself, as in score(*photos)"
        if isinstance(value, list | tuple)
        else f"Give {_TAKEN}"
    )
    raise OptionError(f"A value of type {type(value).__name__} cannot be scored. {remedy}.")


def _is_a(value: object, module: str, class_name: str) -> bool:
    """Without loading the library: whoever holds such a value has loaded it already."""
    return isinstance(value, getattr(sys.modules.get(module), class_name, ()))


def _from_buffer(buffer: bytes | bytearray | memoryview) -> bytes:
    try:
        return bytes(buffer)
    except ValueError as error:
        raise OptionError("This memoryview has been released. Give its bytes.") from error


def _from_file(file: Any) -> bytes | Failure:
    """From where it stands to its end, or to just past the limit. It is left open."""
    if isinstance(file, io.TextIOBase):
        raise OptionError('This file is open as text. Open it with "rb".')
    if iscoroutinefunction(file.read):
        raise OptionError("This file must be awaited. Give the bytes of `await file.read()`.")
    content = bytearray()
    try:
        while len(content) <= MAX_FILE_BYTES and (chunk := file.read(CHUNK_BYTES)):
            content += chunk
    except (TypeError, ValueError) as error:
        raise OptionError(f'This file gives no bytes ({error}). Give one that is open with "rb".') from error
    except Exception as error:  # downloads and archives each have their own kind for a stream that breaks off
        return Failure(f"It could not be read to its end ({error}). Send it again.")
    if not content and _has_been_read(file):
        return Failure("This file has been read to its end already. Call seek(0) on it first.")
    return bytes(content)


def _has_been_read(file: Any) -> bool:
    try:
        return bool(file.tell())
    except (AttributeError, OSError):
        return False


def _from_image(image: Any) -> "Source | Failure":
    """The frame that it stands at."""
    try:
        check_pixels(*image.size)
        copy: Source = image.copy()  # which loads it, and leaves the caller's alone
    except MalformedError as error:
        return Failure(str(error))
    except Exception:  # decoders raise nearly every kind on damaged bytes
        return Failure("This image is closed, damaged or cut off. Open it again, or give its bytes.")
    return copy if min(image.size) else Failure("This image has no pixels. Give a photo of a sheet.")


def _from_array(array: Any) -> "Source | Failure":
    from PIL import Image

    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else None
    if array.dtype != "uint8" or channels not in _CHANNEL_ORDERS or not array.size:
        raise OptionError(
            f"An array of {array.dtype} with the shape {array.shape} is no picture. "
            "Give uint8, as (height, width) for grey or (height, width, 3) for BGR."
        )
    height, width = array.shape[:2]
    try:
        check_pixels(width, height)
    except MalformedError as error:
        return Failure(str(error))
    mode, order = _CHANNEL_ORDERS[channels]
    return Image.frombytes(mode, (width, height), array.tobytes(), "raw", order)
