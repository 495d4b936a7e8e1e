"""Whether a run's standard error can be believed, and how much wider it has to be. Arrays are (candidates, scopes)."""

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.stats.tails import HEAVIEST_TAIL, tail_index
from bvtui.engine.world.accumulator import WorldAccumulator
from bvtui.engine.world.oracle import worlds_of
from bvtui.engine.world.scores import ERROR

FEWEST_TO_SETTLE = 100
SPREADS_TO_PROBE = 0.88  # fits this wild elsewhere reach x₀ too, more rarely than a run can see
WIDEN_FROM, WIDENING = 0.45, 7  # a run with such a tail has probably missed some wild datasets
FEWEST_OUTLIERS = 10  # expected among all the points, or at the one nearest x₀
UNSEEN = 1.5  # datasets like the worst, which a run could as well have had
SHORT_RUN = 30  # datasets; a run only a few times this long says little about its tail
WIDEST = 0.25  # of the total


def integration_errors(accumulator: WorldAccumulator) -> Array:
    """What averaging at finitely many x adds, for several inputs or for steps. More datasets need not shrink it."""
    oracle = accumulator.oracle
    ragged = np.array(
        [needs.stepped or oracle.test_points.replicates for needs in accumulator.plan.quadrature_needs],
        dtype=bool,
    )
    errors = np.zeros((len(ragged), 2))
    if ragged.any():
        errors[:, 0] = np.where(ragged, oracle.integration_error(_error_curves(accumulator)), 0)
    return errors


def integration_gap(accumulator: WorldAccumulator, low: int, high: int) -> float:
    """The same for the difference of two candidates, which are tested at the same x."""
    curves = _error_curves(accumulator)
    return float(accumulator.oracle.integration_error(curves[[low, high]] - curves[[high, low]]).max())


def _error_curves(accumulator: WorldAccumulator) -> Array:
    return np.asarray(np.minimum(sum(accumulator.split()), 1e100) + accumulator.oracle.sigma**2)


def standard_errors(accumulator: WorldAccumulator, floor: Array, integration: Array) -> Array:
    """Of the mean error; NaN where none can be backed. Errors under `floor` are only rounding."""
    error, sampling = accumulator.terms.mean[ERROR], accumulator.terms.standard_error[ERROR]
    if accumulator.count < FEWEST_TO_SETTLE:
        return np.full(error.shape, np.nan)
    candidates = accumulator.plan.candidates
    tails = np.array([[candidate.tails(accumulator.plan.loss)] for candidate in candidates])
    fixed = np.array(
        [
            [not (candidate.source.random_design or candidate.source.noisy or candidate.model.random)]
            for candidate in candidates
        ]
    )

    largest = accumulator.extremes.largest.values
    index = np.where(tails == "light", 0, tail_index(largest, accumulator.count, accumulator.errors.median()))
    backed = np.isin(tails, ("light", "unknown")) & (index < HEAVIEST_TAIL) & (index[:, :1] < SPREADS_TO_PROBE)
    outliers = np.array([[world.outliers * world.n, world.outliers] for world in worlds_of(accumulator.plan)])
    backed &= (outliers == 0) | (accumulator.count * outliers >= FEWEST_OUTLIERS)
    backed &= sampling > floor  # seeing no spread does not show that there is none

    # A step that has passed near x₀ could as well have crossed it.
    worst = largest[..., -1] - error
    stepped = np.array([needs.stepped for needs in accumulator.plan.quadrature_needs])
    worst[:, 1] = np.where(stepped, accumulator.extremes.worst_nearby, worst[:, 1])
    widening = (1 + WIDENING * np.maximum(index - WIDEN_FROM, 0)) * (1 + SHORT_RUN / accumulator.count)
    widened = np.hypot(sampling, UNSEEN * worst / accumulator.count) * np.where(tails == "light", 1, widening)

    standard_error = np.hypot(np.where(fixed, 0, widened), integration)
    narrow = standard_error <= WIDEST * (error + accumulator.oracle.noise)
    return np.where((backed | fixed) & narrow, standard_error, np.nan)
