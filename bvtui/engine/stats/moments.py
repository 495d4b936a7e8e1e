"""Running statistics in constant memory.

Datasets are on the last axis, and how they are batched does not matter. Nothing that has been added is ever
overwritten, so a shallow copy is a snapshot.
"""

import copy
from typing import TypeVar

import numpy as np

from bvtui.arrays import Array

KEPT = 4096
BINS = 512
Measures = TypeVar("Measures")


class Mean:
    def __init__(self) -> None:
        self.count = 0
        self.mean: Array = np.zeros(1)

    def add(self, values: Array) -> None:
        self.count += values.shape[-1]
        total = values @ np.ones(values.shape[-1])  # `sum` is slow along a short axis
        self.mean = self.mean + (total - values.shape[-1] * self.mean) / self.count


class Moments:
    """Mean and variance, merging batches by the rule of Chan, Golub and LeVeque."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.count = 0
        self.mean, self.squares = np.zeros(shape), np.zeros(shape)

    def add(self, values: Array) -> None:
        """This overwrites `values`: their batch mean is subtracted in place, to save a copy."""
        size = values.shape[-1]
        mean = values @ np.full(size, 1 / size)
        values -= mean[..., None]
        shift, total = mean - self.mean, self.count + size
        self.squares = self.squares + np.vecdot(values, values) + shift**2 * (self.count * size / total)
        self.mean, self.count = self.mean + shift * (size / total), total

    @property
    def variance(self) -> Array:
        return self.squares / max(self.count, 1)

    @property
    def standard_error(self) -> Array:
        return np.sqrt(self.variance / max(self.count - 1, 1))


class Distribution:
    """The first `KEPT` values exactly; after that, a histogram between two of their quantiles, in constant memory."""

    def __init__(self, shape: tuple[int, ...], quantiles: tuple[float, float]) -> None:
        self.count, self._quantiles = 0, quantiles
        self._kept = np.zeros((*shape, KEPT))
        self._low, self._width = np.zeros((*shape, 1)), np.ones((*shape, 1))
        self._counts = np.zeros((*shape, BINS + 2), dtype=np.int64)  # the first and last bins are the tails
        self._offsets = np.arange(0, self._counts.size, BINS + 2).reshape(*shape, 1)

    @property
    def first(self) -> Array:
        return self._kept[..., : self.count]

    def add(self, values: Array) -> None:
        room = max(KEPT - self.count, 0)
        self._kept[..., self.count : self.count + values.shape[-1]] = values[..., :room]
        self.count += values.shape[-1]
        if self.count > KEPT >= self.count - values.shape[-1]:
            self._low, high = np.quantile(self._kept, self._quantiles, axis=-1, keepdims=True)
            self._width = np.maximum((high - self._low) / BINS, 1e-15 * abs(high) + 1e-150)
            self._bin(self._kept)
        if self.count > KEPT:
            self._bin(values[..., room:])

    def _bin(self, values: Array) -> None:
        bins = np.clip((values - self._low) / self._width + 1, 0, BINS + 1).astype(np.intp) + self._offsets
        self._counts = self._counts + np.bincount(bins.ravel(), minlength=self._counts.size).reshape(self._counts.shape)

    def _cumulative(self, at: tuple[int, ...]) -> tuple[Array, Array]:
        return self._low[at] + self._width[at] * np.arange(BINS + 1), self._counts[at].cumsum()[:-1] * 1.0

    def median(self) -> Array:
        if self.count <= KEPT:
            ordered = np.sort(self.first, axis=-1)
            return (ordered[..., self.count // 2] + ordered[..., (self.count - 1) // 2]) / 2
        shape = self._kept.shape[:-1]
        return np.reshape([np.interp(self.count / 2, *self._cumulative(at)[::-1]) for at in np.ndindex(shape)], shape)

    def histogram(self, at: tuple[int, ...], edges: Array) -> Array:
        if self.count <= KEPT:
            return np.diff(np.searchsorted(np.sort(self.first[at]), edges)) * 1.0
        return np.diff(np.interp(edges, *self._cumulative(at)))


class Largest:
    """The largest values so far, in rising order, and −∞ until there are enough."""

    def __init__(self, shape: tuple[int, ...], size: int) -> None:
        self.values = np.full((*shape, size), -np.inf)

    def add(self, values: Array) -> None:
        if (values > self.values[..., :1]).any():
            both = np.partition(np.concatenate([self.values, values], axis=-1), values.shape[-1])
            self.values = np.sort(both[..., values.shape[-1] :])


def snapshot(accumulator: Measures) -> Measures:
    """A copy whose measures can be added to, while the original's stay as they are."""
    new = copy.copy(accumulator)
    for name, measure in vars(accumulator).items():
        if hasattr(measure, "add"):
            setattr(new, name, copy.copy(measure))
    return new
