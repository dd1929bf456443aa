"""The most that a picture or PDF may hold. Each limit is checked before decoding."""

from steamrollers.templates.errors import MalformedError

MAX_PIXELS = 250_000_000
MAX_FILE_BYTES = 200_000_000
MAX_PAGES = 500


def check_bytes(count: int) -> None:
    if count > MAX_FILE_BYTES:
        raise MalformedError("The file is over the limit of 200 MB. Save it smaller, or split it.")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise MalformedError(
            f"It has {count} pages, over the limit of {MAX_PAGES}. Split it into smaller files."
        )


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise MalformedError(f"At {width} × {height} it is over the limit of 250 megapixels. Save it smaller.")
