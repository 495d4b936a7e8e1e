"""A slow model's predictions at every round x₀, so that moving x₀ needs no new fits."""

from dataclasses import replace

import numpy as np

from bvtui.engine.batches import Fits
from bvtui.engine.plan import Plan
from bvtui.engine.window import to_window
from bvtui.engine.world.oracle import oracle_of

ROOM = 12_000_000  # the most predictions that are kept: about 100 MB


class ProbeCache:
    def __init__(self, plan: Plan) -> None:
        source, test_points = plan.candidates[0].source, oracle_of(plan).test_points
        low, high = source.range
        stops = {source.snap(x) for x in np.arange(low, high, source.probe_step / 2).tolist()}
        self._probes = sorted({*stops, low, high, source.probe})
        self._key, self._fixed = plan.key_apart_from_probe, test_points.x[:, : test_points.probe]
        self._kept: list[Fits] = []  # one for each of the first datasets
        probes = np.repeat(test_points.x[:, test_points.probe, None], len(self._probes), axis=1)
        probes[source.slice - 1] = self._probes
        x, weights = (
            np.hstack([self._fixed, probes]),
            np.pad(test_points.weights[: test_points.probe], (0, len(self._probes))),
        )
        self.test_points = replace(test_points, x=x, t=to_window(x, source.range), weights=weights)

    def serves(self, plan: Plan) -> bool:
        test_points = oracle_of(plan).test_points
        same = plan.key_apart_from_probe == self._key and plan.candidates[0].source.probe in self._probes
        return same and np.array_equal(test_points.x[:, : test_points.probe], self._fixed)

    @property
    def count(self) -> int:
        return len(self._kept)

    def keep(self, start: int, fits: Fits) -> None:
        """Store the fits to datasets `start` onwards, while there is room. They must be at this cache's test points."""
        for i in range(fits.train.shape[1]):
            if start + i == self.count and self.count * fits.predictions[..., 0].size < ROOM:
                self._kept.append(Fits(*(array[..., i : i + 1].copy() for array in fits.arrays())))

    def recall(self, start: int, stop: int) -> Fits:
        return Fits.join(self._kept[start:stop], axis=-1)

    def narrow(self, fits: Fits, plan: Plan) -> Fits:
        """A copy of `fits` at the plan's own test points: every x₀ but the plan's is dropped."""
        fixed = self._fixed.shape[1]
        wanted = np.append(np.arange(fixed), fixed + self._probes.index(plan.candidates[0].source.probe))
        return Fits(fits.predictions[..., wanted, :], *(array.copy() for array in fits.arrays()[1:]))
