"""`bagging`: the mean of trees that are grown on bootstrap resamples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import shares_of
from bvtui.engine.models.looped import OneDataset
from bvtui.engine.models.tree import Tree, grow
from bvtui.engine.source import Source
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

TREES = Option(
    name="trees",
    group="Model",
    kind=Number(1, 500, whole=True, even_to=20),
    default=10,
    help="Trees that are averaged.",
    sweepable=True,
)


@dataclass(frozen=True)
class Bagging(Tree):
    name: ClassVar[str] = "bagging"
    fitted_together = ("depth", "trees")
    random = True

    trees: int = declare(TREES)

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("trees", (1, 2, 3, 5, 10, 20))

    def size(self, source: Source) -> int:
        return self.trees

    def tried(self, inputs: int) -> int:
        """The inputs that are tried at each split."""
        return inputs

    def predict_one(self, models: Sequence[Any], one: OneDataset) -> Array:
        return np.asarray(self._sum(models, one)[:, 0] / np.array([[model.trees] for model in models]))

    def classify_one(self, models: Sequence[Any], one: OneDataset, loss: Loss) -> Array:
        """Each tree has one vote, which it shares out as its leaf's points do."""
        return shares_of(self._sum(models, one), np.array([[[model.trees]] for model in models]), loss)

    def _sum(self, models: Sequence[Any], one: OneDataset) -> Array:
        depths, trees = np.array([model.depth for model in models]), np.array([model.trees for model in models])
        generator, state, (n, inputs) = np.random.default_rng(one.seed), one.state(), one.x.shape
        total = np.zeros((len(models), one.classes or 1, len(one.at)))
        for grown in range(trees.max()):
            resample = np.bincount(generator.integers(n, size=n), minlength=n).astype(np.float64)
            wanted = grown < trees
            total[wanted] += grow(depths[wanted], one, state, resample, self.tried(inputs))[0]
        return total
