"""A table's rows as numbers, with those of its test table after them."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import TestPoints, lattice
from bvtui.tables.clean_table import CleanTable
from bvtui.tables.copies import FEWEST_SHARE, find_copies, repeats, row_keys
from bvtui.tables.relation import cases

CURVE = 97  # points at which a fit's curve is drawn


@dataclass(frozen=True, eq=False)
class EncodedTable:
    clean: CleanTable
    test: CleanTable | None = None

    @cached_property
    def y(self) -> Array:
        return np.concatenate([self.clean.y, self.test.y]) if self.test else self.clean.y

    @cached_property
    def _numbers(self) -> Array:
        return np.ascontiguousarray(
            np.vstack([self.clean.numbers, self.test.numbers]) if self.test else self.clean.numbers
        )

    @cached_property
    def _columns(self) -> list[tuple[int, int | None]]:
        """Each encoded column's input, and its level if that input is a category."""
        levels = [range(len(names)) if names else [None] for names in self.clean.levels]
        return [(i, level) for i, each in enumerate(levels) for level in each]

    @cached_property
    def names(self) -> tuple[str, ...]:
        inputs, levels = self.clean.inputs, self.clean.levels
        return tuple(inputs[i] if level is None else f"{inputs[i]} {levels[i][level]}" for i, level in self._columns)

    @cached_property
    def ends(self) -> tuple[int, ...]:
        """How many encoded columns the first 0, 1, 2… inputs have."""
        return (0, *itertools.accumulate(len(levels) or 1 for levels in self.clean.levels))

    @cached_property
    def numeric(self) -> np.ndarray:
        return np.array([level is None for _, level in self._columns])

    def encode(self, rows: Any) -> Array:
        """(..., columns) for these rows, with a column of 0 and 1 for each level of a category.

        The whole table is never encoded at once, since that can take a hundred times its memory.
        """
        numbers: Array = self._numbers[rows] if isinstance(rows, slice) else self._numbers.take(rows, axis=0)
        if self.numeric.all():
            return numbers
        is_category, gaps = np.array([bool(levels) for levels in self.clean.levels]), np.isnan(numbers)
        encoded = np.zeros((*numbers.shape[:-1], len(self.names)))
        columns = np.array(self.ends[:-1]) + np.where(is_category & ~gaps, numbers, 0).astype(np.intp)
        np.put_along_axis(encoded, columns, np.where(is_category, 1, numbers), axis=-1)
        if self.has_gaps:
            encoded[np.repeat(gaps, np.diff(self.ends), axis=-1)] = np.nan
        return encoded

    @cached_property
    def has_gaps(self) -> bool:
        return bool(self.clean.gaps or (self.test and self.test.gaps))

    def filled(self, train: np.ndarray, *others: Any) -> list[Array]:
        """The training rows and the others, encoded, with each gap filled by its column's mean in the training rows."""
        encoded = [self.encode(rows) for rows in (train, *others)]
        if not self.has_gaps:
            return encoded
        known = np.maximum((~np.isnan(encoded[0])).sum(axis=-2, keepdims=True), 1)
        means = np.nansum(encoded[0], axis=-2, keepdims=True) / known
        return [np.where(np.isnan(values), means, values) for values in encoded]

    def drawable(self, rows: Any) -> Array:
        return self.filled(rows)[0]

    def extent(self, column: int) -> tuple[float, float]:
        """The least and the greatest value of an encoded column."""
        input, level = self._columns[column]
        values = self._numbers[:, input] if level is None else self._numbers[:, input] == level
        return (0, 0) if np.isnan(values).all() else (float(np.nanmin(values)), float(np.nanmax(values)))

    @cached_property
    def drawn(self) -> TestPoints:
        """What the charts draw: a curve over one input, a map of classes over two, or nothing."""
        inputs, classes = len(self.names) if self.numeric.all() else 0, len(self.clean.classes)
        x, mapped = np.zeros((len(self.names), 0)), 0
        if inputs == 1 and classes <= 2:
            x = np.linspace(*self.extent(0), CURVE)[None]
        elif inputs == 2 and classes:
            x = lattice(self.extent(0), self.extent(1))
            mapped = x.shape[1]
        return TestPoints(x, x, np.zeros(x.shape[1]), slice(0, 0), slice(0, mapped), slice(mapped, x.shape[1]), 0)

    @cached_property
    def cases(self) -> np.ndarray:
        """For each row, the independent case that it is part of. Each row of a test table is one."""
        own = cases(self.clean.relation, len(self.clean.y))
        return np.concatenate([own, own.max() + 1 + np.arange(len(self.y) - len(own))])

    @cached_property
    def repeated(self) -> int:
        """How many test-table rows are also in the training table; with no test table, how many rows repeat another."""
        own, tested = np.split(row_keys([*self._numbers.T, self.y]), [len(self.clean.y)])
        return int(np.isin(tested, own).sum()) if self.test else repeats(own)

    @cached_property
    def warning(self) -> str:
        """Copies stay together within one table, but nothing can be done about those that a test table shares."""
        if not self.test or self.repeated < max(FEWEST_SHARE * len(self.test.y), 1):
            return ""
        if find_copies([*self._numbers.T, self.y]) is None:
            return ""
        return f"{self.repeated:,} test rows are also training rows; if they are copies, these errors are too hopeful."
