"""Python cannot await the browser. It aborts the request, names what is missing, and is called again."""

from enum import StrEnum


class ResourceKind(StrEnum):
    PART = "part"  # libraries that have not been loaded
    FILES = "files"  # stored pictures that have not been fetched
    PIXELS = "pixels"  # a photo that the browser has not decoded


class MissingResource(BaseException):
    """A `BaseException`, so that error handlers do not turn it into a reply."""

    def __init__(self, lack: ResourceKind, what: object) -> None:
        super().__init__(lack, what)
        self.lack, self.what = lack, what
