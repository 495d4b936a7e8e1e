"""`net`: one hidden layer of tanh units, trained by L-BFGS from a random start until it has converged."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import QuadratureNeeds
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.least_squares import LAMBDA
from bvtui.engine.models.looped import Looped, OneDataset, require_sklearn
from bvtui.engine.models.solvers.logistic import probabilities
from bvtui.engine.source import Source
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

BEND = 3  # tanh bends within ±3, so the window is stretched to that
MOST_STEPS = 5000
UNITS = Option(
    name="units",
    group="Model",
    kind=Number(1, 200, whole=True, even_to=20),
    default=3,
    help="Hidden units.",
    sweepable=True,
    complexity_sign=1,
)


@dataclass(frozen=True)
class Net(Looped):
    name = "net"
    complexity = "units"
    random = True
    most_datasets = 200

    units: int = declare(UNITS)
    lam: float = declare(LAMBDA, default=0.01)

    @property
    def penalises(self) -> str:
        return "the weights"

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("units", (1, 2, 3, 5, 10))

    def check(self, source: Source) -> None:
        require_sklearn(self.name)

    def size(self, source: Source) -> int:
        return self.units

    def cost(self, source: Source) -> float:
        return 50_000 + 3 * source.n * self.units * (4 + source.width)

    def quadrature_needs(self, source: Source) -> QuadratureNeeds:
        return QuadratureNeeds(128)

    def predict_one(self, models: Sequence[Self], one: OneDataset) -> Array:
        from sklearn.neural_network import MLPRegressor

        level, scale = one.y.mean(), one.y.std() or 1.0
        net = self._train(MLPRegressor, one, (one.y - level) / scale)
        return np.asarray(net.predict(BEND * one.at)[None] * scale + level)

    def classify_one(self, models: Sequence[Self], one: OneDataset, loss: Loss) -> Array:
        from sklearn.neural_network import MLPClassifier

        if one.one_class:
            return one.certain(one.y[0])[None]
        net = self._train(MLPClassifier, one, one.y)
        chances = net.predict_proba(BEND * one.at)
        if chances.shape[1] == 2:  # it gives the first as 1 − p, which rounds to a probability of zero
            logits = (
                np.tanh(BEND * one.at @ net.coefs_[0] + net.intercepts_[0]) @ net.coefs_[1] + net.intercepts_[1]
            ).T
            chances = probabilities(logits[None], np.ones((1, 2), dtype=bool))[0].T
        return one.spread_over(net.classes_, chances)[None]

    def _train(self, kind: Any, one: OneDataset, y: Array) -> Any:
        net = kind(
            hidden_layer_sizes=self.units,
            activation="tanh",
            solver="lbfgs",
            alpha=self.lam,
            max_iter=MOST_STEPS,
            random_state=one.seed,
        )
        with warnings.catch_warnings(action="ignore"):
            net.fit(BEND * one.x, y)
        one.unconverged[0] = net.n_iter_ >= MOST_STEPS
        return net
