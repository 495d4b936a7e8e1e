"""The difference between two runs on one table, taken row by row."""

from dataclasses import replace

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.table.accumulator import TableAccumulator
from bvtui.engine.table.error_splits import row_terms, tested_rows


def tested_by_both(first: TableAccumulator, second: TableAccumulator) -> np.ndarray:
    return np.asarray((first.losses.counts[0, 0] > 0) & (second.losses.counts[0, 0] > 0))


def _differences(first: TableAccumulator, second: TableAccumulator) -> Array:
    """The changes in the loss and in the variance, at each row."""
    return np.asarray((np.array(row_terms(second)) - row_terms(first))[:, 0, tested_by_both(first, second)])


def _same_tests(first: TableAccumulator, second: TableAccumulator) -> bool:
    return np.array_equal(first.losses.counts, second.losses.counts)


def on_the_same_rows(first: TableAccumulator, second: TableAccumulator, old: ErrorSplit, new: ErrorSplit) -> ErrorSplit:
    """Another n leaves other rows to test on, whose luck would swamp a small gain. This takes that luck out."""
    losses, _ = _differences(first, second)
    if _same_tests(first, second) or not (old.settled and new.settled and len(losses)):
        return new
    total = max(old.formula + float(losses.mean()), 0)
    return replace(new, formula=total, measured=total, bias_part=new.bias_part + total - new.formula)


def errors(first: TableAccumulator, second: TableAccumulator, old: ErrorSplit, new: ErrorSplit) -> Array:
    """Standard errors of the changes in bias, variance and their sum.

    A row counts through training too, which can double its part; of what pairing leaves, two like fits share most.
    """
    total, variance = _differences(first, second)
    spreads = np.std([total - variance, variance, total], axis=1) if len(total) else np.full(3, np.inf)
    by_rows = 2 * spreads / np.sqrt(max(min(tested_rows(first, 0), tested_rows(second, 0)), 1))
    by_shuffles = 0.0
    if _same_tests(first, second):  # two datasets of a pair count as one
        by_shuffles = (second.measured.first - first.measured.first).std() * np.sqrt(2 / first.count)
    return np.asarray(np.sqrt(by_rows**2 + by_shuffles**2 + (new.integration_se - old.integration_se) ** 2))
