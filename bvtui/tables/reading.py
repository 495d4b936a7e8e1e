"""From whatever the user gave, to the usable rows of a target and its inputs."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bvtui.errors import InputError, quote
from bvtui.tables import bundled, python_data
from bvtui.tables.category_codes import as_classes, recoded, used_levels
from bvtui.tables.clean_table import CleanTable, Form
from bvtui.tables.default_inputs import CONSTANT, IDENTIFIER, choose_inputs, why_not
from bvtui.tables.files import read_file
from bvtui.tables.parsed_table import MAX_CLASSES, MAX_WIDTH, Column, Fault, ParsedTable, listing


def read_clean_table(
    data: object,
    target: str | None = None,
    columns: Sequence[str] | None = None,
    classify: bool | None = None,
    like: CleanTable | None = None,
) -> CleanTable:
    """Read a path, a DataFrame, a pair (X, y) or a bundled table.

    `classify` is None to go by what the target holds. `like` is a training table, which then settles the target, the
    inputs and every code.
    """
    if like is None:
        return _read_training(_table(data), target, columns, classify)
    try:
        return _read_test(_table(data), like)
    except InputError as error:
        raise InputError(error.reason, "test") from None


def column_names(data: object) -> tuple[str, ...]:
    return tuple(_table(data).columns)


def _table(data: object) -> ParsedTable:
    if isinstance(data, str) and data.lower().startswith(bundled.PREFIX):
        return bundled.read_bundled(data)
    if isinstance(data, str | os.PathLike):
        return read_file(os.fsdecode(data))
    if python_data.is_pandas(data, "DataFrame"):
        return python_data.read_frame(data)
    if isinstance(data, tuple | list) and len(data) == 2:
        return python_data.read_pair(*data)
    raise InputError(f"expected a file's path, a pandas DataFrame or a pair (X, y), not {type(data).__name__}", "data")


def _read_training(
    table: ParsedTable, wanted: str | None, columns: Sequence[str] | None, classify: bool | None
) -> CleanTable:
    if len(table.rows) == 0:
        raise InputError(f"{table.name} has no rows", "data")
    if len(table.columns) < 2:
        raise InputError(f"{table.name} needs at least two columns, an input and a target", "data")
    target = _target(table, wanted, classify)
    reasons: dict[str, str] = {}
    if columns is None or len(columns) == 0:
        inputs, reasons = choose_inputs(table, target)
    else:
        inputs = _named_inputs(table, target, columns)
    if not inputs:
        why = "; ".join(f"{quote(name)} {reason}" for name, reason in list(reasons.items())[:5])
        raise InputError(f"{table.name} has no column to use as an input: {why}", "data")
    for name in inputs:
        if fault := table.columns[name].fault:
            raise table.refusal(name, fault, ", or choose inputs without this column")

    rows = _complete(table, {name: table.columns[name] for name in [*inputs, target]})
    labels = used_levels(table.columns[target], rows)
    if labels.levels or classify:
        labels = as_classes(labels, target)
    elif labels.values.min() == labels.values.max():
        raise InputError(f"the target {quote(target)} has only one value, so there is nothing to predict", "target")
    chosen = {name: used_levels(table.columns[name], rows) for name in inputs}
    width = sum(len(column.levels) or 1 for column in chosen.values())
    if width > MAX_WIDTH:
        reason = f"with a column for each category there are {width:,} inputs, and the limit is {MAX_WIDTH:,}"
        raise InputError(f"{reason}; choose fewer columns", "columns")
    if classify is None and not labels.levels and np.isin(labels.values, (0, 1)).all():
        labels = replace(labels, note="is all 0 and 1, and is read as numbers; for classes, set the task to classify")
    return _clean_table(table, target, labels, chosen, reasons)


def _target(table: ParsedTable, wanted: str | None, classify: bool | None) -> str:
    name = list(table.columns)[-1] if wanted is None else table.find(wanted, "target")
    column = table.columns[name]
    if column.fault:
        raise table.refusal(name, column.fault)
    reason = column.unusable
    if column.missing.all():
        reason = "is empty"
    if wanted is None and (why := why_not(name, column, ~column.missing)) in (IDENTIFIER, CONSTANT):
        reason = why
    if column.levels and classify is False:
        reason = f"holds classes such as {quote(column.levels[0])} and not numbers"
    if len(column.levels) > MAX_CLASSES:
        reason = f"has {len(column.levels)} different texts, and there may be {MAX_CLASSES} classes"
    if reason and wanted is None:
        raise InputError(f"the last column, {quote(name)}, {reason}; name the column to predict", "target")
    if reason:
        raise InputError(f"{quote(name)} {reason}", "target")
    return name


def _named_inputs(table: ParsedTable, target: str, columns: Sequence[str]) -> list[str]:
    names = [columns] if isinstance(columns, str) else columns
    inputs = list(dict.fromkeys(table.find(name, "columns") for name in names))
    for name in inputs:
        if name == target:
            raise InputError(f"{quote(name)} is the target, so it cannot be an input too", "columns")
        if table.columns[name].unusable:
            raise InputError(f"{quote(name)} cannot be an input: it {table.columns[name].unusable}", "columns")
    return inputs


def _complete(table: ParsedTable, columns: dict[str, Column]) -> NDArray[np.bool_]:
    rows = np.ones(len(table.rows), dtype=bool)
    for column in columns.values():
        rows &= ~column.missing
    if not rows.any():
        raise InputError(f"no row of {table.name} is complete; the emptiest column is {_emptiest(columns)}", "data")
    return rows


def _emptiest(columns: dict[str, Column]) -> str:
    return quote(max(columns, key=lambda name: columns[name].missing.sum()))


def _read_test(table: ParsedTable, like: CleanTable) -> CleanTable:
    wanted = [*like.inputs, like.target]
    if table.named:
        names = [table.find(name, "test") for name in like.inputs]
        is_pair = table.source is None and list(table.columns)[-1] == "y" and "y" not in names
        names.append("y" if is_pair and like.target not in table.columns else table.find(like.target, "test"))
    elif len(table.columns) == len(like.columns):
        names = [list(table.columns)[like.columns.index(name)] for name in wanted]
    else:
        sizes = f"{len(table.columns)} columns without names, and the training table has {len(like.columns)}"
        raise InputError(f"{table.name} has {sizes}")
    found = {}
    for name, own, levels in zip(wanted, names, [*like.levels, like.classes], strict=True):
        column = table.columns[own]
        if column.unusable:
            raise InputError(f"in {table.name}, {quote(own)} {column.unusable}")
        if column.fault:
            raise table.refusal(own, column.fault)
        if column.levels and not levels:
            position = int(np.argmin(column.missing))
            cell = column.levels[int(column.values[position])]
            raise table.refusal(own, Fault(position, cell, "is not a number, as it is in the training table"))
        found[name] = column
    rows = _complete(table, found)

    labels = recoded(used_levels(found[like.target], rows), like.classes, like.classes)
    if len(labels.levels) > len(like.classes):
        position = int(np.flatnonzero(rows)[np.argmax(labels.values == len(like.classes))])
        reason = f"is not a class of the training table, which has {listing(like.classes)}"
        raise table.refusal(names[-1], Fault(position, labels.levels[len(like.classes)], reason))
    chosen = {}
    forms = []
    for name, levels, form in zip(like.inputs, like.levels, like.forms, strict=True):
        chosen[name] = recoded(used_levels(found[name], rows), levels, form.categories)
        forms.append(form.with_categories(chosen[name].categories))
    return replace(_clean_table(table, like.target, labels, chosen, {}), forms=tuple(forms), framed=like.framed)


def _clean_table(
    table: ParsedTable, target: str, labels: Column, inputs: dict[str, Column], reasons: dict[str, str]
) -> CleanTable:
    notes = list(table.notes)
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        notes.append(f"Left out {listing(names)}: {'it' if len(names) == 1 else 'each'} {reason}.")
    used = {**inputs, target: labels}
    notes += [f"Column {quote(name)} {column.note}." for name, column in used.items() if column.note]
    gaps = {name: int(table.columns[name].missing.sum()) for name in used if name in table.columns}
    if worst := [f"{quote(name)} in {gaps[name]:,}" for name in sorted(gaps, key=lambda n: -gaps[n])[:4] if gaps[name]]:
        notes.append(f"Of the rows that were dropped, these columns were missing: {', '.join(worst)}.")
    came_as = dict(zip(table.columns, table.labels or table.columns, strict=True))
    return CleanTable(
        name=table.name,
        source=table.source,
        target=target,
        inputs=tuple(inputs),
        numbers=np.column_stack([column.values for column in inputs.values()]),
        levels=tuple(column.levels for column in inputs.values()),
        y=labels.values.copy(),
        classes=labels.levels,
        dropped=len(table.rows) - len(labels.values),
        left_out=tuple(reasons),
        notes=tuple(notes),
        credit=table.credit,
        columns=tuple(table.columns),
        forms=tuple(Form(came_as.get(name), column.dtype, column.categories) for name, column in inputs.items()),
        framed=table.labels is not None,
    )
