"""Rows that are copies of others, as against rows that are equal by chance."""

from collections.abc import Sequence

import numpy as np

from bvtui.arrays import Array

FEWEST_SHARE = 0.01  # fewer repeats than this share of the rows cannot move an error by much
MOST_COPIES = 10  # if rows come more often than this on average, they are a few possible cases and not copies


def _hash(values: Array, place: int) -> np.ndarray:
    bits = (values + 0.0).view(np.uint64)  # adding 0.0 gives −0.0 the same bits as 0.0
    return np.asarray((bits ^ (bits >> 31)) * (np.random.default_rng(place).integers(2**63, dtype=np.uint64) * 2 + 1))


def row_keys(columns: Sequence[Array]) -> np.ndarray:
    """A 64-bit hash of each row."""
    keys = np.zeros(len(columns[0]), dtype=np.uint64)
    for place, values in enumerate(columns):
        keys += _hash(values, place)
    return keys


def repeats(values: np.ndarray) -> int:
    """How many values equal an earlier one. For a million, sorting is many times as fast as np.unique's hashing."""
    return int((np.diff(np.sort(values)) == 0).sum())


def _equal_pairs(keys: np.ndarray) -> int:
    counts = np.unique(keys, return_counts=True)[1]
    return int(counts @ (counts - 1) // 2)


def find_copies(columns: Sequence[Array]) -> np.ndarray | None:
    """A number for each row, the same for its copies. None if there are hardly any, or if chance explains them.

    Where chance makes rows equal, it also makes plenty that differ in just one column. Copying makes none of those.
    """
    keys = row_keys(columns)
    distinct = len(keys) - repeats(keys)
    if not len(keys) / MOST_COPIES <= distinct <= len(keys) - max(FEWEST_SHARE * len(keys), 2):
        return None
    exact, near = _equal_pairs(keys), 0
    for place, values in enumerate(columns):
        near += _equal_pairs(keys - _hash(values, place)) - exact
        if near > exact / 3:
            return None
    return np.unique(keys, return_inverse=True)[1]
