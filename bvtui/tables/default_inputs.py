"""Which columns are inputs, when the user has not said."""

import re

import numpy as np

from bvtui.arrays import Array
from bvtui.tables.column_types import DATES, FREE_TEXT
from bvtui.tables.copies import repeats
from bvtui.tables.parsed_table import Column, ParsedTable

IDENTIFIER = "looks like an identifier"
CONSTANT = "has only one value"
# The last word of a name that marks whole numbers as labels, even when they repeat.
CODES = {"id", "uid", "uuid", "zip", "zipcode", "postcode", "phone"}
# The last word of a name that marks a column as an identifier only if its whole numbers never repeat.
COUNTERS = {
    *("#", "no", "nr", "num", "number", "index", "idx", "row", "rownames", "key", "code", "serial", "record"),
    *("obs", "observation", "case", "sample", "names", ""),
}
SUBJECTS = {"subject", "patient", "participant", "respondent", "student", "customer"}


def choose_inputs(table: ParsedTable, target: str, others: list[str]) -> tuple[list[str], dict[str, str]]:
    """The inputs among the `others`, and for each of the rest the reason why it is left out."""
    known = ~table.columns[target].missing
    reasons = {name: why for name in others if (why := why_not(name, table.columns[name], known))}
    if table.labels is None:  # an array's constant columns stay, since an estimator picks columns by position
        reasons = {name: why for name, why in reasons.items() if why != CONSTANT}
    inputs = [name for name in others if name not in reasons]
    for name in list(inputs):
        if len(inputs) > 1 and _counts_rows(table, name, target):
            reasons[name] = IDENTIFIER
            inputs.remove(name)
    return inputs, {name: reasons[name] for name in others if name in reasons}


def why_not(name: str, column: Column, rows: np.ndarray) -> str:
    """Why the column is useless as an input on the rows in the mask `rows`, or "" if it is usable."""
    if column.unusable:
        return column.unusable
    words = _words(name)
    coded = words[-1] in CODES or words[-2:] in (["zip", "code"], ["postal", "code"], ["phone", "number"])
    if column.fault:
        return IDENTIFIER if coded else ""
    values = column.values[rows & ~column.missing]
    if len(values) == 0:
        return "is empty"
    if values.min() == values.max():
        return CONSTANT
    if column.levels:
        distinct = len(np.unique(values))
        is_text = distinct > max(10, len(values) / 2) or distinct == len(values) > 3
        return FREE_TEXT if is_text else ""
    if coded and _whole(values):
        return IDENTIFIER
    return DATES if is_date_number(name, column) else ""


def is_date_number(name: str, column: Column) -> bool:
    """A date stored as a number is over 20,000: 20240131, a spreadsheet's day number (after 1954), or Unix time."""
    return last_word(name) in ("date", "datetime", "timestamp") and not (column.values <= 20_000).any()


def _counts_rows(table: ParsedTable, name: str, target: str) -> bool:
    """Whether the column only numbers the rows. A dose can run 1, 2, 3… too, so more evidence than that is needed."""
    column = table.columns[name]
    values = column.values[~column.missing] if column.missing.any() else column.values
    if column.levels or column.fault or not _whole(values) or repeats(values):
        return False
    unbroken, y = np.ptp(values) == len(values) - 1, table.columns[target].values[~column.missing]
    changes = np.diff(y[np.argsort(values)])
    if unbroken and len(y) >= 20 and not ((changes < 0).any() and (changes > 0).any()):
        return True  # the rows were sorted by the target, and then numbered
    if name == "column 1" and not table.named:
        return bool(values.min() in (0, 1) and values.max() < 2 * len(values))
    if re.fullmatch(r"column 1|Unnamed: 0(\.\d)?|\.\.\.1", name):
        return True
    return last_word(name) in COUNTERS | SUBJECTS and bool(unbroken or name == next(iter(table.columns)))


def is_named_code(name: str) -> bool:
    """Whether the name says that the column tells who or what a row is about."""
    return last_word(name) in CODES | SUBJECTS


def last_word(name: str) -> str:
    return _words(name)[-1]


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+|#", spaced.lower()) or [""]


def _whole(values: Array) -> bool:
    return np.array_equal(values, np.rint(values))
