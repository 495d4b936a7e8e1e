"""The nearest points, by brute force.

Positive floats sort as their bits do, and sorting those, with the point's index in the lowest, beats argsort. Keys of
32 bits sort in under half the time, so they go first, and the few places that they leave in doubt are sorted again.
"""

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.interrupts import checkpoint

CHUNK = 260_000  # distances at a time
INDEX_BITS = 2**17 - 1
MOST_SHORT = 256  # points; with more, partitioning long keys is as quick


def nearest(points: Array, at: Array, sizes: list[int]) -> np.ndarray:
    """(datasets, places, the largest size) of indices. For each size k, the first k are the k nearest.

    `points` is (datasets, n, inputs), and `at` is (places, inputs) or has the datasets in front too.
    """
    (count, n, _), places, most = points.shape, at.shape[-2], max(sizes)
    lengths = np.vecdot(at, at)[..., None] * (1 + 1e-12) + 1e-9  # so that rounding makes no distance negative
    left = np.concatenate([at, np.ones_like(lengths), lengths], axis=-1)
    right = np.concatenate([-2 * points.mT, np.vecdot(points, points)[:, None], np.ones((count, 1, n))], axis=1)
    found, step = np.empty((count, places, most), dtype=np.intp), 1 + 2 * CHUNK // (count * n)
    for start in range(0, places, step):
        checkpoint()
        distances = left[..., start : start + step, :] @ right
        if most == 1:
            found[:, start : start + step, 0] = distances.argmin(axis=-1)
        elif n <= MOST_SHORT:
            found[:, start : start + step] = _by_short_keys(distances, sizes)
        else:
            found[:, start : start + step] = _by_long_keys(distances, most)
    return found


def _by_short_keys(distances: Array, sizes: list[int]) -> np.ndarray:
    keys, n = distances.astype(np.float32).view(np.int32), distances.shape[-1]
    keys &= -MOST_SHORT
    keys |= np.arange(n, dtype=np.int32)
    keys.sort()
    found = keys[..., : max(sizes)] & (MOST_SHORT - 1)
    cuts = np.array([k for k in sizes if k < n], dtype=np.intp)
    doubtful = (keys.T[cuts] ^ keys.T[cuts - 1]).min(axis=0, initial=MOST_SHORT).T < MOST_SHORT
    if doubtful.any():
        found[doubtful] = _by_long_keys(distances[doubtful], max(sizes))
    return found


def _by_long_keys(distances: Array, most: int) -> np.ndarray:
    """This uses up the distances."""
    keys, n = distances.view(np.int64), distances.shape[-1]
    keys &= ~INDEX_BITS
    keys |= np.arange(n)
    if n > 6 * most + 64:
        keys.partition(most - 1)
        keys = keys[..., :most]
    keys.sort()
    return keys[..., :most] & INDEX_BITS
