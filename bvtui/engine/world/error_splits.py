"""The rows' numbers, from what is remembered about a world's datasets."""

from functools import partial

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import SCOPES
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.error_split import CLASS_ROUNDING, FLOOR, NEGLIGIBLE, CandidateResult, ErrorSplit
from bvtui.engine.world import standard_errors
from bvtui.engine.world.accumulator import WorldAccumulator
from bvtui.engine.world.limits.search import LazyLimits
from bvtui.engine.world.scores import ERROR, GAP


def world_rows(
    accumulator: WorldAccumulator, experiment: Experiment, limits: LazyLimits
) -> tuple[CandidateResult, ...]:
    count, oracle, deviation = accumulator.count, accumulator.oracle, accumulator.deviation
    bias, variance = (curve @ oracle.scopes.T for curve in accumulator.split())
    spread = deviation.variance @ oracle.scopes.T
    bias_floor, disagreement = _bias_floor(accumulator, variance), _disagreement(accumulator)
    means, gap_errors, medians = accumulator.terms.mean, accumulator.gap_error, accumulator.measured.median()
    scale = np.where(oracle.signal > 0, oracle.signal, oracle.noise[:, 0])
    floor, ill = _rounding(accumulator)
    if experiment.source.classes:
        floor = np.maximum(floor, CLASS_ROUNDING)
    integration = standard_errors.integration_errors(accumulator, experiment)
    formula_se = standard_errors.standard_errors(accumulator, experiment, floor[:, None], integration)
    apart = ((accumulator.extremes.wildest_fit - deviation.mean[:, None]) ** 2 * oracle.scopes).sum(axis=-1)
    share = np.minimum(apart / np.maximum(count * spread, 1e-300), 1)

    def scope(r: int, s: int) -> ErrorSplit:
        infinite = experiment.candidates[r].infinite_variance(SCOPES[s])
        settled = not (np.isnan(formula_se[r, s]) or ill[r] or infinite)
        return ErrorSplit(
            bias_part=float(bias[r, s]),
            variance=float(variance[r, s]),
            noise_part=float(oracle.noise[r, s]),
            formula=float(bias[r, s] + variance[r, s] + oracle.noise[r, s]),
            measured=max(float(means[:GAP, r, s].sum()), 0.0),
            gap=float(means[GAP, r, s]),
            gap_se=float(gap_errors[r, s]) if count > 1 else None,
            median=float(medians[r, s]),
            formula_se=float(formula_se[r, s]) if settled else None,
            integration_se=float(integration[r, s]),
            bias2_floor=float(max(bias_floor[r, s], floor[r])),
            rounding_floor=float(floor[r]),
            scale=float(scale[r]),
            wildest=int(accumulator.gallery.wildest[r, s]),
            wildest_share=float(share[r, s]),
            infinite=infinite,
            find_limit=partial(limits.of, r, SCOPES[s]),
            bias_key=experiment.loss.bias_key,
            disagreement=None if disagreement is None else float(disagreement[r, s]),
        )

    return tuple(
        CandidateResult(
            value,
            float(accumulator.train.mean[r]),
            scope(r, 0),
            scope(r, 1),
            bool(ill[r]),
            float(accumulator.unconverged.mean[r]),
        )
        for r, value in enumerate(experiment.sweep.values)
    )


def _rounding(accumulator: WorldAccumulator) -> tuple[Array, np.ndarray]:
    """For each row, the size of what is only rounding error, and whether that could reach its third digit.

    Without noise, a perfect fit is nothing but rounding error, so there it only counts beside the truth's size.
    """
    oracle, rounding = accumulator.oracle, accumulator.rounding.mean
    noise = oracle.noise[:, 0]
    size = np.where(oracle.signal > 0, oracle.signal, oracle.truth[:, 0] ** 2)
    harmless = np.where(noise > 0, 1e-6 * noise, 1e-12 * size)
    ill = (rounding > 1e-6 * (accumulator.terms.mean[ERROR, :, 0] + noise)) & (rounding > harmless)
    return NEGLIGIBLE * np.minimum(rounding, harmless), ill


def _bias_floor(accumulator: WorldAccumulator, variance: Array) -> Array:
    """What finitely many fits can add to the bias. Under zero-one loss their majority flips near the boundary."""
    if accumulator.count < 2:
        return np.full_like(variance, np.inf)
    if accumulator.loss.name != "zero-one":
        return FLOOR * abs(variance) / (accumulator.count - 1)
    flips = np.exp(-2 * accumulator.count * (accumulator.votes.mean[:, 1] - 0.5) ** 2) / 2
    return np.asarray(2 * (flips * abs(2 * accumulator.oracle.truth - 1)) @ accumulator.oracle.scopes.T + 1e-12)


def _disagreement(accumulator: WorldAccumulator) -> Array | None:
    return (
        accumulator.votes.mean.min(axis=1) @ accumulator.oracle.scopes.T
        if accumulator.loss.name == "zero-one"
        else None
    )
