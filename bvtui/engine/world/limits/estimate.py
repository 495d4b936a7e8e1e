"""Weighted sums over designs, for models whose prediction is linear in y.

With f̂(x) = h(x)·y, the noise integrates out: given the design, the mean is h(x)·f and the variance σ²‖h(x)‖².
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, Fits
from bvtui.engine.plan import Plan
from bvtui.engine.results.limit import Limit
from bvtui.engine.run.fitting import Job, predict
from bvtui.engine.stats.moments import Largest
from bvtui.engine.stats.tails import HEAVIEST_TAIL, tail_index
from bvtui.engine.window import to_range
from bvtui.engine.world.oracle import oracle_of, worlds_of
from bvtui.engine.world.source import OUTLYING

WORST = 0.05  # relative standard error beyond which the answer is withheld
AT_ONCE = 16  # on a grid, how many points' responses to noise are fitted in one batch
HUGE = 1e140  # errors are capped here, so that their squares do not overflow


class Estimate:
    """Importance-sampled limits for candidates that are fitted together. Arrays are (candidates, scopes)."""

    def __init__(self, plan: Plan, candidates: Sequence[int]) -> None:
        self.oracle, self.loss, self.candidate = oracle_of(plan), plan.loss, candidates[0]
        self.world, self.models = worlds_of(plan)[self.candidate], tuple(plan.candidates[i].model for i in candidates)
        self.stepped = plan.quadrature_needs[self.candidate].stepped
        self.noise = self.oracle.noise[self.candidate]
        self.count = 0
        self._signs = np.random.default_rng(0)
        self.weights = np.zeros(2)  # Σw and Σw², where w is a design's importance weight
        self.errors = np.zeros((3, len(candidates), 2))  # Σw·e, Σw²·e and Σw²·e², where e is a design's error
        self.deviation = np.zeros((len(candidates), len(self.oracle.test_points)))
        self.scatter, self.rounding = np.zeros((len(candidates), 2)), np.zeros((len(candidates), 1))
        self.tail, self.leverage_tail = Largest((len(candidates), 2), 64), Largest((len(candidates), 1), 256)

    def add(self, t: Array, weights: Array) -> Array:
        """Take in (n, designs) of points on the window, and give each design's weighted error."""
        world, oracle = self.world, self.oracle
        x = to_range(t[None], world.range)
        batch = Batch(x, t[None], world.truth_at(x), world.range)
        fits = predict(Job(self.models, batch, oracle.test_points, self.loss), leverage=True)
        deviation = fits.predictions
        deviation -= oracle.truth[self.candidate, :, None]
        self.deviation += deviation @ weights
        deviation *= deviation
        noiseless, noisy = oracle.scopes @ deviation, self._passed_noise(batch, fits)
        weighted: Array = np.fmin(noiseless + noisy, HUGE) * weights
        self.count += len(weights)
        self.weights += weights.sum(), weights @ weights
        self.errors += weighted.sum(axis=-1), weighted @ weights, np.vecdot(weighted, weighted)
        self.scatter += noiseless @ weights**2
        self.rounding[:, 0] += fits.rounding @ weights
        self.tail.add(weighted)
        self.leverage_tail.add(np.fmin(noisy[:, :1], HUGE) * weights)
        return weighted

    def _passed_noise(self, batch: Batch, fits: Fits) -> Array:
        """(candidates, scopes, designs): Σ hᵢ(x)²σᵢ². Without a leverage, the model is fitted to noise alone."""
        world = self.world
        inflation = 1 + (OUTLYING**2 - 1) * world.outliers
        if isinstance(world.sigma, float) and fits.leverage is not None:
            return inflation * world.sigma**2 * fits.leverage
        sigma = inflation**0.5 * world.sigma_at(batch.x)
        if world.random_design:
            return self._squares(replace(batch, y=sigma * self._signs.choice([-1, 1], sigma.shape)))
        total = np.zeros((len(self.models), 2, 1))
        for points in np.array_split(np.arange(world.n), -(-world.n // AT_ONCE)):  # each point's noise in turn
            pulses = sigma * (np.arange(world.n)[:, None] == points)
            total += self._squares(replace(batch.take(points * 0), y=pulses)).sum(axis=-1, keepdims=True)
        return total

    def _squares(self, batch: Batch) -> Array:
        return np.asarray(
            self.oracle.scopes @ predict(Job(self.models, batch, self.oracle.test_points, self.loss)).predictions ** 2
        )

    @property
    def error(self) -> Array:
        return np.asarray(self.errors[0] / self.weights[0])

    @property
    def standard_error(self) -> Array:
        error = np.zeros_like(self.error)
        if self.count > 1:
            squares = self.errors[2] - 2 * self.error * self.errors[1] + self.error**2 * self.weights[1]
            error = np.sqrt(np.maximum(squares, 0)) / self.weights[0]
        if self.stepped:
            error[:, 0] = np.hypot(error[:, 0], self.oracle.integration_error((self.deviation / self.weights[0]) ** 2))
        return error

    @property
    def relative_error(self) -> Array:
        rounding = self.rounding / float(self.weights[0])
        return np.asarray(self.standard_error / (self.error + self.noise + 1e4 * rounding + 1e-300))

    def limits(self) -> list[list[Limit | None]]:
        """The limits by candidate, then by scope. None where the estimate is too uncertain to give."""
        error, total = self.error, self.error + self.noise
        bias2 = (self.deviation / self.weights[0]) ** 2 @ self.oracle.scopes.T
        rounding = self.rounding / self.weights[0]
        backed = (self.relative_error < WORST) & (rounding <= 1e-6 * total)
        if self.count > 1:
            # The squared mean of a sample is inflated by the variance of that mean.
            bias2 = np.maximum(bias2 - np.maximum(self.scatter - bias2 * self.weights[1], 0) / self.weights[0] ** 2, 0)
            backed &= self._tame(total)
        values = np.stack([bias2, np.maximum(error - bias2, 0), total, self.standard_error], axis=-1)
        if not self.world.noisy:
            exact = self._reproduces_the_truth(total, rounding)
            values[exact], backed[exact] = 0, True
        return [
            [Limit(*numbers) if good else None for numbers, good in zip(*pair, strict=True)]
            for pair in zip(values.tolist(), backed, strict=True)
        ]

    def _tame(self, total: Array) -> np.ndarray:
        """Whether the average can be trusted: the errors' tail is light, or the largest make under 15% of the total."""
        top = max(8, math.isqrt(self.count))
        largest = self.tail.values[..., -top:]
        light = tail_index(self.tail.values, self.count) < HEAVIEST_TAIL
        slight = largest.sum(axis=-1) < 0.15 * total * self.weights[0]
        # With a small σ, a slowly diverging variance is hidden in the total, so σ²‖h‖² is tested by itself too.
        converges = tail_index(self.leverage_tail.values, self.count) < HEAVIEST_TAIL
        return np.asarray((light | slight) & converges)

    def _reproduces_the_truth(self, total: Array, rounding: Array) -> np.ndarray:
        """A least-squares fit that is right everywhere has the truth in its span, and so is right on any design."""
        scale = self.oracle.signal[self.candidate] or self.oracle.truth[self.candidate, 0] ** 2
        unseen = (total <= 1e4 * rounding) & (rounding <= 1e-12 * scale)
        return np.asarray(unseen[:, :1] & unseen if self.world.random_design else unseen)
