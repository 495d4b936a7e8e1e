"""The folds of cross-validation, in a world and on a table alike."""

from dataclasses import dataclass

import numpy as np

from bvtui.engine.splitters.splitter import RowSupply, Split, Splitter

MOST_FOLDS = 1000


@dataclass(frozen=True)
class Folds(Splitter):
    """Split k tests on every `count`-th point from the k-th. The points must already be in a random order."""

    name = "folds"
    count: int

    def split(self, supply: RowSupply, index: int) -> Split:
        held = np.arange(supply.rows) % self.count == index
        return np.flatnonzero(~held), np.flatnonzero(held)
