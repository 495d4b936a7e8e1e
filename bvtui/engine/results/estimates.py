"""The numbers that every source works out from what it has accumulated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import SCOPES
from bvtui.engine.results.error_split import CandidateResult, ErrorSplit
from bvtui.engine.results.limit import Limit


@dataclass(frozen=True, eq=False)
class PairedChange:
    """How the error changes between two runs, of one candidate each, that were made on the same draws."""

    after: ErrorSplit  # the second run's error, adjusted to be comparable with the first's
    standard_errors: Array  # (3,): for the change in bias, in variance, and in their sum
    errors_before: Array  # case by case, as `Estimates.case_errors` has them
    errors_after: Array
    margin: float  # the standard errors by which the sum has to move, for the change to be clear
    other_evidence: bool  # whether to compare case by case too, when the standard errors show no clear change


class Estimates:
    def __init__(self, accumulator: Any) -> None:
        self.accumulator = accumulator

    def candidates(self, limits: Callable[[int, str], Limit | None]) -> tuple[CandidateResult, ...]:
        """Each candidate's numbers. `limits(candidate, scope)` is slow, so it is called only when a limit is read."""
        raise NotImplementedError

    def noise(self, scope: str) -> Array:
        """Each candidate's noise term, which is known before any dataset has come. Without one, it is 0."""
        raise NotImplementedError

    def measured(self, scope: str) -> Array:
        """(candidates, datasets): the error that was measured on each of the first few thousand datasets."""
        return np.array(self.accumulator.measured.first[:, SCOPES.index(scope)])

    def case_errors(self, scope: str) -> Array:
        """(candidates, cases): errors on independent cases that all candidates share, to compare them in pairs."""
        raise NotImplementedError

    @property
    def cases(self) -> int:
        """How many independent cases there have been: datasets in a world, or tested rows of a table."""
        raise NotImplementedError

    def integration_gap(self, low: int, high: int, scope: str) -> float | None:
        """The standard error that finitely many test points add to the gap between two candidates, if known."""
        return None

    def running_sums(self, scope: str) -> Array:
        """Sums over the datasets so far. The caller records them at intervals, for the jackknife in `change_to`."""
        return np.zeros(0)

    def change_to(
        self, after: Any, scope: str, old: ErrorSplit, new: ErrorSplit, noted: tuple[list[Array], list[Array]]
    ) -> PairedChange:
        """Compare this run with the run `after`. `old`, `new` and `noted` are their errors and `running_sums`."""
        raise NotImplementedError
