"""Models that are fitted one dataset at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, ClassProbabilities, Fits, TestPoints, stack_frames
from bvtui.engine.interrupts import checkpoint
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Model, class_fits, quantity_fits
from bvtui.engine.source import Source


@dataclass(frozen=True, eq=False)
class OneDataset:
    """One dataset, in scikit-learn's layout."""

    x: Any  # (n, inputs): an array, or for somebody else's model perhaps a DataFrame
    y: Array
    at: Any  # (points, inputs): where predictions are wanted, ending with x itself
    seed: int
    classes: int = 0
    labels: np.ndarray | None = None  # each class as it was written in a table
    withheld: str = ""  # see `Batch`

    @property
    def one_class(self) -> bool:
        """scikit-learn's classifiers refuse such a dataset."""
        return bool((self.y == self.y[0]).all())

    def certain(self, classes: Array | float) -> Array:
        """(classes, points): the probabilities of a model that has no doubt."""
        return np.eye(self.classes)[:, np.broadcast_to(classes, len(self.at)).astype(np.intp)]

    def spread_over(self, present: Array, chances: Array) -> Array:
        """(classes, points), from what `predict_proba` gives for the classes that are present."""
        every = np.zeros((self.classes, len(self.at)))
        every[np.asarray(present, dtype=np.intp)] = chances.T
        return every


@dataclass(frozen=True)
class Looped(Model):
    def slow(self, source: Source) -> bool:
        return True

    def cost(self, source: Source) -> float:
        return (300 + source.n * source.width) * self.size(source)

    def predict_one(self, models: Sequence[Any], one: OneDataset) -> Array:
        """Fit one dataset, and give (candidates, len(one.at))."""
        raise NotImplementedError

    def classify_one(self, models: Sequence[Any], one: OneDataset, loss: Loss) -> Array:
        """Fit one dataset, and give (candidates, classes, len(one.at)) of probabilities."""
        raise NotImplementedError

    def predict(self, models: Sequence[Self], batch: Batch, test_points: TestPoints, leverage: bool = False) -> Fits:
        fits = [self.predict_one(models, one) for one in self._datasets(batch, test_points)]
        return quantity_fits(np.stack(fits, axis=-1), batch)

    def classify(self, models: Sequence[Self], batch: Batch, test_points: TestPoints, loss: Loss) -> ClassProbabilities:
        chances = [self.classify_one(models, one, loss) for one in self._datasets(batch, test_points)]
        return class_fits(np.stack(chances, axis=-1), batch)

    def _datasets(self, batch: Batch, test_points: TestPoints) -> Iterator[OneDataset]:
        """Somebody else's model gets the inputs as they came, and ours get them on the window."""
        for i in range(batch.count):
            checkpoint()
            if batch.frames:
                x, at = batch.frames[i].copy(), stack_frames(test_points.frames[i], batch.frames[i])
            else:
                own = test_points.take(i)
                x, at = (batch.x[..., i], own.x) if self.is_user_estimator else (batch.t[..., i], own.t)
                x, at = x.T.copy(), np.vstack([at.T, x.T])
            seed = int(np.random.SeedSequence([batch.start + i, batch.seed]).generate_state(1)[0])
            yield OneDataset(x, batch.y[:, i].copy(), at, seed, batch.classes, batch.labels, batch.withheld)
