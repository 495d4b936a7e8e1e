"""The column to predict: named, worked out from one column, or else the last that can be one."""

import re
from dataclasses import replace

import numpy as np

from bvtui.arrays import LARGEST_PREDICTION
from bvtui.errors import InputError, quote
from bvtui.expressions.function import parse_function
from bvtui.tables.default_inputs import why_not
from bvtui.tables.parsed_table import MAX_CLASSES, Column, Fault, ParsedTable, listing


def usual_target(table: ParsedTable) -> str:
    names = list(table.columns)
    if table.is_pair:
        return names[-1]
    return next((name for name in names[:0:-1] if not _why_not_usual(name, table.columns[name])), names[-1])


def _why_not_usual(name: str, column: Column) -> str:
    if column.levels and (column.missing.mean() > 0.5 or not "".join(column.levels).strip(",; ")):
        return "holds remarks"
    return why_not(name, column, ~column.missing) or _why_never(column)


def _why_never(column: Column) -> str:
    if len(column.levels) > MAX_CLASSES:
        return f"has {len(column.levels)} different texts, and there may be {MAX_CLASSES} classes"
    return "is empty" if column.missing.all() else column.unusable


def with_target(table: ParsedTable, wanted: str | None, classify: bool | None) -> tuple[ParsedTable, str]:
    """The target's name, and a table that has such a column."""
    table, name = (table, usual_target(table)) if wanted is None else named_target(table, wanted)
    column, names = table.columns[name], list(table.columns)
    if column.fault:
        raise table.refusal(name, column.fault)
    reason = _why_never(column) if wanted else _why_not_usual(name, column)
    if column.levels and classify is False:
        reason = f"holds classes such as {quote(column.levels[0])} and not numbers"
    if reason and wanted is None:
        raise InputError(f"the last column, {quote(name)}, {reason}; name the column to predict", "target")
    if reason:
        raise InputError(f"{quote(name)} {reason}", "target")
    if wanted is None and name != names[-1]:
        passed = listing(names[names.index(name) + 1 :])
        table = replace(table, notes=(f"{passed} cannot be the target; --target names another.", *table.notes))
    return table, name


def named_target(table: ParsedTable, wanted: str) -> tuple[ParsedTable, str]:
    """An expression in one column, such as log(price), takes that column's place under its own text."""
    names = "|".join(map(re.escape, sorted(table.columns, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w.])(?:{names})(?![\w(])", re.IGNORECASE)
    mentioned = {name.casefold(): name for name in pattern.findall(wanted)}
    exact = wanted.strip().casefold() in map(str.casefold, table.columns)
    if exact or not mentioned or not re.search(r"[-+*/^(<>]", pattern.sub("x", wanted)):
        return table, table.find(wanted, "target")
    if len(mentioned) > 1:
        raise InputError(f"an expression may use one column, and this has {listing([*mentioned.values()])}", "target")
    base = table.find(mentioned.popitem()[1], "target")
    column = table.columns[base]
    if column.fault:
        raise table.refusal(base, column.fault)
    if column.levels or column.unusable:
        raise InputError(f"{quote(base)} does not hold numbers, so {quote(wanted)} cannot be worked out", "target")
    try:
        values = np.where(column.missing, np.nan, parse_function(pattern.sub("x", wanted))(column.values))
    except InputError as error:
        raise InputError(f"with x for {quote(base)}, {error.reason}", "target") from None
    if (undefined := ~(abs(values) < LARGEST_PREDICTION) & ~column.missing).any():
        row = int(undefined.argmax())
        raise table.refusal(base, Fault(row, f"{column.values[row]:g}", f"gives {wanted} no finite value"))
    columns = dict((wanted, Column(values)) if name == base else (name, one) for name, one in table.columns.items())
    return replace(table, columns=columns), wanted
