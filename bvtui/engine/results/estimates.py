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
    """From one run of a single candidate to another, on the same draws."""

    after: ErrorSplit  # the second run's, made comparable with the first
    standard_errors: Array  # of the changes in bias, variance and their sum
    errors_before: Array  # case by case, as `Estimates.case_errors` has them
    errors_after: Array
    margin: float  # the standard errors by which the sum has to move, for the change to be clear
    other_evidence: bool  # whether the cases can show a change that those standard errors do not


class Estimates:
    def __init__(self, accumulator: Any) -> None:
        self.accumulator = accumulator

    def candidates(self, limits: Callable[[int, str], Limit | None]) -> tuple[CandidateResult, ...]:
        """`limits` finds a candidate's limit in a scope, when that is asked for."""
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
        """How many such cases there have been in all."""
        raise NotImplementedError

    def integration_gap(self, low: int, high: int, scope: str) -> float | None:
        """The standard error that finitely many test points add to the gap between two candidates, if known."""
        return None

    def running_sums(self, scope: str) -> Array:
        """What `change_to` needs to have been noted, at intervals during a run."""
        return np.zeros(0)

    def change_to(
        self, after: Any, scope: str, old: ErrorSplit, new: ErrorSplit, noted: tuple[list[Array], list[Array]]
    ) -> PairedChange:
        """`after` is the estimates of another run, and `noted` has the `running_sums` of both."""
        raise NotImplementedError
