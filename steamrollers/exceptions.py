"""The errors that bad input raises, and the exit statuses. Each message gives the cause and the remedy."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

from steamrollers.i18n import Message, Text
from steamrollers.messages import FormatMsg

QUOTED_CHARACTERS = 40


class ExitStatus(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    REVIEW = 3
    INTERRUPTED = 130


class SteamrollersError(Exception):
    """Input that cannot be used."""

    exit_status = ExitStatus.FAILED

    def __init__(self, message: Text) -> None:
        self.message = message  # `args` stays as the subclass was called, so that pickle can call it again

    def __str__(self) -> str:
        return str(self.message)


class OptionError(SteamrollersError):
    """Options that are wrong, or do not go together."""

    exit_status = ExitStatus.USAGE


class MalformedError(SteamrollersError):
    """Bytes or text that are not in the expected format at all."""


class ValidationError(SteamrollersError):
    """A well-formed map or sheet that breaks the rules, with every problem named."""

    def __init__(self, heading: Message, problems: Sequence[Text]) -> None:
        self.problems = tuple(problems)
        super().__init__(heading(problems=self.problems))


@contextmanager
def errors_in_file(path: object, invalid: Message = FormatMsg.FILE_INVALID) -> Iterator[None]:
    """Makes an error name the file that it is about. `invalid` heads a list of problems."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError(invalid(path=path), error.problems) from None
    except SteamrollersError as error:
        raise type(error)(FormatMsg.AT(where=path, cause=error.message)) from None


def quoted(value: object) -> Text:
    """A user's value for a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # a number of thousands of digits, or nesting without end
        return FormatMsg.LONG_VALUE
    return text if len(text) <= QUOTED_CHARACTERS else text[: QUOTED_CHARACTERS - 1] + "…"


class NotFoundError(SteamrollersError):
    """A game or sheet that is no longer there."""


class ConflictError(SteamrollersError):
    """An edit did not find what it expected."""
