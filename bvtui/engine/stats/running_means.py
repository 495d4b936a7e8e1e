"""Running means that record their history, to show how a run converges."""

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.stats.moments import Moments

CHECKPOINTS = np.array(sorted({round(10 ** (i / 40)) for i in range(9 * 40 + 1)}))  # 40 to a decade


class RunningMeans(Moments):
    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__(shape)
        self._noted: tuple[Array, ...] = ()  # at each checkpoint, the means and their standard errors

    def add(self, values: Array) -> None:
        counts = CHECKPOINTS[len(self._noted) : np.searchsorted(CHECKPOINTS, self.count + values.shape[-1], "right")]
        if len(counts):
            origin = self.mean[..., None] if self.count else values[..., :1]
            shifted, at = values - origin, counts - self.count - 1
            sums, squares = shifted.cumsum(axis=-1)[..., at], (shifted**2).cumsum(axis=-1)[..., at]
            scatter = np.maximum(self.squares[..., None] + squares - sums**2 / counts, 0)
            noted = np.array([origin + sums / counts, np.sqrt(scatter / counts / np.maximum(counts - 1, 1))])
            self._noted += tuple(np.moveaxis(noted, -1, 0))
        super().add(values)

    def history(self) -> tuple[Array, Array, Array]:
        """The counts up to now, and the means and standard errors at each."""
        noted = np.array([*self._noted, [self.mean, self.standard_error]])
        return np.append(CHECKPOINTS[: len(self._noted)], self.count) * 1.0, noted[:, 0], noted[:, 1]
