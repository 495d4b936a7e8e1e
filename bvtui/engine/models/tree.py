"""`tree`: scikit-learn's regression tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Tails, shares_of
from bvtui.engine.models.looped import Looped, OneDataset, require_sklearn
from bvtui.engine.source import Source
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

DEPTH = Option(
    name="depth",
    group="Model",
    kind=Number(1, 200, whole=True, even_to=20, endless=True),
    default=4,
    help="Greatest depth of a tree.",
    sweepable=True,
    complexity_sign=1,
)


def grow(
    depths: Array, one: OneDataset, state: np.random.RandomState, weights: Array | None = None, tries: int | None = None
) -> tuple[Array, Array]:
    """The mean in each point's leaf, (depths, channels, points), and the size of that leaf, (depths, 1, points).

    A shallower tree is the top of the deepest, so that one alone is grown. For classes there is a channel of 0 and 1
    for each, whose squared error is Gini's impurity.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    if one.classes:
        y, level, scale = (one.y[:, None] == np.arange(one.classes)) * 1.0, 0.0, 1.0
    else:  # the tree's own sums lose digits on an offset, and stop at tiny ones
        level, scale = one.y.mean(), one.y.std() or 1.0
        y = (one.y - level) / scale
    tree = DecisionTreeRegressor(max_depth=int(depths.max()), max_features=tries, random_state=state)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        tree.fit(one.x.astype(np.float32), y, sample_weight=weights, check_input=False)
    queries = np.ascontiguousarray(one.at, dtype=np.float32)
    if depths.min() == depths.max():
        nodes = np.broadcast_to(tree.tree_.apply(queries), (len(depths), len(queries)))
    else:
        paths = tree.tree_.decision_path(queries)
        nodes = paths.indices[np.minimum(paths.indptr[:-1] + depths[:, None], paths.indptr[1:] - 1)]
    means = tree.tree_.value[..., 0] * scale + level
    return means[nodes].mT, tree.tree_.weighted_n_node_samples[nodes][:, None]


@dataclass(frozen=True)
class Tree(Looped):
    name: ClassVar[str] = "tree"
    fitted_together: ClassVar[tuple[str, ...]] = ("depth",)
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

    def check(self, source: Source) -> None:
        require_sklearn(self.name)

    def tails(self, source: Source) -> Tails:
        return "light"

    def predict_one(self, models: Sequence[Any], one: OneDataset) -> Array:
        means, _ = grow(np.array([model.depth for model in models]), one, one.state())
        return means[:, 0]

    def classify_one(self, models: Sequence[Any], one: OneDataset, loss: Loss) -> Array:
        """The points in a leaf vote."""
        means, sizes = grow(np.array([model.depth for model in models]), one, one.state())
        return shares_of(np.rint(means * sizes), sizes, loss)
