"""The errors that bad input raises. Each message gives the cause and the remedy."""

from collections.abc import Iterable

QUOTED_CHARACTERS = 40


class SteamrollersError(Exception):
    """Input that cannot be used."""

    exit_status = 1


class OptionError(SteamrollersError):
    """Options that are wrong, or do not go together."""

    exit_status = 2


class MalformedError(SteamrollersError):
    """Bytes or text that are not in the expected format at all."""


class IllegalError(SteamrollersError):
    """A well-formed map or sheet that breaks the rules, with every problem named."""

    def __init__(self, subject: str, problems: Iterable[str]) -> None:
        self.subject, self.problems = subject, tuple(problems)
        super().__init__(subject, self.problems)

    def __str__(self) -> str:
        listed = "".join(f"\n- {problem}" for problem in self.problems)
        return f"{self.subject} is not valid. Correct this and try again:{listed}"


def quoted(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # a number of thousands of digits, or nesting without end
        return "a value too long to show"
    return text if len(text) <= QUOTED_CHARACTERS else text[: QUOTED_CHARACTERS - 1] + "…"
