"""`bootstrap`: training sets are drawn with replacement from one fixed set of rows, as mlxtend draws them."""

import numpy as np

from bvtui.engine import draws
from bvtui.engine.splitters.splitter import RowSupply, Split, Splitter


class Bootstrap(Splitter):
    name = "bootstrap"

    def split(self, supply: RowSupply, index: int) -> Split:
        pool, test = np.arange(supply.rows), np.arange(0)
        if not supply.has_test_table:
            pool, _, test = np.split(supply.shuffle(0), [supply.n, supply.n + supply.gap])
        if supply.groups is None:
            return pool[draws.picks(supply.seed, index, len(pool), supply.n)], test
        # Whole groups are drawn, until they have n rows between them.
        pool = pool[np.argsort(supply.groups[pool], kind="stable")]
        _, starts, sizes = np.unique(supply.groups[pool], return_index=True, return_counts=True)
        picks = draws.picks(supply.seed, index, len(starts), supply.n)
        picks = picks[: np.searchsorted(sizes[picks].cumsum(), supply.n) + 1]
        shifts = np.repeat(starts[picks] + sizes[picks] - sizes[picks].cumsum(), sizes[picks])
        return pool[shifts[: supply.n] + np.arange(supply.n)], test
