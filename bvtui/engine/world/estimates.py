"""The candidates' numbers, from what is remembered about a world's datasets."""

from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import SCOPES
from bvtui.engine.results.error_split import CLASS_ROUNDING, FLOOR, NEGLIGIBLE, CandidateResult, ErrorSplit, make_terms
from bvtui.engine.results.estimates import Estimates, PairedChange
from bvtui.engine.results.limit import Limit
from bvtui.engine.stats.comparison import MARGIN
from bvtui.engine.world import standard_errors
from bvtui.engine.world.accumulator import WorldAccumulator
from bvtui.engine.world.scores import ERROR, GAP


class WorldEstimates(Estimates):
    """Candidates are compared dataset by dataset."""

    accumulator: WorldAccumulator

    def candidates(self, limits: Callable[[int, str], Limit | None]) -> tuple[CandidateResult, ...]:
        return _results(self.accumulator, limits)

    def noise(self, scope: str) -> Array:
        return self.accumulator.oracle.noise[:, SCOPES.index(scope)].copy()

    def case_errors(self, scope: str) -> Array:
        return self.accumulator.errors.first[:, SCOPES.index(scope)] + self.noise(scope)[:, None]

    @property
    def cases(self) -> int:
        return self.accumulator.count

    def integration_gap(self, low: int, high: int, scope: str) -> float | None:
        scattered = self.accumulator.test_points.replicates and scope == "range"
        return standard_errors.integration_gap(self.accumulator, low, high) if scattered else None

    def running_sums(self, scope: str) -> Array:
        """The count, the summed error, and the sums from which the central prediction is made."""
        accumulator = self.accumulator
        error = accumulator.terms.mean[ERROR, 0, SCOPES.index(scope)]
        return np.asarray(accumulator.count * np.r_[1, error, accumulator.average.ravel()])

    def change_to(
        self, after: Self, scope: str, old: ErrorSplit, new: ErrorSplit, noted: tuple[list[Array], list[Array]]
    ) -> PairedChange:
        """The standard errors come from a jackknife, which leaves out each group of datasets in turn."""
        differences = after._leave_one_out(noted[1], scope) - self._leave_one_out(noted[0], scope)
        jackknife = differences.std(axis=0) * np.sqrt(len(differences) - 1)
        errors = np.hypot(jackknife, np.hypot(old.integration_se, new.integration_se))
        return PairedChange(new, errors, self.case_errors(scope)[0], after.case_errors(scope)[0], MARGIN, True)

    def _leave_one_out(self, noted: list[Array], scope: str) -> Array:
        """(groups, 3): bias², variance and their sum without each group. `noted` has the sums at each group's end."""
        accumulator, rest = self.accumulator, noted[-1] - np.diff(noted, axis=0, prepend=0)
        means = rest / np.maximum(rest[:, :1], 1)
        averages = means[:, 2:].reshape(-1, *accumulator.average.shape[1:])
        bias2 = accumulator.bias(averages) @ accumulator.oracle.scopes[SCOPES.index(scope)]
        return np.array([bias2, means[:, 1] - bias2, means[:, 1]]).T


def _results(accumulator: WorldAccumulator, limits: Callable[[int, str], Limit | None]) -> tuple[CandidateResult, ...]:
    plan = accumulator.plan
    count, oracle, deviation = accumulator.count, accumulator.oracle, accumulator.deviation
    bias, variance = (curve @ oracle.scopes.T for curve in accumulator.split())
    spread = deviation.variance @ oracle.scopes.T
    bias_floor, disagreement = _bias_floor(accumulator, variance), _disagreement(accumulator)
    means, gap_errors, medians = accumulator.terms.mean, accumulator.gap_error, accumulator.measured.median()
    scale = np.where(oracle.signal > 0, oracle.signal, oracle.noise[:, 0])
    floor, ill = _rounding(accumulator)
    if plan.loss.for_classes:
        floor = np.maximum(floor, CLASS_ROUNDING)
    integration = standard_errors.integration_errors(accumulator)
    formula_se = standard_errors.standard_errors(accumulator, floor[:, None], integration)
    apart = ((accumulator.extremes.wildest_fit - deviation.mean[:, None]) ** 2 * oracle.scopes).sum(axis=-1)
    share = np.minimum(apart / np.maximum(count * spread, 1e-300), 1)

    def error_split(index: int, scope: int) -> ErrorSplit:
        at = index, scope
        infinite = plan.candidates[index].infinite_variance(SCOPES[scope])
        settled = not (np.isnan(formula_se[at]) or ill[index] or infinite)
        terms = make_terms(
            plan.loss.terms,
            bias=(float(bias[at]), float(max(bias_floor[at], floor[index]))),
            variance=(float(variance[at]), float(floor[index])),
            noise=(float(oracle.noise[at]), None),
        )
        return ErrorSplit(
            terms=terms,
            loss=plan.loss,
            formula=float(bias[at] + variance[at] + oracle.noise[at]),
            measured=max(float(means[:GAP, index, scope].sum()), 0.0),
            gap=float(means[GAP, index, scope]),
            gap_se=float(gap_errors[at]) if count > 1 else None,
            median=float(medians[at]),
            formula_se=float(formula_se[at]) if settled else None,
            integration_se=float(integration[at]),
            rounding_floor=float(floor[index]),
            scale=float(scale[index]),
            wildest=int(accumulator.gallery.wildest[at]),
            wildest_share=float(share[at]),
            infinite=infinite,
            find_limit=partial(limits, index, SCOPES[scope]),
            disagreement=None if disagreement is None else float(disagreement[at]),
        )

    return tuple(
        CandidateResult(
            value,
            float(accumulator.train.mean[index]),
            error_split(index, 0),
            error_split(index, 1),
            bool(ill[index]),
            float(accumulator.unconverged.mean[index]),
        )
        for index, value in enumerate(plan.sweep.values)
    )


def _rounding(accumulator: WorldAccumulator) -> tuple[Array, np.ndarray]:
    """For each candidate, the size of what is only rounding error, and whether it is ill-conditioned.

    Ill-conditioned means a squared rounding error over 1e-6 of the error, which reaches the third digit of a residual.
    Without noise a perfect fit's error is all rounding, so rounding must then also exceed 1e-12 of the truth's size.
    """
    oracle, rounding = accumulator.oracle, accumulator.rounding.mean
    noise = oracle.noise[:, 0]
    size = np.where(oracle.signal > 0, oracle.signal, oracle.truth[:, 0] ** 2)
    harmless = np.where(noise > 0, 1e-6 * noise, 1e-12 * size)
    ill = (rounding > 1e-6 * (accumulator.terms.mean[ERROR, :, 0] + noise)) & (rounding > harmless)
    return NEGLIGIBLE * np.minimum(rounding, harmless), ill


def _bias_floor(accumulator: WorldAccumulator, variance: Array) -> Array:
    """How much bias chance alone can give the central prediction of N fits: usually FLOOR·variance/(N − 1).

    Under zero-one loss, the majority at a point with vote share p flips with a chance of about ½·exp(−2N(p − ½)²), and
    a flip costs |2f − 1|. The floor is twice the expected cost.
    """
    if accumulator.count < 2:
        return np.full_like(variance, np.inf)
    if not accumulator.loss.counts_mistakes:
        return FLOOR * abs(variance) / (accumulator.count - 1)
    flips = np.exp(-2 * accumulator.count * (accumulator.votes.mean[:, 1] - 0.5) ** 2) / 2
    return np.asarray(2 * (flips * abs(2 * accumulator.oracle.truth - 1)) @ accumulator.oracle.scopes.T + 1e-12)


def _disagreement(accumulator: WorldAccumulator) -> Array | None:
    return (
        accumulator.votes.mean.min(axis=1) @ accumulator.oracle.scopes.T if accumulator.loss.counts_mistakes else None
    )
