"""`bootstrap`: training sets are drawn with replacement from one fixed set of rows, as mlxtend draws them."""

import numpy as np

from bvtui.engine import draws
from bvtui.engine.splitters.splitter import RowSupply, Split, Splitter


class Bootstrap(Splitter):
    name = "bootstrap"

    def split(self, supply: RowSupply, index: int) -> Split:
        pool, test = np.arange(supply.rows), np.arange(0)
        if not supply.has_test_table:
            pool, test = np.split(supply.shuffle(0), [supply.n])
        return pool[draws.picks(supply.seed, index, len(pool), supply.n)], test
