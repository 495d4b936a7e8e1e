"""How people write numbers, dates and missing values in a cell."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from bvtui.arrays import Array

_SHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "?", ".", "..", "-", "--", "–", "—", *_SHEET_ERRORS}
# "none", "missing" and "unknown" mean a missing value only among numbers; among words they can be categories.
MISSING_NUMBER = {*MISSING, "none", "missing", "unknown"}

CURRENCY = "$€£¥₹₩₽"
_GAPS = " '’\u00a0\u202f\u2009"


def _number(point: str, group: str) -> re.Pattern[str]:
    point, group = re.escape(point), re.escape(group)
    # Digits are ungrouped, grouped in threes, or grouped in the Indian way: 12,34,567.
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}{_GAPS}]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    digits = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:e[-+−]?\d+)?"
    sign, money, gap = "[-+−–]", f"[{CURRENCY}]", f"[{_GAPS}]*"
    after = f"(?:{gap}[%{CURRENCY}])?"
    signed = rf"(?:{sign}?(?:{money}{gap})?|{money}{gap}{sign}){digits}{after}"
    owed = rf"(?:{money}{gap})?\({money}?{digits}{after}\){after}"  # accounting style: (12) is -12
    return re.compile(rf"{signed}|{owed}|{digits}-|{sign}?inf(?:inity)?", re.IGNORECASE | re.ASCII)


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}  # by decimal mark
AMOUNT = re.compile(r"(?P<before>[<>~≈≤≥]=? ?|[^\W\d_]{2,}[.$]? |[A-Z]{1,2}\$)?(?P<number>[-+−]?\d(?:[\d.,' ]*\d)?)"
                    r"(?P<after>\s?(?!(?:st|nd|rd|th)\b)(?:[^\W\d_]|°)[^\d\s]{0,11}[23]?)?")  # fmt: skip

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?)?"
_DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})",
    r"(?:19|20)\d\d[-/][01]\d|[01]?\d/(?:19|20)\d\d",
    rf"\d\d?(?:st|nd|rd|th|\.)?[- ]?{_MONTH}(?:,?[- ]?\d{{2,4}})?",
    rf"{_MONTH}[- ]\d{{1,4}}(?:st|nd|rd|th)?(?:,? \d{{4}})?",
)
TIME_OF_DAY = re.compile(_TIME, re.IGNORECASE)
DATE = re.compile(rf"(?:[a-z]{{3,9}},? )?(?:{'|'.join(_DAYS)})(?:(?:t|,? ){_TIME})?|{_TIME}", re.IGNORECASE)


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in NUMBER.values())


def is_word(text: str) -> bool:
    return text.lower() not in MISSING_NUMBER and not is_number(text)


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark by majority vote, or None on a tie. 1.5 and 1,234.5 vote; 12 and 1,234 fit either mark."""
    lead = 0
    for text in texts:
        lead += bool(NUMBER["."].fullmatch(text)) - bool(NUMBER[","].fullmatch(text))
    if lead == 0:
        return None
    return "." if lead > 0 else ","


def to_numbers(texts: Sequence[str], mark: str) -> Array:
    """The values of cells that all match NUMBER[mark]. They are rewritten as one string, for speed."""
    joined = "\n".join(texts)
    group = "," if mark == "." else "."
    for sign in f"{group}{CURRENCY}{_GAPS}%)":
        joined = joined.replace(sign, "")
    for sign in "−–(":
        joined = joined.replace(sign, "-")
    if "-\n" in joined or joined.endswith("-"):
        joined = re.sub(r"(?m)^(.*)-$", r"-\1", joined)
    return np.array(joined.replace(mark, ".").split(), dtype=np.float64)
