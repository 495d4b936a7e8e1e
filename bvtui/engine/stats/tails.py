"""Whether a few huge values dominate a mean, so that the mean cannot be trusted.

If P(value > v) falls like v^(−1/k), then k is the tail index. Above ½ the values have no variance, and above 1 no mean.
"""

import math

import numpy as np

from bvtui.arrays import Array

# Between ½ and 1 a mean still converges, ever more slowly. Up to this index the widened intervals hold in the audits.
HEAVIEST_TAIL = 0.78


def tail_index(largest: Array, count: int, typical: Array | float = 0.0) -> Array:
    """Hill's estimate of the tail index, from the excess over `typical` of the √count + 2 largest of `count` values.

    `largest` is in rising order along its last axis. It may hold more values than are needed.
    """
    largest = largest[..., -(math.isqrt(count) + 2) :]
    excess = np.maximum(largest - np.asarray(typical)[..., None], 1e-12 * abs(largest[..., -1:]) + 1e-300)
    return np.asarray(np.log(excess[..., 1:] / excess[..., :1]).mean(axis=-1))


def has_heavy_tail(values: Array) -> bool:
    return bool(tail_index(np.sort(values), len(values), np.median(values)) >= HEAVIEST_TAIL)
