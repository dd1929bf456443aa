"""Python cannot wait for the browser. It gives the request up, says what it lacks, and is asked again."""

from enum import StrEnum


class Lack(StrEnum):
    PART = "part"  # libraries that have not been loaded
    FILES = "files"  # stored pictures that have not been fetched
    PIXELS = "pixels"  # a photo that the browser has not decoded


class Wanted(BaseException):
    """It is no `Exception`, so that it passes the handlers that turn an error into a reply."""

    def __init__(self, lack: Lack, what: object) -> None:
        super().__init__(lack, what)
        self.lack, self.what = lack, what
