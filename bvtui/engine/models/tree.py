"""`tree`: a regression tree, or for classes one that cuts by Gini's impurity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, ClassProbabilities, Fits, TestPoints
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Model, Tails, class_fits, quantity_fits, shares_of
from bvtui.engine.models.solvers.trees import Datasets, in_parts
from bvtui.engine.source import Source
from bvtui.options.kinds import Number, Unlimited
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

DEPTH = Option(
    name="depth",
    group="Model",
    kind=Number(1, 200, whole=True, even_to=20, last_step=12),
    default=4,
    help="Greatest depth of a tree.",
    sweepable=True,
    complexity_sign=1,
)


def levels_to_grow(depth: int, n: int) -> int:
    """No tree has more levels than points."""
    return n if isinstance(depth, Unlimited) else depth


def tree_cost(source: Source, depth: int, tries: int) -> float:
    """Microseconds to grow one tree, and to send its test points down it."""
    levels, channels = min(depth, 1.5 * source.n.bit_length()), max(source.classes - 1, 1)
    tested = source.test_size if source.dimension > 1 else 200
    return levels * (0.04 * source.n * (1 + tries / 3) * math.sqrt(channels) + 0.004 * (tested + source.n))


@dataclass(frozen=True)
class Tree(Model):
    name: ClassVar[str] = "tree"
    fitted_together: ClassVar[tuple[str, ...]] = ("depth",)  # a shallower tree is the top of a deeper one
    complexity: ClassVar[str] = "depth"
    votes = True

    depth: int = declare(DEPTH)

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("depth", range(1, 9))

    def step_complexity(self, source: Source, direction: int) -> int:
        """A tree seldom needs more than 3·log₂ n levels, so one level less than that would change nothing."""
        balanced = source.n.bit_length()
        if self.depth >= 3 * balanced:
            return self.depth if direction > 0 else balanced
        return self.depth + direction

    def tails(self, source: Source) -> Tails:
        return "light"

    def tried(self, inputs: int) -> int:
        """How many inputs are tried at each cut."""
        return inputs

    def cost(self, source: Source) -> float:
        return self.size(source) * tree_cost(source, self.depth, self.tried(source.width))

    def slow(self, source: Source) -> bool:
        return True

    def predict(self, models: Sequence[Any], batch: Batch, test_points: TestPoints, leverage: bool = False) -> Fits:
        return quantity_fits(self._predict(models, batch, test_points, None)[:, 0], batch)

    def classify(self, models: Sequence[Any], batch: Batch, test_points: TestPoints, loss: Loss) -> ClassProbabilities:
        return class_fits(self._predict(models, batch, test_points, loss), batch)

    def _predict(self, models: Sequence[Any], batch: Batch, test_points: TestPoints, loss: Loss | None) -> Array:
        """(candidates, channels, places, datasets). With a loss, these are the classes' probabilities."""
        fits = [self._fit(models, part, loss) for part in in_parts(batch, test_points, self._most_trees(models))]
        return np.ascontiguousarray(np.concatenate(fits, axis=2).mT)

    def _most_trees(self, models: Sequence[Any]) -> int:
        return 1

    def _fit(self, models: Sequence[Any], part: Datasets, loss: Loss | None) -> Array:
        """(candidates, channels, datasets, places). For classes, the points in a leaf vote."""
        each, n = np.arange(len(part.keys)), part.inputs.n
        depths = [levels_to_grow(model.depth, n) for model in models]
        trees = part.grow(each[:, None] * n + np.arange(n), part.keys, max(depths), len(part.inputs.x))
        values = shares_of(trees.sums[None], trees.sizes, loss)[0] if loss else trees.sums / trees.sizes
        return np.array([values.take(nodes, axis=1) for nodes in trees.find(part.at, each, depths)])
