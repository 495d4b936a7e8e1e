"""Designs for importance sampling: sorted uniform points, with the rare wide gaps at the edges made common.

The n + 1 gaps between sorted uniform points are Dirichlet(1, …, 1). The proposal is a mixture of Dirichlets with
larger shapes for the gaps at the two edges. Its first component is the true law, which bounds the weights.
"""

import itertools
import math

import numpy as np

from bvtui.arrays import Array

EDGE_SHAPES = (1, 2.5, 5, 8, 12, 18, 28, 45, 80, 200, 600, 2500)  # a component takes one for each edge gap
PLAIN_SHARE = 0.1  # the true law gets at least this share of the draws, so no weight exceeds 10
KEPT_COMPONENTS = 24  # after tuning, only this many components are kept, and the true law


class Proposal:
    def __init__(self, n: int, generator: np.random.Generator) -> None:
        self.n, self._generator = n, generator
        self._shapes = np.array(list(itertools.product(EDGE_SHAPES, repeat=2)), dtype=np.float64)
        self._log_scale = np.array(
            [math.lgamma(n - 1 + sum(s)) - math.lgamma(n + 1) - sum(map(math.lgamma, s)) for s in self._shapes]
        )
        self._mix(1 / np.sqrt(self._shapes.prod(axis=1)))
        self._posterior = np.zeros(0)  # (components, designs): the chance that each drew each of the last designs

    def _mix(self, shares: Array) -> None:
        self._shares = (1 - PLAIN_SHARE) * shares / shares.sum()
        self._shares[0] += PLAIN_SHARE

    def draw(self, count: int) -> tuple[Array, Array]:
        """(n, count) points on the window, and each design's weight."""
        chosen = self._generator.choice(len(self._shares), count, p=self._shares)
        gaps = self._generator.standard_exponential((self.n + 1, count))
        gaps[[0, -1]] = self._generator.standard_gamma(self._shapes[chosen].T)
        ends = gaps.cumsum(axis=0)
        log_ratios = (self._shapes - 1) @ np.log(gaps[[0, -1]] / ends[-1] + 1e-300) + self._log_scale[:, None]
        self._posterior = self._shares[:, None] * np.exp(np.clip(log_ratios, -300, 600))
        weights = 1 / self._posterior.sum(axis=0)
        self._posterior *= weights
        return ends[:-1] * (2 / ends[-1]) - 1, weights

    def credit(self, contributions: Array) -> Array:
        """Share the last draw's squared contributions to an integral among the components that could have made them."""
        return self._posterior @ contributions

    def adapt(self, credit: Array, last: bool) -> None:
        """Draw from each component in proportion to its credit, which lowers the variance (population Monte Carlo)."""
        shares = credit / credit.sum() + 0.03 * self._shares
        if last:
            kept = np.union1d([0], np.argsort(shares)[-KEPT_COMPONENTS:])
            shares, self._shapes, self._log_scale = shares[kept], self._shapes[kept], self._log_scale[kept]
        self._mix(shares)
