"""The codes of categories and classes."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bvtui.errors import InputError, quote
from bvtui.tables.column_types import fold, number_name
from bvtui.tables.parsed_table import MAX_CLASSES, Column


def used_levels(column: Column, rows: NDArray[np.bool_]) -> Column:
    """The column cut to `rows` (none of them missing), with unused categories dropped and the rest renumbered."""
    values = column.values if rows.all() else column.values[rows]
    if not column.levels:
        return replace(column, values=values)
    codes = values.astype(np.intp)
    used = np.flatnonzero(np.bincount(codes))
    return replace(
        column,
        values=np.searchsorted(used, codes).astype(np.float64),
        levels=tuple(column.levels[code] for code in used),
        categories=tuple(column.categories[code] for code in used),
    )


def as_classes(column: Column, name: str) -> Column:
    count = len(column.levels) or len(np.unique(column.values))
    if count > MAX_CLASSES:
        raise InputError(
            f"{quote(name)} has {count:,} different values, and there may be {MAX_CLASSES} classes", "target"
        )
    column = _as_levels(column)
    if count < 2:
        reason = f"{quote(name)} is {quote(column.levels[0])} in every usable row, and there must be at least 2 classes"
        raise InputError(reason, "target")
    return column


def _as_levels(column: Column) -> Column:
    if column.levels:
        return column
    distinct, codes = np.unique(column.values, return_inverse=True)
    names = tuple(map(number_name, distinct))
    return replace(column, values=codes.astype(np.float64), levels=names, categories=names)


def recoded(column: Column, levels: tuple[str, ...], categories: tuple[object, ...]) -> Column:
    """Recode a test column to the training column's `levels`, if any. An unseen category gets the next free code."""
    if not levels:
        return column
    column = _as_levels(column)
    exact = {level: code for code, level in enumerate(levels)}
    alike = {fold(level): code for code, level in enumerate(levels)}
    names = list(levels)
    values = list(categories)
    codes = []
    for level, category in zip(column.levels, column.categories, strict=True):
        code = exact.get(level, alike.get(fold(level), len(names)))
        if code == len(names):
            names.append(level)
            values.append(category)
        codes.append(code)
    recode = np.array(codes, dtype=np.float64)
    return replace(column, values=recode[column.values.astype(np.intp)], levels=tuple(names), categories=tuple(values))
