"""Least squares on the first few terms, for several numbers of terms at once.

With XᵀX + λ = LLᵀ, the leading block of L⁻¹ solves the problem with fewer terms. The columns of a category add up to
a constant, so without a penalty XᵀX is singular. A small ε on its diagonal makes it regular, and repeating
w ← (XᵀX + ε)⁻¹(Xᵀy + ε·w) takes that penalty away again, which leaves the minimum-norm fit (iterated Tikhonov).
"""

from collections.abc import Sequence

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.models.solvers.ridge import Centred

SMALL_PENALTY = 1e-8  # ε, as a share of the largest diagonal entry
ROUNDS = 4  # each cuts the error along an eigenvalue μ by ε / (μ + ε)
SETTLED = 1e-6  # the most that the last round may move the weights, as a share of their length


def nested_ridge(centred: Centred, sizes: Sequence[int], penalty: float) -> tuple[Array, Array, np.ndarray]:
    """Weights, (datasets, sizes, terms); the condition number for each size; and which datasets need an SVD instead."""
    gram, target = centred.design @ centred.design.mT, centred.y[:, None] @ centred.design.mT
    diagonal = np.einsum("bii->bi", gram)
    extra = np.maximum(SMALL_PENALTY * diagonal.max(axis=1, keepdims=True) - penalty, 0) + 1e-200
    diagonal += penalty + extra
    inverse = _invert_lower(np.linalg.cholesky(gram))
    chosen = (np.arange(len(gram[0])) < np.array(sizes)[:, None]) * 1.0
    weights = before = np.zeros((len(gram), *chosen.shape))
    for _ in range(ROUNDS):
        before, weights = weights, ((target + extra[..., None] * weights) @ inverse.mT * chosen) @ inverse
    moved = weights - before
    hard = ~(np.vecdot(moved, moved) <= SETTLED**2 * np.vecdot(weights, weights)).all(axis=1)
    # Directions that only ε holds do not reach the predictions, and the weights settle only if all others are far
    # from them. So the condition number that counts is well below 1/ε.
    condition = np.clip((inverse**2 @ diagonal[..., None])[..., 0] @ chosen.T, 1, 0.1 / SMALL_PENALTY)
    return weights, condition, hard


def _invert_lower(matrices: np.ndarray) -> Array:
    """numpy has no triangular solver, and its general one does several times the work on a large matrix."""
    half = matrices.shape[-1] // 2
    if half < 12:
        return np.asarray(np.linalg.inv(matrices))
    inverse = np.zeros_like(matrices)
    top = inverse[:, :half, :half] = _invert_lower(matrices[:, :half, :half])
    bottom = inverse[:, half:, half:] = _invert_lower(matrices[:, half:, half:])
    inverse[:, half:, :half] = -bottom @ (matrices[:, half:, :half] @ top)
    return inverse
