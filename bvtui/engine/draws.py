"""Random numbers addressed by (seed, stream, point, dataset), so that no pacing or parameter reshuffles them.

The plane of points × datasets is cut into tiles with a generator each, filled a point at a time. Asking for
more points therefore extends a dataset, and asking for other datasets touches only their tiles.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from bvtui.arrays import Array

POSITIONS, NOISE, LABELS, OUTLIERS, INPUTS, SHUFFLES, PICKS = range(7)  # the streams
# (first point, end point, datasets in a tile): later points come in narrower tiles, to keep each one small.
BANDS = ((0, 64, 256), (64, 512, 64), (512, 4096, 16), (4096, 1 << 20, 1))
INPUT_BANDS = ((0, 2), (2, 9), (9, 29), (29, 79), (79, 199))  # x2, x3… are drawn in these blocks


@lru_cache(maxsize=48)
def _tile(seed: int, stream: int, shape: str, band: int, block: int, points: int) -> Array:
    return _numbers([stream, band, block, seed], shape, (points, BANDS[band][2]))


def _numbers(address: list[int], shape: str, size: tuple[int, int]) -> Array:
    generator = np.random.Generator(np.random.SFC64(address))
    if shape == "gaussian":
        return generator.standard_normal(size)
    if shape == "laplace":
        return generator.laplace(0, math.sqrt(0.5), size)
    values = generator.random(size)  # quicker than `uniform`
    values -= 0.5
    values *= math.sqrt(12) if shape == "uniform" else 2
    return values


def draw(seed: int, stream: int, shape: str, points: int, start: int, stop: int) -> Array:
    """(points, datasets) numbers of mean 0 and variance 1; for the shape "window", uniform on [−1, 1]."""
    # numpy is quickest when the longer axis is the contiguous one.
    out = np.empty((points, stop - start), order="F" if points > stop - start else "C")
    for band, (first, end, width) in enumerate(BANDS):
        if first >= points:
            break
        for block in range(start // width, (stop - 1) // width + 1):
            tile = _tile(seed, stream, shape, band, block, min(end, points) - first)
            left, right = max(start, block * width), min(stop, (block + 1) * width)
            out[first:end, left - start : right - start] = tile[:, left - block * width : right - block * width]
    return out


def draw_inputs(seed: int, shape: str, inputs: int, points: int, start: int, stop: int) -> Array:
    """(inputs, points, datasets). More inputs leave the earlier ones as they were."""
    first = draw(seed, POSITIONS, shape, points, start, stop)
    if inputs == 1:
        return first[None]
    out = np.empty((stop - start, points, inputs))
    out[..., 0] = first.T
    for band, (low, high) in enumerate(INPUT_BANDS):
        for dataset in range(start, stop) if low < inputs - 1 else ():
            drawn = _numbers([INPUTS, band, dataset, seed], shape, (points, high - low))
            out[dataset - start, :, 1 + low : 1 + high] = drawn[:, : inputs - 1 - low]
    return out.T


def shuffle(seed: int, number: int, rows: int) -> np.ndarray:
    return np.random.Generator(np.random.SFC64([SHUFFLES, number, seed])).permutation(rows)


def picks(seed: int, number: int, rows: int, count: int) -> np.ndarray:
    """`count` row numbers below `rows`, drawn with replacement."""
    return np.random.Generator(np.random.SFC64([PICKS, number, seed])).integers(rows, size=count)


def branch(keys: Any, numbers: Any) -> np.ndarray:
    """A new random 64-bit key for each pair of a key and a number, which are broadcast together (SplitMix64).

    A model's own randomness comes from these. A tree's key is a branch of its dataset's, and a node's of its tree's,
    so every draw has an address, and no generator has to be made for each.
    """
    mixed = np.asarray(keys, np.uint64) + (np.atleast_1d(numbers).astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> shift
        mixed *= factor
    return np.asarray(mixed ^ (mixed >> 31))


def unit_interval(keys: np.ndarray) -> Array:
    """Each key as a number that is uniform on [0, 1)."""
    return np.asarray((keys >> 11).view(np.int64) * 2.0**-53)
