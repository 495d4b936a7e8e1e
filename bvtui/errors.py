"""What goes wrong, in words for the person who typed it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A value that cannot be used. `option` is the public name of the option at fault, if there is one."""

    def __init__(self, reason: str, option: str | None = None) -> None:
        self.reason = printable(reason)
        self.option = option
        super().__init__(f"{option}: {self.reason}" if option else self.reason)


def printable(text: str) -> str:
    """Replace the control characters that a terminal would obey, and surrogates that it cannot encode."""
    return "".join(
        "\ufffd" if (c < " " and c != "\n") or "\x7f" <= c <= "\x9f" or "\ud800" <= c <= "\udfff" else c for c in text
    )


def quote(value: object) -> str:
    """A value as a message shows it: in quotes, on one line, and short."""
    text = " ".join(str(value).split())
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def suggest(word: str, known: Iterable[str]) -> str:
    """The near miss of a word, or else everything that is allowed."""
    names = list(known)
    close = get_close_matches(word.lower()[:60], names, n=1)
    return f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(names)}"


class BadValueAtPoint(InputError):
    """A function gives a value that cannot be used at some x, which the reason names."""
