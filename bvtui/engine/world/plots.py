"""What a world's result gives to be drawn: everything that a table's does, and the truth."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import MAP_COLUMNS, MAP_ROWS, SCOPES
from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.results.gallery import drawn
from bvtui.engine.results.plot_data import Curves, Derivation, GridCurves, Predictions, RunningAverages, TermCurves
from bvtui.engine.results.plots import Plots
from bvtui.engine.world.accumulator import WorldAccumulator
from bvtui.engine.world.oracle import worlds_of
from bvtui.engine.world.scores import CROSS, ERROR, GAP, NOISE
from bvtui.expressions.function import Function

FINE = 160  # points each way at which the true boundary is sought; the fits' own lattice would show its steps


class WorldPlots(Plots):
    accumulator: WorldAccumulator

    def __init__(self, accumulator: WorldAccumulator) -> None:
        super().__init__(accumulator)
        self._oracle, self._worlds = accumulator.oracle, worlds_of(accumulator.plan)

    @cached_property
    def curves(self) -> Curves:
        truth = self._oracle.truth[:, self._points.curve].copy()
        return Curves(self._curve_x, truth + self.accumulator.deviation.mean[:, self._points.curve], truth)

    @cached_property
    def term_curves(self) -> TermCurves:
        noise = self._oracle.sigma[:, self._points.curve] ** 2
        if not self.accumulator.count:
            return TermCurves(0 * noise, 0 * noise, noise)
        bias, variance = (term[:, self._points.curve] for term in self.accumulator.split())
        return TermCurves(bias, variance, noise)

    @cached_property
    def on_grid(self) -> GridCurves:
        nodes, truth = self._points.nodes, self._oracle.truth
        x, terms = self._points.x[:, nodes], self.accumulator.split() if self.accumulator.count else (0 * truth,) * 2
        curves = self._points.weights, truth, truth + self.accumulator.deviation.mean, *terms
        return GridCurves(np.array(x[0] if len(x) == 1 else x.T), *(curve[..., nodes].copy() for curve in curves))

    def history(self, candidate: int, scope: str, split: ErrorSplit) -> RunningAverages:
        counts, *noted = self.accumulator.terms.history()
        means, errors = (values[:, :, candidate, SCOPES.index(scope)] for values in noted)
        error, error_se = (np.where(a[:, ERROR] > split.rounding_floor, a[:, ERROR], 0) for a in (means, errors))
        if split.formula_se is not None:
            sampling = max(split.formula_se**2 - split.integration_se**2, 0) ** 0.5
            error_se = np.hypot(error_se * (sampling / (error_se[-1] or 1)), split.integration_se)
        gap_se = errors[:, GAP]
        if self.accumulator.loss.for_classes:
            gap_se = (split.gap_se or 0) * np.sqrt(self.accumulator.count / counts)
        return RunningAverages(counts, error + split.noise_part, error_se, means[:, GAP], gap_se)

    def label_range(self, candidate: int, selected: int) -> tuple[float, float]:
        """The truth with a margin, and twice the noise on either side of it."""
        truth, sigma = (
            self._oracle.truth[candidate, self._points.curve],
            self._oracle.sigma[selected, self._points.curve],
        )
        held = truth
        if self._points.replicates:  # a fit is drawn towards the labels, which may lie far from the slice on show
            held = np.append(truth, np.quantile(self._oracle.truth[selected, self._points.nodes], [0.25, 0.75]))
        margin = np.ptp(held) * (0.45 if self._worlds[selected].n < 10 else 0.15)
        if not margin and not sigma.any():
            margin = max(abs(held[0]), 1) / 2
        low, high = (truth - 2 * sigma).min(), (truth + 2 * sigma).max()
        return float(min(held.min() - margin, low)), float(max(held.max() + margin, high))

    def blind_error(self, candidate: int, scope: str) -> float:
        truth = self._oracle.truth[candidate, self._points.nodes]
        return float(truth.var() + self._oracle.noise[candidate, SCOPES.index(scope)])

    def _origin(self, candidate: int) -> Array:
        return self._oracle.truth[candidate, drawn(self._points)]

    def _outliers(self, candidate: int, index: int, y: Array) -> np.ndarray:
        world = self._worlds[candidate]
        return np.asarray(y != (replace(world, outliers=0.0).points(index)[1] if world.outliers else y))

    def true_map(self, candidate: int) -> Array:
        world = self._worlds[candidate]
        if world.dimension > 1:
            return _true_shares(world.truth, *world.shown)
        chance = self._origin(candidate)[self._gallery.map].reshape(MAP_ROWS, MAP_COLUMNS)  # in a sweep of `inputs`
        return np.array([1 - chance, chance])

    def zones(self) -> dict[str, tuple[float, float]]:
        world = self._worlds[0]
        if world.test_range:
            return {"trained": world.range, "tested": world.test_range}
        return {} if world.shown == world.range else {"trained": world.range}

    def predictions(self, candidate: int) -> Predictions:
        accumulator, probe, kept = self.accumulator, self._points.probe, self.accumulator.at_probe
        truth = float(self._oracle.truth[candidate, probe])
        mean = truth + float(accumulator.deviation.mean[candidate, probe])
        centre, votes = mean, None
        if accumulator.count and not accumulator.loss.quadratic:
            vote = accumulator.votes.mean[candidate : candidate + 1, :, probe]
            centre = float(accumulator.loss.centre(vote)[0, 1])
            votes = float(vote[0, 1]) if accumulator.loss.counts_mistakes else None

        def histogram(edges: Array) -> Array:
            return kept.histogram((candidate,), edges - truth)

        return Predictions(truth, mean, truth + kept.first[candidate], histogram, centre, votes)

    def derivation(self, candidate: int, scope: str, split: ErrorSplit) -> Derivation:
        terms, at = self.accumulator.terms, SCOPES.index(scope)
        means, weights = terms.mean[:, candidate, at], self._oracle.scopes[at]
        truth, bias = self._oracle.truth[candidate], self.accumulator.deviation.mean[candidate]
        return Derivation(
            noise=float(means[NOISE]),
            noise_cross=float(means[CROSS]),
            noise_cross_se=float(terms.standard_error[CROSS, candidate, at]),
            model_error=float(means[ERROR]),
            mean_cross=float(means[ERROR]) - split.bias_part - split.variance,  # 0 but for rounding
            mean_square=float(means[ERROR] + weights @ (truth * (truth + 2 * bias))),
            square_mean=float(weights @ (truth + bias) ** 2),
        )


@lru_cache(maxsize=4)
def _true_shares(truth: Function, low: float, high: float) -> Array:
    side = np.linspace(low, high, FINE)
    chance = np.nan_to_num(truth.at(np.array(np.meshgrid(side, side))))
    return np.array([1 - chance, chance]).round(12)
