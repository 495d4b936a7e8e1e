"""Which columns are inputs, when the user has not said."""

import re

import numpy as np

from bvtui.arrays import Array
from bvtui.tables.column_types import DATES
from bvtui.tables.parsed_table import Column, ParsedTable

IDENTIFIER = "looks like an identifier"
CONSTANT = "has only one value"
# The last word of a name that marks whole numbers as labels, even when they repeat.
CODES = {"id", "uid", "uuid", "zip", "zipcode", "postcode", "phone"}
# The last word of a name that marks a column as an identifier only if its whole numbers never repeat.
COUNTERS = {
    *("#", "no", "nr", "num", "number", "index", "idx", "row", "rownames", "key", "code", "serial", "record"),
    *("obs", "observation", "case", "sample", "subject", "patient", "participant", "respondent", "student", "customer"),
}


def choose_inputs(table: ParsedTable, target: str) -> tuple[list[str], dict[str, str]]:
    """The inputs, and for every other column the reason why it is left out."""
    known = ~table.columns[target].missing
    others = [name for name in table.columns if name != target]
    reasons = {name: why for name in others if (why := why_not(name, table.columns[name], known))}
    if table.labels is None:  # an array's constant columns stay, since an estimator picks columns by position
        reasons = {name: why for name, why in reasons.items() if why != CONSTANT}
    inputs = [name for name in others if name not in reasons]
    for name in list(inputs):
        if len(inputs) > 1 and _counts_rows(name, table.columns[name], first=name == others[0]):
            reasons[name] = IDENTIFIER
            inputs.remove(name)
    gaps = {name: table.columns[name].missing[known] for name in inputs}
    lacking = sum(gaps.values(), np.zeros(known.sum(), dtype=int))  # missing inputs in each row
    # A row with any missing input is dropped, so one sparse column could cost most of the table. While under half of
    # the rows are complete, leave out the emptiest column, if it lacks at least a tenth of its values.
    for name in sorted(inputs, key=lambda name: -gaps[name].sum()):
        if len(inputs) == 1 or gaps[name].mean() < 0.1 or (lacking == 0).mean() >= 0.5:
            break
        reasons[name] = f"is empty in {gaps[name].sum():,} of {known.sum():,} rows"
        inputs.remove(name)
        lacking -= gaps[name]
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
        return "holds identifiers or free text" if is_text else ""
    if coded and _whole(values):
        return IDENTIFIER
    # A date stored as a number is over 20,000: 20240131, a spreadsheet's day number (after 1954), or Unix time.
    return DATES if words[-1] in ("date", "datetime", "timestamp") and values.min() > 20_000 else ""


def _counts_rows(name: str, column: Column, first: bool) -> bool:
    """Whether the column only numbers the rows. Its name must suggest so, since a dose can run 1, 2, 3… too."""
    nameless = re.fullmatch(r"column 1|Unnamed: 0(\.\d)?|\.\.\.1", name) is not None
    if column.levels or not (nameless or _words(name)[-1] in COUNTERS):
        return False
    values = column.values[~column.missing]
    if not _whole(values) or len(np.unique(values)) < len(values):
        return False
    if name == "column 1":
        return bool(values.min() in (0, 1) and values.max() < 2 * len(values))
    return first or nameless or bool(np.ptp(values) == len(values) - 1)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+|#", spaced.lower()) or [""]


def _whole(values: Array) -> bool:
    return np.array_equal(values, np.rint(values))
