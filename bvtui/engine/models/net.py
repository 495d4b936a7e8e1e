"""`net`: one hidden layer of tanh units, trained by L-BFGS from a random start.

It minimises what scikit-learn's does: the mean of half the squared error, or of the log loss, plus λ·Σw² / 2n.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, ClassProbabilities, Fits, QuadratureNeeds, TestPoints
from bvtui.engine.draws import branch, unit_interval
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Model, class_fits, quantity_fits
from bvtui.engine.models.least_squares import LAMBDA
from bvtui.engine.models.solvers.lbfgs import minimise
from bvtui.engine.models.solvers.logistic import probabilities
from bvtui.engine.source import Source
from bvtui.options.kinds import Number, Unlimited
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

BEND = 3  # tanh bends within ±3, so the window is stretched to that
MOST_STEPS = 5000
AT_ONCE = 400_000  # nets × units × points, which bounds the memory

UNITS = Option(
    name="units",
    group="Model",
    kind=Number(1, 200, whole=True, even_to=20),
    default=3,
    help="Hidden units.",
    sweepable=True,
    complexity_sign=1,
)
STEPS = Option(
    name="steps",
    group="Model",
    kind=Number(1, MOST_STEPS, whole=True, even_to=10, rungs=(1, 1.5, 2, 3, 5, 7), last_step=1000),
    default=Unlimited(MOST_STEPS),
    help="Stop training a net after this many steps; with none, it goes on until it has converged.",
    sweepable=True,
    usual=(1, 2, 5, 10, 20, 50, 100, 300, 1000),
    complexity_sign=1,
)


@dataclass(frozen=True)
class Net(Model):
    name = "net"
    fitted_together = ("units", "lambda", "steps")
    complexity = "units"
    most_datasets = 200

    units: int = declare(UNITS)
    lam: float = declare(LAMBDA, default=0.01)
    steps: int = declare(STEPS)

    @property
    def random(self) -> bool:
        return True

    @property
    def penalises(self) -> str:
        return "the weights"

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("units", (1, 2, 3, 5, 10))

    def size(self, source: Source) -> int:
        return self.units

    def quadrature_needs(self, source: Source) -> QuadratureNeeds:
        return QuadratureNeeds(128)

    def cost(self, source: Source) -> float:
        steps = min(self.steps, 100 + 40 * self.units)
        return steps * (3 + 0.001 * source.n * self.units * (8 + source.width / 4 + source.classes))

    @property
    def overhead(self) -> float:
        return 80 * min(self.steps, 600)

    def frees_gil(self, source: Source) -> bool:
        return source.n > 200

    def slow(self, source: Source) -> bool:
        return True

    def predict(self, models: Sequence[Self], batch: Batch, test_points: TestPoints, leverage: bool = False) -> Fits:
        # Training magnifies any difference in rounding, so each dataset's labels are summed as a run of their own.
        y = np.ascontiguousarray(batch.y.T)
        level, scale = y.mean(axis=1), y.std(axis=1)
        standardised = (batch.y - level) / np.where(scale, scale, 1)
        outputs, unconverged = _train(models, batch, standardised[None], test_points)
        return quantity_fits(outputs[:, :, 0].mT * scale + level, batch, unconverged)

    def classify(self, models: Sequence[Self], batch: Batch, test_points: TestPoints, loss: Loss) -> ClassProbabilities:
        logits, unconverged = _train(models, batch, batch.channels, test_points)
        chances = np.array([probabilities(each, batch.channels.any(axis=1).T) for each in logits])
        return class_fits(np.moveaxis(chances, 1, -1), batch, unconverged)


@dataclass(frozen=True)
class _Layers:
    """A net's parameters are one vector: each unit's weights and bias, and then the outputs' weights and biases.

    Nets of several sizes are trained together by padding the smaller with units whose weights are all zero. Those get
    no gradient, and so stay zero.
    """

    inputs: int
    units: int
    outputs: int

    def unpack(self, parameters: Array) -> tuple[Array, Array, Array]:
        """Views of (nets, units, inputs + 1), (nets, outputs, units) and (nets, outputs, 1)."""
        count, edge = len(parameters), self.units * (self.inputs + 1)
        hidden, weights = parameters[:, :edge], parameters[:, edge : -self.outputs]
        biases = parameters[:, -self.outputs :, None]
        return hidden.reshape(count, self.units, -1), weights.reshape(count, self.outputs, -1), biases

    def start(self, keys: np.ndarray, units: int) -> Array:
        """Glorot's uniform weights, as scikit-learn draws them. A larger net shares the smaller one's draws."""
        parameters = np.zeros((len(keys), self.units * (self.inputs + 1 + self.outputs) + self.outputs))
        hidden, weights, biases = self.unpack(parameters)
        unit_keys = branch(keys[:, None], np.arange(units + 1))[..., None]
        drawn = 2 * unit_interval(branch(unit_keys, np.arange(self.inputs + 1 + self.outputs))) - 1
        hidden[:, :units] = drawn[:, 1:, : self.inputs + 1] * math.sqrt(6 / (self.inputs + units))
        outgoing = drawn[..., self.inputs + 1 :].mT * math.sqrt(6 / (units + self.outputs))
        biases[...], weights[..., :units] = outgoing[..., :1], outgoing[..., 1:]
        return parameters

    def penalised(self) -> Array:
        """1 for each weight, and 0 for each bias."""
        mask = np.ones((1, self.units * (self.inputs + 1 + self.outputs) + self.outputs))
        hidden, _, biases = self.unpack(mask)
        hidden[..., -1] = biases[...] = 0
        return mask

    def forward(self, parameters: Array, x: Array) -> tuple[Array, Array]:
        """The units' and the outputs' values, at (nets, inputs + 1, places) whose last input is always 1."""
        hidden, weights, biases = self.unpack(parameters)
        activity = hidden @ x
        np.tanh(activity, out=activity)
        return activity, weights @ activity + biases

    def objective(
        self, parameters: Array, x: Array, y: Array, penalties: Array, *present: Array
    ) -> tuple[Array, Array]:
        """`y` is (nets, channels, n). For classes, `present` says which of them each net has seen."""
        activity, outputs = self.forward(parameters, x)
        if present:
            chances = probabilities(outputs, present[0])
            loss = -np.log((chances * y).sum(axis=1) + 1e-300).sum(axis=1)
            misses = (chances - y)[:, -self.outputs :]
        else:
            misses = outputs - y
            loss = np.vecdot(misses[:, 0], misses[:, 0]) / 2
        shrinking = penalties * parameters
        loss += np.vecdot(shrinking, parameters) / 2
        gradient = np.empty_like(parameters)
        of_hidden, of_weights, of_biases = self.unpack(gradient)
        np.matmul(misses, activity.mT, out=of_weights)
        misses.sum(axis=2, keepdims=True, out=of_biases)
        weights = self.unpack(parameters)[1].mT
        np.subtract(1, np.square(activity, out=activity), out=activity)  # the slope of tanh
        if self.outputs == 1:  # the same product, in an order that needs no second array as large as `activity`
            np.multiply(activity @ (x * misses).mT, weights, out=of_hidden)
        else:
            np.matmul(activity * (weights @ misses), x.mT, out=of_hidden)
        return loss / x.shape[2], (gradient + shrinking) / x.shape[2]


def _train(models: Sequence[Net], batch: Batch, y: Array, test_points: TestPoints) -> tuple[Array, Array]:
    """The outputs, (candidates, datasets, outputs, places), and which fits ran out of steps before they converged.

    Candidates that differ only in `steps` come from one training run.
    """
    kinds, stops = list(dict.fromkeys((net.units, net.lam) for net in models)), sorted({net.steps for net in models})
    layers = _Layers(len(batch.t), max(units for units, _ in kinds), len(y) if len(y) > 2 else 1)
    x, y = _with_ones(batch.t), np.ascontiguousarray(y.transpose(2, 0, 1))
    starts = np.vstack([layers.start(batch.keys, units) for units, _ in kinds])
    datasets, lambdas = np.tile(np.arange(batch.count), len(kinds)), np.repeat([lam for _, lam in kinds], batch.count)
    runs, step = [], max(AT_ONCE // (len(batch.y) * max(layers.units, layers.inputs)), 1)
    for some in (slice(start, start + step) for start in range(0, len(starts), step)):
        data = [x[datasets[some]], y[datasets[some]], lambdas[some, None] * layers.penalised()]
        data += [data[1].any(axis=2)] if batch.classes else []
        runs.append(minimise(layers.objective, starts[some], data, [min(stop, MOST_STEPS) for stop in stops]))
    trained, converged = (np.concatenate(each, axis=1) for each in zip(*runs, strict=True))

    outputs, unconverged, at = [], [], _with_ones(test_points.t if not test_points.shared else test_points.t[..., None])
    for net in models:
        own = (
            stops.index(net.steps),
            slice(start := kinds.index((net.units, net.lam)) * batch.count, start + batch.count),
        )
        outputs.append(np.concatenate([layers.forward(trained[own], places)[1] for places in (at, x)], axis=2))
        unconverged.append(~converged[own] & (net.steps >= MOST_STEPS))  # stopping early on purpose is no fault
    return np.array(outputs), np.array(unconverged) * 1.0


def _with_ones(t: Array) -> Array:
    """(datasets, inputs + 1, places), from (inputs, places, datasets) on the window."""
    return np.ascontiguousarray(np.concatenate([BEND * t, np.ones_like(t[:1])]).transpose(2, 0, 1))
