"""The largest errors of a run, from which `standard_errors` judges how far its means can be trusted."""

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.stats.moments import Largest
from bvtui.engine.world.oracle import Oracle
from bvtui.engine.world.scores import Scores

TAIL = 65  # how many of the largest errors are kept, for Hill's estimate of the tail index
NEARBY = 4  # with one input, "near x₀" is within NEARBY/n on the window: two mean spacings of the data


class Extremes:
    def __init__(self, oracle: Oracle, sizes: Array) -> None:
        candidates, points = oracle.truth.shape
        self.largest = Largest((candidates, 2), TAIL)  # errors
        self.wildest_fit = np.zeros((candidates, 2, points))  # f̂ − f for the dataset with the largest error
        self.worst_nearby = np.zeros(candidates)  # the largest squared error at any test point near x₀
        t, probe = oracle.test_points.t, oracle.test_points.probe
        reach = NEARBY / sizes[:, None] ** (1 / len(t)) / len(t)
        near = abs(t - t[:, probe, None]).max(axis=0) <= reach
        near[:, oracle.test_points.nodes.stop : probe] = False  # points that are only drawn must not affect results
        self._watched = np.flatnonzero(near.any(axis=0))
        self._near = near[:, self._watched]

    def add(self, scores: Scores) -> None:
        errors = scores.errors
        if (wilder := errors.max(axis=-1) > self.largest.values[..., -1]).any():
            worst = errors.argmax(axis=-1)
            fits = scores.deviation[np.arange(len(worst))[:, None], :, worst]
            self.wildest_fit = np.where(wilder[..., None], fits, self.wildest_fit)
        self.largest.add(errors)
        furthest = abs(scores.deviation[:, self._watched]).max(axis=-1)
        self.worst_nearby = np.maximum(self.worst_nearby, (furthest * self._near).max(axis=1) ** 2)
