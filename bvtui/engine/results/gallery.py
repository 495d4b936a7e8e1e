"""The fits that are kept to be drawn."""

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import TestPoints

WHOLE = 16  # this many of the first fits are kept at every point that is drawn
CLOUD, COLUMNS = 400, 128  # the first CLOUD fits are also kept, at up to COLUMNS points of the curve


class Gallery:
    """The first fits, the newest and the wildest. Each is stored as its values on the map, then along the curve."""

    def __init__(self, candidates: int, scopes: int, test_points: TestPoints) -> None:
        mapped, points = (part.stop - part.start for part in (test_points.map, test_points.curve))
        self.map, self.curve = slice(0, mapped), slice(mapped, mapped + points)
        self.columns = np.unique(np.linspace(0, points - 1, min(points, COLUMNS)).round().astype(int))
        self.first = np.zeros((candidates, mapped + points, WHOLE))
        self.cloud = np.zeros((candidates, len(self.columns), CLOUD))
        self.newest = np.zeros((candidates, mapped + points))
        self.wildest = np.zeros((candidates, scopes), dtype=np.int64)  # the dataset with the largest error
        self.wildest_fit = np.zeros((candidates, scopes, mapped + points))
        self.count = 0
        self._worst = np.full((candidates, scopes), -np.inf)

    def add(self, fits: Array, errors: Array) -> None:
        """`fits` are (candidates, drawn points, datasets), and `errors` (candidates, scopes, datasets)."""
        start, self.count = self.count, self.count + fits.shape[-1]
        if start < WHOLE:
            self.first[..., start : self.count] = fits[..., : WHOLE - start]
        if start < CLOUD:
            self.cloud[..., start : self.count] = fits[:, self.curve][:, self.columns, : CLOUD - start]
        self.newest = fits[..., -1].copy()
        if (wilder := errors.max(axis=-1) > self._worst).any():
            worst = errors.argmax(axis=-1)
            self.wildest = np.where(wilder, start + worst, self.wildest)
            self.wildest_fit = np.where(
                wilder[..., None], fits[np.arange(len(worst))[:, None], :, worst], self.wildest_fit
            )
            self._worst = np.maximum(self._worst, errors.max(axis=-1))

    def fit(self, candidate: int, index: int) -> Array:
        """The fit to dataset `index`: one of the first `WHOLE`, the newest, or the candidate's wildest."""
        kept = dict(zip(self.wildest[candidate].tolist(), self.wildest_fit[candidate], strict=True))
        kept[self.count - 1] = self.newest[candidate]
        kept.update(enumerate(self.first[candidate].T[: self.count]))
        return np.array(kept[index])


def drawn(test_points: TestPoints) -> slice:
    """The test points that charts draw: the map, if there is one, and then the curve."""
    mapped = test_points.map.stop > test_points.map.start
    return slice(test_points.map.start, test_points.curve.stop) if mapped else test_points.curve
