"""A Python function as a function of x, which has to give each x one value."""

import random
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvtui.arrays import Array
from bvtui.errors import InputError
from bvtui.expressions.vocabulary import NO_NOISE

FEWEST_CHECKED = 4  # points; `_checked_values` evaluates a quarter of them separately


@dataclass(unsafe_hash=True)
class PythonFunction:
    """A user's callable. Each wrapping gets a new identity, so that caches miss if the globals it reads change."""

    function: Callable[..., Any] = field(compare=False)
    option: str = field(compare=False)  # the option that errors name
    identity: uuid.UUID = field(default_factory=uuid.uuid4)
    checked: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        name = getattr(self.function, "__name__", "f")
        return f"{name if name.isidentifier() else 'f'}(x)"

    def __call__(self, x: Array) -> Array:
        """x is (inputs, *shape). The checks use the first real call's points, as made-up ones may be out of domain."""
        points = x.ravel() if len(x) == 1 else x.reshape(len(x), -1).T
        y = self._values(points) if self.checked or len(points) < FEWEST_CHECKED else self._checked_values(points)
        return y.reshape(x.shape[1:])

    def _values(self, points: Array) -> Array:
        """`points` is (points,) for one input, and (points, inputs) for several."""
        try:
            try:
                y = self._all_at_once(points)
            except (TypeError, ValueError, IndexError):  # written for one point at a time
                each = points.tolist() if points.ndim == 1 else points.copy()
                y = np.array([self.function(point) for point in each])
            y = y.astype(np.float64, casting="same_kind")
        except Exception as error:
            raise InputError(f"{self} raised {type(error).__name__}: {error}", self.option) from error
        if y.size != len(points):
            raise InputError(f"{self} gave {y.size:,} values for {len(points):,} points, not one each", self.option)
        return y.ravel()

    def _all_at_once(self, points: Array) -> NDArray[Any]:
        if points.ndim == 1:
            try:
                return np.broadcast_to(self.function(points.copy()), len(points))
            except IndexError:  # written for a matrix with a column for each input, as in X[:, 0]
                return np.reshape(self.function(points[:, None].copy()), len(points))
        # Given a square matrix, a function of one point such as x[0] * x[1] would seem to have worked.
        padded = np.vstack([points, points[:1]]) if len(points) == points.shape[1] else points.copy()
        return np.reshape(self.function(padded), len(padded))[: len(points)]

    def _checked_values(self, points: Array) -> Array:
        """The values, unless the function is random or its value at one x depends on the other x in the call."""
        numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
        y = self._values(points)
        part = slice(len(points) // 2, len(points) * 3 // 4)
        if not _agree(y, self._values(points), 1e-9):
            fault = "is random: it gave two values for the same x"
            advice = NO_NOISE if self.option == "truth" else "it must give one"
        elif not _agree(y, np.r_[y[: part.start], self._values(points[part]), y[part.stop :]], 1e-4):
            fault = "gives a value at one x that depends on the other x it is given"
            advice = "it must not add seeded noise, which --sigma is for, or use the likes of x.mean()"
        else:
            self.checked = True
            return y
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)
        raise InputError(f"{self} {fault}; {advice}", self.option)


def _agree(first: Array, second: Array, tolerance: float) -> bool:
    """Equal within `tolerance` × the values' range. Not exactly: a neural network's rounding varies with batch size."""
    finite = first[np.isfinite(first)]
    spread = float(np.ptp(finite)) if finite.size else 0.0
    return np.allclose(first, second, rtol=tolerance / 100, atol=tolerance * spread, equal_nan=True)
