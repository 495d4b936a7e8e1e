"""The folds of cross-validation, in a world and on a table alike."""

import math
from dataclasses import dataclass

import numpy as np

from bvtui.engine.splitters.splitter import RowSupply

MOST_FOLDS = 1000


def most_folds(supply: RowSupply) -> int:
    if supply.times is not None:
        return int(supply.times[-1])  # the first time is only ever learnt from
    return supply.rows if supply.groups is None else int(supply.groups.max()) + 1


@dataclass(frozen=True)
class Folds:
    count: int

    def in_turn(self, points: int) -> np.ndarray:
        """The fold of each point, if they are dealt in turn."""
        return np.arange(points) % self.count

    def deal(self, supply: RowSupply, repeat: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows in some order, and the fold that tests each. Groups are dealt whole, and each class in turn.

        A series is cut into blocks, as by scikit-learn's TimeSeriesSplit. The first, numbered −1, tests nothing.
        """
        if supply.times is not None:
            later = (supply.times[-1] - supply.times) // ((supply.times[-1] + 1) // (self.count + 1))
            return np.arange(supply.rows), np.maximum(self.count - 1 - later, -1)
        order = supply.shuffle(repeat)
        first = np.diff(order if supply.groups is None else supply.groups[order], prepend=-1) != 0  # of its group
        folds = self.in_turn(int(first.sum()))
        if supply.classes is not None:
            folds[np.argsort(supply.classes[order[first]], kind="stable")] = folds.copy()
        return order, folds[first.cumsum() - 1]

    def trains(self, supply: RowSupply, folds: np.ndarray, fold: int) -> np.ndarray:
        """Which rows learn for a fold: all the others, or in a series only the earlier ones."""
        return np.asarray(folds != fold if supply.times is None else folds < fold)

    def fewest(self, supply: RowSupply) -> int:
        """The size of the smallest training set that there can be."""
        if supply.times is not None:
            return int((self.deal(supply, 0)[1] < 0).sum())
        held = math.ceil(most_folds(supply) / self.count)
        return supply.rows - (held if supply.groups is None else int(np.sort(np.bincount(supply.groups))[-held:].sum()))
