"""Backslashes in TOML's double quotes that were meant for LaTeX: "\\rho" would load as a line break and "ho"."""

import itertools
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bvtui.errors import InputError

# TOML comments and 'literal' strings are matched only so that a " inside one is not taken to start a string.
PIECE = re.compile(
    r'''\#.*
    | (?P<step>^[ \t]*\[\[[ \t]*step[ \t]*\]\])
    | (?<![\w-])(?P<key>[\w-]+)[ \t]*=
    | \'\'\'(?s:.*?)(?:\'{3,5}|\Z) | '[^'\n]*'?
    | (?P<basic>"""(?:[^\\]|\\(?s:.))*?(?:"{3,5}|\\?\Z) | "(?:[^"\\\n]|\\.)*"?)''',
    re.VERBOSE | re.MULTILINE,
)
ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[a-zA-Z]+|.)")
VALID = re.compile(r'\\(?:[btnfr"\\\s]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})')
# LaTeX commands that are also valid TOML escapes. A real \n or \t often comes before a word, so only known commands
# count there; \b, \f or \r before a word is taken to be LaTeX.
COMMAND = re.compile(
    r"""\\(?:[bf][a-zA-Z]+ | r[a-z]+
    | n(?:abla|eq|eg|ot|otin|ewline|ewcommand|orm|oindent|onumber|ormalsize|olimits|[lg]eq|sim|[ew]arrow|subseteq)
    | t(?:heta|au|imes|ilde|anh?|o|op|frac|binom|r|t|ag|iny|herefore|hinspace|ext[a-z]*|riangle[a-z]*))""",
    re.VERBOSE,
)
SHORT_COMMANDS = (r"\nu", r"\ne", r"\ni")  # LaTeX, or else a line break before u, e or i
LINE_END = re.compile(r"(?:[.:;!?]|[^\W\d_]{2}|\\n)$")
MATHS = re.compile(r"\$[^\s\d$][^$]{0,200}(?<!\s)\$")
PROSE_KEYS = ("title", "caption", "ask")
SPACE_IN_EXPRESSION = re.compile(r"\\ne|\\r(?!ight|vert|floor|ceil)[a-z]+")


class Mistake(NamedTuple):
    step: int  # the number of the lesson's [[step]], or 0 above the first one
    key: str
    start: int
    escape: str


def check_escapes(text: str, unread: Collection[str] = ()) -> None:
    """Refuse a LaTeX backslash in double quotes. Under the `unread` keys, refuse only escapes invalid in TOML."""
    for mistake in _mistakes(text):
        if mistake.key not in unread or not VALID.match(mistake.escape):
            line = text.count("\n", 0, mistake.start) + 1
            step = f"step {mistake.step}: " if mistake.step else ""
            raise InputError(
                f"{step}{mistake.key}: in double quotes, the backslash of {mistake.escape[:30]} on line {line} starts "
                "an escape; put the text in single quotes ('...'), or type the symbol itself, such as β or θ"
            )


def keep_backslashes(text: str) -> str:
    """Double LaTeX backslashes so that TOML keeps them. In an expression, "1 +\\ne" stays a line break and e."""
    starts = [
        mistake.start
        for mistake in _mistakes(text)
        if mistake.key in PROSE_KEYS or not SPACE_IN_EXPRESSION.fullmatch(mistake.escape)
    ]
    return "\\".join(text[start:stop] for start, stop in itertools.pairwise([0, *starts, len(text)]))


def _mistakes(text: str) -> Iterator[Mistake]:
    steps = 0
    key = ""
    for piece in PIECE.finditer(text):
        if piece["step"]:
            steps += 1
        elif piece["key"]:
            key = piece["key"]
        for escape in ESCAPE.finditer(piece["basic"] or ""):
            if not VALID.match(escape[0]) or _is_latex(escape):
                yield Mistake(steps, key, piece.start() + escape.start(), escape[0])


def _is_latex(escape: re.Match[str]) -> bool:
    if escape[0] not in SHORT_COMMANDS:
        return bool(COMMAND.fullmatch(escape[0]))
    start = max(escape.start() - 200, 0)
    before, after = escape.string[start : escape.start()], escape.string[escape.end() : escape.end() + 200]
    if any(maths.start() < len(before) < maths.end() for maths in MATHS.finditer(before + escape[0] + after)):
        return True
    abbreviation = re.match(r"\.[a-z]\.", after)  # e.g. and i.e.
    return not abbreviation and not LINE_END.search(before[-2:])
