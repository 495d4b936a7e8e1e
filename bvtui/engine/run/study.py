"""What a run needs to know about the thing that it measures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, Fits, TestPoints
from bvtui.engine.plan import Plan
from bvtui.engine.results.estimates import Estimates
from bvtui.engine.results.plots import Plots
from bvtui.engine.run.fitting import Job
from bvtui.engine.splitters.folds import Folds

FIRST_BATCH, LONGEST_BATCH = 16_000, 50_000  # microseconds of fitting


class Study:
    """Its accumulator is whatever it remembers: it has a `count`, and measures that `moments.snapshot` can copy."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    @property
    def cost(self) -> float:
        """Microseconds for one dataset, roughly."""
        return self.plan.cost

    @property
    def remembered(self) -> int:
        """The datasets whose fits it already has."""
        return 0

    def numbers(self) -> int:
        """The size of the largest array for one dataset's predictions."""
        raise NotImplementedError

    def empty(self) -> Any:
        raise NotImplementedError

    def draw(self, start: int, stop: int) -> Any:
        """The random part of some datasets."""
        raise NotImplementedError

    def jobs(self, drawn: Any) -> Iterator[Job]:
        raise NotImplementedError

    def add(self, accumulator: Any, drawn: Any, fits: list[Fits]) -> None:
        raise NotImplementedError

    def spans(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """The batches between two counts. They depend on no clock and no number of processes, so results repeat."""
        most, first = self._batch_size(), max(FIRST_BATCH, self._overhead / 2)
        while start < stop:
            if self.plan.has_user_estimator:  # nobody knows how slow it is, so a batch is a small part of what is done
                size = min(most, _power_of_two(start // 32))
            else:  # the first picture comes soon, and later batches are large enough to be efficient
                size = min(most, _power_of_two(max(start // 2, int(first / self.cost))))
            end = min(stop, (start // size + 1) * size)
            yield start, end
            start = end

    @property
    def _overhead(self) -> float:
        return max(candidate.model.overhead for candidate in self.plan.candidates)

    def _batch_size(self) -> int:
        """A power of two, so that batches end where tiles of draws do, and small enough to stay in the cache."""
        candidates = self.plan.candidates
        n, inputs = (
            max(candidate.source.n for candidate in candidates),
            max(candidate.source.dimension for candidate in candidates),
        )
        terms = max(candidate.model.size(candidate.source) for candidate in candidates)
        longest = max(LONGEST_BATCH, 10 * self._overhead)
        fitting = min(131_072 // n, 1_000_000 // (n * inputs), 2_000_000 // (terms * max(n, min(terms, 200))))
        return _power_of_two(min(fitting, 600_000 // self.numbers(), int(longest / self.cost), 2048))


def _power_of_two(most: int) -> int:
    return 1 << max(most.bit_length() - 1, 0)


@dataclass(frozen=True, eq=False)
class Fold:
    """One fold of some of a deal's datasets, in which it has the same size."""

    number: int
    datasets: np.ndarray | slice
    train: np.ndarray  # in whatever form the deal's `split` takes them
    test: np.ndarray
    y: Array  # (test points, datasets)


class Deal:
    """Some whole datasets, to be dealt into folds."""

    count: int
    refits: Sequence[Job] = ()  # the fits to all the points, if there is a truth to test them against

    def folds(self, folds: Folds) -> Iterator[Fold]:
        raise NotImplementedError

    def split(self, group: int, fold: Fold) -> tuple[Batch, TestPoints]:
        """A fold's points, as one of the plan's groups sees them."""
        raise NotImplementedError

    def true_errors(self, refits: list[Fits]) -> Array | None:
        """(candidates, datasets)."""
        return None


class DecompositionStudy(Study):
    """How one kind of source splits the error, and how its accumulator is read."""

    estimates: ClassVar[type[Estimates]]
    plots: ClassVar[type[Plots]]

    @staticmethod
    def check(plan: Plan, selected: Any) -> None:
        """Raise InputError if the candidates cannot be run together. `selected` is the selected one's source."""

    def keep_fits(self, earlier: "DecompositionStudy | None") -> None:
        """Remember what a small change could use again, and take over what an earlier study has remembered."""

    @property
    def labels(self) -> Array:
        """Values of the size of the labels, from which the size of rounding error is judged."""
        raise NotImplementedError

    @property
    def refit_numbers(self) -> int:
        """`numbers`, for a deal's refits."""
        return 0

    def deal(self, start: int, stop: int) -> Deal:
        raise NotImplementedError
