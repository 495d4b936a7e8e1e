"""The codes of categories and classes."""

from dataclasses import replace

import numpy as np

from bvtui.errors import InputError, quote
from bvtui.tables.column_types import as_category, fold
from bvtui.tables.parsed_table import MAX_CLASSES, Column


def used_levels(column: Column, rows: np.ndarray) -> Column:
    """The column at the numbered `rows`, with unused categories dropped and the rest renumbered."""
    values = column.values[rows]
    if not column.levels:
        return replace(column, values=values)
    used = np.flatnonzero(np.bincount(values[~np.isnan(values)].astype(np.intp)))
    return replace(
        column,
        values=np.where(np.isnan(values), np.nan, np.searchsorted(used, values)),
        levels=tuple(column.levels[code] for code in used),
        categories=tuple(column.categories[code] for code in used),
    )


def as_classes(column: Column, name: str) -> Column:
    count = len(column.levels) or len(np.unique(column.values))
    if count > MAX_CLASSES:
        raise InputError(
            f"{quote(name)} has {count:,} different values, and there may be {MAX_CLASSES} classes", "target"
        )
    column = as_category(column)
    if count < 2:
        reason = f"{quote(name)} is {quote(column.levels[0])} in every usable row, and there must be at least 2 classes"
        raise InputError(reason, "target")
    return column


def recoded(column: Column, levels: tuple[str, ...], categories: tuple[object, ...]) -> Column:
    """Recode a test column to the training column's `levels`, if any. An unseen category gets the next free code."""
    if not levels:
        return column
    column = as_category(column)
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
    recode = np.array([*codes, np.nan])[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
    return replace(column, values=recode, levels=tuple(names), categories=tuple(values))
