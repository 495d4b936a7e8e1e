"""What a splitter is told, and what it has to give."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from bvtui.engine import draws

Split = tuple[np.ndarray, np.ndarray]  # the numbers of the training rows, and of the test rows


@dataclass(frozen=True)
class RowSupply:
    """The rows that there are to divide."""

    rows: int
    n: int = 0  # the size of a training set
    seed: int = 0
    has_test_table: bool = False  # fits are then tested there, and the splitter's own test rows are ignored

    @property
    def most_n(self) -> int:
        """The largest training set. Without a test table, a twentieth of the rows are kept for testing."""
        return self.rows if self.has_test_table else self.rows - max(self.rows // 20, 1)

    def shuffle(self, number: int) -> np.ndarray:
        """The rows in a random order, which depends only on the seed and on this number."""
        return _shuffle(self.seed, number, self.rows)


_shuffle = lru_cache(maxsize=2)(draws.shuffle)


class Splitter:
    name: ClassVar[str]
    # Whether splits 2j and 2j + 1 share their test rows and no training row. Only then is the variance unbiased.
    paired: ClassVar[bool] = False

    def split(self, supply: RowSupply, index: int) -> Split:
        """The training and test rows, as a pure function of the arguments. Their sizes must not vary with `index`."""
        raise NotImplementedError

    def usual_n(self, supply: RowSupply) -> int:
        return supply.rows if supply.has_test_table else int(0.7 * supply.rows)

    def gives_variance(self, supply: RowSupply) -> bool:
        """Whether the error can be split into terms at this n."""
        return True
