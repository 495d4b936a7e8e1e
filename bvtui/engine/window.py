"""Models see x on a standard window, t in [−1, 1], so that their numerics do not depend on its units."""

from typing import Any

import numpy as np

from bvtui.arrays import Array

SURVEY = np.linspace(-1, 1, 2401)  # a grid over the window, on which functions are searched for spikes and faults


def to_range(t: Array, span: tuple[float, float], clip: bool = True) -> Array:
    """Map t from [−1, 1] to `span`. Clipping keeps rounding from pushing an end of the window out of the range."""
    x = t * ((span[1] - span[0]) / 2)
    x += (span[0] + span[1]) / 2
    return np.clip(x, *span, out=x) if clip else x


def to_window(x: Any, span: tuple[float, float]) -> Any:
    return (2 * x - span[0] - span[1]) / (span[1] - span[0])
