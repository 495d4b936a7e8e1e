"""`boosting`: small trees, each fitted to what those before it have left unexplained."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, ClassProbabilities, Fits, TestPoints
from bvtui.engine.draws import branch
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Model, Tails, class_fits, quantity_fits
from bvtui.engine.models.solvers.logistic import probabilities
from bvtui.engine.models.solvers.trees import Datasets, grow, in_parts
from bvtui.engine.models.tree import DEPTH, levels_to_grow, tree_cost
from bvtui.engine.source import Source
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

ROUNDS = Option(
    name="rounds",
    group="Model",
    kind=Number(1, 2000, whole=True, even_to=20),
    default=20,
    help="Trees that are added, one after another.",
    sweepable=True,
    complexity_sign=1,
)
RATE = Option(
    name="rate",
    group="Model",
    kind=Number(0.001, 1, unit=0.001, even_to=0.001, rungs=(1, 2, 3, 5)),
    default=0.2,
    help="The share of each tree that is added.",
    sweepable=True,
    usual=(0.01, 0.03, 0.1, 0.3, 1.0),
    complexity_sign=1,
)
SUBSAMPLE = Option(
    name="subsample",
    symbol="sample",
    group="Model",
    kind=Number(0.01, 1, unit=0.05),
    default=1.0,
    help="The share of the points that each round of boosting sees.",
    sweepable=True,
    usual=(0.1, 0.2, 0.35, 0.5, 0.75, 1.0),
)


@dataclass(frozen=True)
class Boosting(Model):
    name = "boosting"
    fitted_together = ("rounds",)
    complexity = "rounds"
    most_datasets = 1000

    rounds: int = declare(ROUNDS)
    depth: int = declare(DEPTH, default=2)
    rate: float = declare(RATE)
    subsample: float = declare(SUBSAMPLE)

    @property
    def random(self) -> bool:
        return self.subsample < 1

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("rounds", (1, 2, 5, 10, 20, 35, 60, 100))

    def step_complexity(self, source: Source, direction: int) -> int:
        return 2 * self.rounds if direction > 0 else self.rounds // 2

    def cost(self, source: Source) -> float:
        return self.rounds * _scores(source.classes) * tree_cost(source, self.depth, source.width)

    @property
    def overhead(self) -> float:
        return 100 * self.rounds * min(self.depth, 10)

    def frees_gil(self, source: Source) -> bool:
        return source.n * source.width > 200

    def slow(self, source: Source) -> bool:
        return True

    def tails(self, source: Source) -> Tails:
        return "light"

    def predict(self, models: Sequence[Self], batch: Batch, test_points: TestPoints, leverage: bool = False) -> Fits:
        return quantity_fits(self._predict(models, batch, test_points)[:, 0], batch)

    def classify(self, models: Sequence[Self], batch: Batch, test_points: TestPoints, loss: Loss) -> ClassProbabilities:
        return class_fits(self._predict(models, batch, test_points), batch)

    def _predict(self, models: Sequence[Self], batch: Batch, test_points: TestPoints) -> Array:
        """(candidates, channels, places, datasets)."""
        wanted = [model.rounds for model in models]
        fits = [
            self._boost(wanted, part, batch.classes) for part in in_parts(batch, test_points, _scores(batch.classes))
        ]
        return np.ascontiguousarray(np.concatenate(fits, axis=1).transpose(0, 2, 3, 1))

    def _boost(self, wanted: list[int], part: Datasets, classes: int) -> Array:
        """(candidates, datasets, channels, places), after each of the wanted numbers of rounds.

        A quantity's score is its prediction, and a class's is its logit. Each round grows a tree on each score's
        residuals, and moves each leaf by a Newton step: Σ residual / Σ curvature (Friedman, 2001).
        """
        (datasets, places, inputs), n, count = part.at.shape, part.inputs.n, _scores(classes)
        labels = part.labels.reshape(-1, datasets, n).swapaxes(0, 1)
        means, owners = labels.mean(axis=2), np.repeat(np.arange(datasets), count)
        present, start, shrink = means > 0, means, 1.0
        if classes:
            start = np.log(np.where(present, means, 1))
            start = start[:, 1:] - start[:, :1] if classes == 2 else start
            shrink = 1.0 if classes == 2 else 1 - 1 / present.sum(axis=1)[:, None, None]  # logits move together

        def predictions(scores: Array) -> Array:
            return probabilities(scores, present) if classes else scores

        scores, kept = np.repeat(start[..., None], places, axis=2), {}
        for done in range(1, max(wanted) + 1):
            keys, own = branch(part.keys, done), predictions(scores[..., -n:])[:, -count:]
            seen = self._seen(keys, n)[owners]
            in_bag = seen + n * np.arange(len(owners))[:, None]  # places in an array of (trees, n)
            residuals = (labels[:, -count:] - own).take(in_bag)
            tree_keys, depth = branch(keys[:, None], 1 + np.arange(count)).ravel(), levels_to_grow(self.depth, n)
            trees = grow(part.inputs, seen + n * owners[:, None], residuals[None], tree_keys, depth, inputs)
            (leaves,), curvature = trees.find(part.at, owners, [depth]), trees.sizes
            if classes:
                weights = (own * (1 - own)).take(in_bag).ravel()
                curvature = np.bincount(leaves[:, -n:].take(in_bag).ravel(), weights, len(trees.sizes))
            steps = np.divide(trees.sums[0], curvature, out=np.zeros(len(curvature)), where=curvature > 1e-150)
            scores = scores + shrink * (self.rate * steps).take(leaves).reshape(scores.shape)
            if done in wanted:
                kept[done] = predictions(scores)
        return np.array([kept[rounds] for rounds in wanted])

    def _seen(self, keys: np.ndarray, n: int) -> np.ndarray:
        """(datasets, size): the points that a round sees, drawn without replacement."""
        if self.subsample == 1:
            return np.broadcast_to(np.arange(n), (len(keys), n))
        return branch(branch(keys, 0)[:, None], np.arange(n)).argsort()[:, : max(int(self.subsample * n), 1)]


def _scores(classes: int) -> int:
    """How many trees a round grows: one for a quantity or for two classes, and otherwise one for each class."""
    return classes if classes > 2 else 1
