"""A series: the rows just before its latest fifth train a model, and that fifth tests it."""

import numpy as np

from bvtui.engine.splitters.pairs import Pairs
from bvtui.engine.splitters.splitter import RowSupply, Split


class Latest(Pairs):
    """The second of a pair learns from an earlier block. Its error would be too high, since a series drifts."""

    name = "time"
    tests_both = False

    def split(self, supply: RowSupply, index: int) -> Split:
        end, earlier_blocks = supply.most_n, supply.most_n // supply.n - 1
        if index % 2 and earlier_blocks:
            end -= supply.n * (1 + index // 2 % earlier_blocks)
        return np.arange(end - supply.n, end), np.arange(supply.most_n, supply.rows)
