"""Squared error, which splits into bias² + variance + noise."""

from dataclasses import dataclass

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.losses.loss import BIAS2, Loss


@dataclass(frozen=True)
class Squared(Loss):
    name = "squared"
    title = "squared error"
    bias = BIAS2
    blind_guess = "the mean"
    quadratic = True

    def score(self, y: Array, predictions: Array) -> Array:
        return np.asarray((predictions[:, 0] - y) ** 2)

    def distance(self, first: Array, second: Array) -> Array:
        return np.asarray((first[:, 0] - second[:, 0]) ** 2)
