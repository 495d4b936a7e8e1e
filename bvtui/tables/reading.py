"""From whatever the user gave, to the usable rows of a target and its inputs."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bvtui.errors import InputError, quote
from bvtui.tables import bundled, python_data
from bvtui.tables.category_codes import as_classes, recoded, used_levels
from bvtui.tables.clean_table import CleanTable, Form, Text
from bvtui.tables.column_types import Style, as_category
from bvtui.tables.files import read_file
from bvtui.tables.parsed_table import MAX_WIDTH, Column, Fault, ParsedTable, listing
from bvtui.tables.related_rows import shared_groups
from bvtui.tables.request import Request
from bvtui.tables.roles import assign_roles
from bvtui.tables.target import named_target, usual_target, with_target


def read_clean_table(data: object, request: Request, like: CleanTable | None = None) -> CleanTable:
    """Read a path, a DataFrame, a pair (X, y) or a bundled table.

    `like` is a training table, which then settles the target, the inputs and every code.
    """
    if like is None:
        return _read_training(_table(data, request), request)
    try:
        return _read_test(_table(data, replace(request, sheet=None)), like)
    except InputError as error:
        raise InputError(error.reason, "test") from None


def column_names(data: object) -> tuple[str, ...]:
    return tuple(_table(data, Request()).columns)


def _table(data: object, request: Request) -> ParsedTable:
    style = Style(missing=request.missing or ())
    if isinstance(data, str | os.PathLike) and not str(data).lower().startswith(bundled.PREFIX):
        return read_file(os.fsdecode(data), request.sheet, style.missing)
    if request.sheet:
        raise InputError("only a workbook has sheets", "sheet")
    if isinstance(data, str):
        return bundled.read_bundled(data, style)
    if python_data.is_frame(data):
        return python_data.read_frame(data, style)
    if isinstance(data, tuple | list) and len(data) == 2:
        return python_data.read_pair(data[0], data[1], style)
    raise InputError(f"expected a file's path, a DataFrame or a pair (X, y), not {type(data).__name__}", "data")


def _read_training(whole: ParsedTable, request: Request) -> CleanTable:
    if len(whole.rows) == 0:
        raise InputError(f"{whole.name} has no rows", "data")
    if len(whole.columns) < 2:
        raise InputError(f"{whole.name} needs at least two columns, an input and a target", "data")
    table, target = with_target(whole, request.target, request.classify)
    column = table.columns[target]
    labels = used_levels(column, np.flatnonzero(~column.missing))
    if labels.levels or request.classify:
        as_classes(labels, target)
        table = replace(table, columns=table.columns | {target: as_category(column)})
    elif labels.values.min() == labels.values.max():
        raise InputError(f"the target {quote(target)} has only one value, so there is nothing to predict", "target")

    roles = assign_roles(table, target, request)
    labels = used_levels(table.columns[target], roles.rows)
    if request.classify is None and not labels.levels and np.isin(labels.values, (0, 1)).all():
        labels = replace(labels, note="is all 0 and 1, and is read as numbers; for classes, set the task to classify")
    chosen = {name: used_levels(column, roles.rows) for name, column in roles.inputs.items()}
    width = sum(len(column.levels) or 1 for column in chosen.values())
    if width > MAX_WIDTH:
        reason = f"with a column for each category there are {width:,} inputs, and the limit is {MAX_WIDTH:,}"
        raise InputError(f"{reason}; choose fewer columns", "columns")
    passed = [name for name in roles.named or table.columns if name in (*chosen, *roles.texts)]
    return replace(
        _clean_table(table, target, labels, chosen, roles.notes),
        left_out=tuple(roles.left_out),
        columns=tuple(whole.columns),
        texts=tuple(_text(table, name, passed.index(name), roles.rows) for name in passed if name in roles.texts),
        relation=roles.relation,
        codes=roles.codes,
        leaks=roles.leaks,
        stand_ins=roles.stand_ins,
        usual_target=usual_target(whole) if request.target else target,
    )


def _text(table: ParsedTable, name: str, place: int, rows: np.ndarray) -> Text:
    column, label = table.columns[name], list(table.labels or ())[list(table.columns).index(name)]
    cells = column.categories if column.cells is None else column.cells
    return Text(name, place, Form(label, column.dtype, cells), column.values[rows])


def _read_test(table: ParsedTable, like: CleanTable) -> CleanTable:
    if not table.named:
        if len(table.columns) != len(like.columns):
            sizes = f"{len(table.columns)} columns without names, and the training table has {len(like.columns)}"
            raise InputError(f"{table.name} has {sizes}")
        table = replace(table, columns=dict(zip(like.columns, table.columns.values(), strict=True)))
    names = [table.find(name, "test") for name in like.inputs]
    unnamed = table.is_pair and list(table.columns)[-1] == "y" and like.target not in table.columns
    table, target = named_target(table, "y" if unnamed else like.target)
    found = {}
    for name, own, levels in zip(
        [*like.inputs, like.target], [*names, target], [*like.levels, like.classes], strict=True
    ):
        column = as_category(table.columns[own]) if name in like.codes else table.columns[own]
        if column.unusable:
            raise InputError(f"in {table.name}, {quote(own)} {column.unusable}")
        if column.fault:
            raise table.refusal(own, column.fault)
        if column.levels and not levels:
            position = int(np.argmin(column.missing))
            cell = column.levels[int(column.values[position])]
            raise table.refusal(own, Fault(position, cell, "is not a number, as it is in the training table"))
        found[name] = column
    rows = np.flatnonzero(~found[like.target].missing)
    if not len(rows):
        raise InputError(f"in {table.name}, the target {quote(target)} is empty")

    labels = recoded(used_levels(found[like.target], rows), like.classes, like.classes)
    if len(labels.levels) > len(like.classes):
        position = int(rows[np.argmax(labels.values == len(like.classes))])
        reason = f"is not a class of the training table, which has {listing(like.classes)}"
        raise table.refusal(target, Fault(position, labels.levels[len(like.classes)], reason))
    chosen = {}
    forms = []
    for name, levels, form in zip(like.inputs, like.levels, like.forms, strict=True):
        chosen[name] = recoded(used_levels(found[name], rows), levels, tuple(form.categories))
        forms.append(form.with_categories(chosen[name].categories))
    texts = [text for text in like.texts if text.name in table.columns and table.labels]
    return replace(
        _clean_table(table, like.target, labels, chosen, ()),
        forms=tuple(forms),
        framed=like.framed,
        shared_groups=shared_groups(like.relation, table),
        texts=tuple(_text(table, text.name, text.place, rows) for text in texts),
    )


def _clean_table(
    table: ParsedTable, target: str, labels: Column, inputs: dict[str, Column], notes: Sequence[str]
) -> CleanTable:
    used = {**inputs, target: labels}
    notes = [*notes, *table.notes, *(f"Column {quote(name)} {one.note}." for name, one in used.items() if one.note)]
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
        left_out=(),
        notes=tuple(notes),
        credit=table.credit,
        columns=tuple(table.columns),
        forms=tuple(Form(came_as.get(name), column.dtype, column.categories) for name, column in inputs.items()),
        framed=table.labels is not None,
        labels=np.array(labels.categories, dtype=int if labels.dtype.kind in "iu" else None),
        gaps={name: count for name, column in inputs.items() if (count := int(column.missing.sum()))},
        version=table.version,
    )
