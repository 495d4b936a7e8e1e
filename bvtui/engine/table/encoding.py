"""A table's rows as numbers, with those of its test table after them."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import TestPoints, lattice, stack_frames
from bvtui.tables.clean_table import CleanTable

CURVE = 97  # points at which a fit's curve is drawn
WORRYING = 0.01  # warn when at least this share of the rows are exact repeats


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
        is_category = np.array([bool(levels) for levels in self.clean.levels])
        encoded = np.zeros((*numbers.shape[:-1], len(self.names)))
        columns = np.array(self.ends[:-1]) + np.where(is_category, numbers, 0).astype(np.intp)
        np.put_along_axis(encoded, columns, np.where(is_category, 1, numbers), axis=-1)
        return encoded

    def extent(self, column: int) -> tuple[float, float]:
        """The least and the greatest value of an encoded column."""
        input, level = self._columns[column]
        values = self._numbers[:, input] if level is None else self._numbers[:, input] == level
        return float(values.min()), float(values.max())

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

    def original(self, rows: np.ndarray, drawn: bool = False) -> Any:
        """Some rows, all from the same table, in the form in which they came. `drawn` adds the charts' points."""
        first = len(self.clean.y)
        frame = self.test.original(rows - first) if self.test and rows[0] >= first else self.clean.original(rows)
        return stack_frames(frame, self.clean.rebuild(self.drawn.x.T)) if drawn else frame

    @cached_property
    def repeated(self) -> int:
        """How many test-table rows are also in the training table; with no test table, how many rows repeat another."""
        # Rows are compared by a 64-bit hash. Adding 0.0 gives −0.0 the same bits as 0.0.
        mixer = np.random.default_rng(0).integers(1, 2**63, self._numbers.shape[1] + 1, dtype=np.uint64) * 2 + 1
        keys = np.zeros(len(self.y), dtype=np.uint64)
        for column, odd in zip([*self._numbers.T, self.y], mixer, strict=True):
            bits = (column + 0.0).view(np.uint64)
            keys += (bits ^ (bits >> 31)) * odd
        own, tested = np.split(keys, [len(self.clean.y)])
        return int(np.isin(tested, own).sum()) if self.test else len(own) - len(np.unique(own))

    @property
    def warning(self) -> str:
        if self.repeated < max(WORRYING * len((self.test or self.clean).y), 1):
            return ""
        rows = "test rows are also training rows" if self.test else "rows repeat others exactly"
        return f"{self.repeated:,} {rows}; if they are copies, these errors are too hopeful."
