"""What a table's own rows show: whether some belong together, and whether a column is what it seems.

Each test would fire by chance on about one table in a thousand, or fewer, since a table is put to many of them.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bvtui.arrays import Array
from bvtui.tables.parsed_table import MAX_CLASSES, Column

SURE, LIKELY = 3.5, 2.5  # z-scores
MOST_CELLS, FEWEST_SAMPLED, RUN = 200_000, 2000, 100  # a large table is judged by runs of neighbouring rows
MOST_TERMS = 300


def ranks(values: Array) -> Array:
    """From 0 to 1, with equal values sharing a rank."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - counts / 2)[codes] / len(values))


def _changes_slowly(values: Array) -> bool:
    """Whether neighbouring rows correlate by over 0.8."""
    return bool(np.mean(np.diff(ranked := ranks(values)) ** 2) < 0.4 * ranked.var())


def _reversals(values: Array) -> float:
    """The share of steps from row to row that go the rarer way. It is 0 in a sorted column."""
    steps = np.diff(values)
    return float(min((steps > 0).mean(), (steps < 0).mean()))


def _wanders(values: Array) -> bool:
    """Whether it drifts up and down. Noise round a smooth curve does not count: each step then undoes half the last."""
    steps = np.nan_to_num(np.diff(values))
    return _reversals(values) > 0.1 and _changes_slowly(values) and bool(steps[1:] @ steps[:-1] > -0.25 * steps @ steps)


class Levels:
    """Rows sorted into the distinct values of a column, for a one-way analysis of variance. Gaps are left out."""

    def __init__(self, values: Array) -> None:
        self.known = ~np.isnan(values)
        self.values, self.codes, self.counts = np.unique(values[self.known], return_inverse=True, return_counts=True)
        self.count, self.rows = len(self.values), len(self.codes)

    @property
    def in_runs(self) -> bool:
        """Whether equal values stand together in the table."""
        return bool(self.count <= self.rows / 2 and np.count_nonzero(np.diff(self.codes)) <= 1.2 * self.count)

    def split(self, y: Array) -> tuple[Array, float]:
        """The mean of y at each value, and the variance of y about those means."""
        y = y[self.known]
        means = np.bincount(self.codes, y) / self.counts
        return means, float(np.square(y - means[self.codes]).sum() / max(self.rows - self.count, 1)) + 1e-300

    def clustering(self, y: Array) -> float:
        """How surely rows with the same value are alike in y: the F ratio as a z-score (Paulson, 1942)."""
        if not 1 < self.count < self.rows:
            return 0
        means, within = self.split(y)
        between = self.counts @ (means - y[self.known].mean()) ** 2 / (self.count - 1)
        root, a, b = (between / (within + 1e-9)) ** (1 / 3), 2 / 9 / (self.count - 1), 2 / 9 / (self.rows - self.count)
        return float(((1 - b) * root - (1 - a)) / math.sqrt(a + b * root**2))

    def roughness(self, y: Array) -> float:
        """Near 0 if y's mean changes smoothly from one value to the next, and near 1 if neighbours are unrelated.

        Each mean is compared with the line through its two neighbours. What noise can explain does not count, and
        nor does a slight effect, unless the rows stand in runs.
        """
        (means, within), steps = self.split(y), np.diff(self.values)
        left = steps[1:] / (steps[1:] + steps[:-1])
        misses = means[1:-1] - left * means[:-2] - (1 - left) * means[2:]
        noise = within * (1 / self.counts[1:-1] + left**2 / self.counts[:-2] + (1 - left) ** 2 / self.counts[2:])
        rough = float(np.mean(misses**2 - noise)) / 1.5
        by_chance = 1 + 2 * SURE / math.sqrt(len(misses)) + SURE**2 / len(misses)
        if np.mean(misses**2 / noise) < by_chance or rough < within / (25 if self.in_runs else 5):
            return 0
        return rough / max(float(means.var(ddof=1) - within * np.mean(1 / self.counts)), rough)


class Evidence:
    """A sample of the usable rows, with their target and the errors of a plain linear fit."""

    def __init__(self, target: Column, inputs: Sequence[Column], usable: np.ndarray) -> None:
        runs = max(MOST_CELLS // len(inputs), FEWEST_SAMPLED) // RUN
        if len(usable) > runs * RUN:
            usable = usable[(np.linspace(0, len(usable) - RUN, runs).astype(int)[:, None] + np.arange(RUN)).ravel()]
        self.rows, self._inputs, self._classes = usable, inputs, bool(target.levels)
        self._y = target.values[usable]
        self._shuffled = np.random.default_rng(0).permutation(len(usable))

    def levels(self, column: Column) -> Levels:
        return Levels(column.values[self.rows])

    @cached_property
    def target(self) -> Array:
        """The target's rank, so that no wild value decides a test; or whether a row is of the commonest class."""
        return (self._y == np.bincount(self._y.astype(int)).argmax()) * 1.0 if self._classes else ranks(self._y)

    @cached_property
    def errors(self) -> Array:
        terms = [np.ones((len(self.rows), 1))]
        for column in self._inputs:
            values = column.values[self.rows, None]
            if column.levels:
                terms.append(values == np.arange(len(column.levels)))
            elif np.isfinite(values).any():
                terms.append(np.nan_to_num((values - np.nanmean(values)) / (np.nanstd(values) or 1)))
        x = np.hstack(terms)[:, : min(MOST_TERMS, len(self.rows) // 2)]
        y = self.target if self._classes else np.clip(self._y, *np.quantile(self._y, [0.005, 0.995]))
        y = (y - y.mean()) / (y.std() or 1)
        errors = y - x @ np.linalg.solve(x.T @ x + 1e-6 * np.eye(x.shape[1]), x.T @ y)
        return errors.round(4) if self._classes else ranks(errors.round(4))

    def _along(self, values: Array) -> np.ndarray:
        """The sampled rows that have a value, in order of it. Ties are in a random order, whatever the table's is."""
        return self._shuffled[np.argsort(values[self._shuffled], kind="stable")][: np.isfinite(values).sum()]

    def is_code(self, column: Column) -> bool:
        """Whether whole numbers affect the target as labels would, with no likeness between neighbouring values.

        The errors alone can settle it if the rows stand in runs, since subjects are often numbered in order of size.
        """
        levels = self.levels(column)
        if not 5 <= levels.count <= levels.rows / 2 or (levels.values % 1).any():
            return False
        return (levels.in_runs or levels.roughness(self.target) > 0.3) and levels.roughness(self.errors) > 0.3

    def fixes_an_input(self, levels: Levels) -> bool:
        """Whether rows with the same value nearly agree in some numeric input, as one person's rows do."""
        numbers = (column.values[self.rows] for column in self._inputs if not column.levels)
        return any(levels.split(values)[1] < values.var() / 10 for values in numbers)

    def memory(self, times: Array) -> float:
        """Over how many neighbours in time the errors are correlated (the integrated autocorrelation time), or 0."""
        errors = self.errors[self._along(times)]
        if len(errors) < 2 or not errors.std():
            return 0
        spectrum = np.fft.rfft(errors - errors.mean(), 2 * len(errors))
        correlations = np.fft.irfft(abs(spectrum) ** 2)[1 : len(errors)] / (len(errors) * errors.var())
        if correlations[0] < max(3 / math.sqrt(len(errors)), 0.05):
            return 0
        return 1 + 2 * float(correlations[: np.argmax(correlations <= 0)].sum())

    def is_series(self) -> bool:
        """Whether the rows are in order of time, as against sorted by the target or by an input."""
        if self._classes or len(self.rows) < 50 or not _changes_slowly(self._y) or not self.memory(self.rows * 1.0):
            return False
        inputs = [column.values[self.rows] for column in self._inputs]
        unsorted = _reversals(self._y) > 0.25 and all(_reversals(values) > 0.05 for values in inputs)
        return unsorted or sum(map(_wanders, inputs)) >= 2

    def gives_target(self, column: Column) -> bool:
        """Whether the column alone settles the target, so that rows next to each other in it have the same target."""
        values = column.values[self.rows]
        order, distinct = self._along(values), len(np.unique(self._y))
        if len(order) < 30 + 2 * min(distinct, MAX_CLASSES):
            return False
        jumps = np.diff((self._y if self._classes else self.target)[order])
        if column.levels:
            return len(column.levels) <= len(order) / 10 and not jumps[np.diff(values[order]) == 0].any()
        if distinct <= MAX_CLASSES:
            return bool(np.count_nonzero(jumps) < distinct <= np.unique(self._y[order], return_counts=True)[1].min())
        return bool(np.mean(jumps**2) < 0.002 * self.target.var() + 2 / len(order) ** 2)

    def stand_in(self, column: Column) -> float | None:
        """A much repeated number, far from the column's others, such as -200 or 999, that may stand for a gap."""
        levels = self.levels(column)
        if column.levels or levels.count < 10:
            return None
        for end, beside in ((0, 1), (-1, -2)):
            value = float(levels.values[end])
            low, high = np.quantile(levels.values[levels.codes[levels.codes != end % levels.count]], [0.05, 0.95])
            customary = value < 0 <= levels.values[1] or set(f"{abs(value):g}") <= {"9", "."}
            far = abs(value - levels.values[beside]) > (high - low) * (0.5 if customary else 3)
            if far and value and not value % 1 and levels.counts[end] >= max(5, levels.rows / 200):
                return value
        return None
