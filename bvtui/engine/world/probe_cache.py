"""A slow model's predictions at every round x₀, so that moving x₀ needs no new fits."""

from dataclasses import replace

import numpy as np

from bvtui.engine.batches import Fits
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.experiment.stepping import probe_step, snap
from bvtui.engine.world.quadrature import to_window

ROOM = 12_000_000  # numbers


class ProbeCache:
    def __init__(self, experiment: Experiment) -> None:
        source, test_points = experiment.source, experiment.oracle.test_points
        low, high = source.range
        stops = {snap(experiment, x) for x in np.arange(low, high, probe_step(experiment) / 2).tolist()}
        self._probes = sorted({*stops, low, high, source.probe})
        self._key, self._fixed = experiment.key_apart_from_probe, test_points.x[:, : test_points.probe]
        self._kept: list[Fits] = []  # one for each of the first datasets
        probes = np.repeat(test_points.x[:, test_points.probe, None], len(self._probes), axis=1)
        probes[source.slice - 1] = self._probes
        x, weights = (
            np.hstack([self._fixed, probes]),
            np.pad(test_points.weights[: test_points.probe], (0, len(self._probes))),
        )
        self.test_points = replace(test_points, x=x, t=to_window(x, source.range), weights=weights)

    def serves(self, experiment: Experiment) -> bool:
        test_points = experiment.oracle.test_points
        same = experiment.key_apart_from_probe == self._key and experiment.source.probe in self._probes
        return same and np.array_equal(test_points.x[:, : test_points.probe], self._fixed)

    @property
    def count(self) -> int:
        return len(self._kept)

    def keep(self, start: int, fits: Fits) -> None:
        """`fits` are at this memo's targets."""
        for i in range(fits.train.shape[1]):
            if start + i == self.count and self.count * fits.predictions[..., 0].size < ROOM:
                self._kept.append(Fits(*(array[..., i : i + 1].copy() for array in fits.arrays())))

    def recall(self, start: int, stop: int) -> Fits:
        return Fits.join(self._kept[start:stop], axis=-1)

    def narrow(self, fits: Fits, experiment: Experiment) -> Fits:
        """A copy, at the experiment's own targets."""
        fixed = self._fixed.shape[1]
        wanted = np.append(np.arange(fixed), fixed + self._probes.index(experiment.source.probe))
        return Fits(fits.predictions[..., wanted, :], *(array.copy() for array in fits.arrays()[1:]))
