"""Logistic regression for a batch of datasets, by Newton's method: it minimises 2·Σ log loss + λ·Σw².

Two classes share one set of weights, and more have one each. A class that a dataset lacks gets a probability of zero.
"""

from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.interrupts import checkpoint

MOST_STEPS, MOST_HALVINGS = 80, 30
SEPARATED = 1e-6  # with no penalty, a loss under this means that the classes are perfectly separated


def probabilities(logits: Array, present: Any) -> Array:
    """(datasets, classes, points), from logits with one row for two classes. `present` is (datasets, classes)."""
    if logits.shape[1] == 1:
        with np.errstate(over="ignore", divide="ignore"):
            odds = np.exp(logits)
            odds[~present[:, 0]], odds[~present[:, 1]] = np.inf, 0
            return np.concatenate([1 / (1 + odds), 1 / (1 + 1 / odds)], axis=1)
    logits = np.where(present[..., None], logits, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def logistic(design: Array, labels: Array, penalties: Array) -> tuple[Array, np.ndarray]:
    """Weights, (datasets, sets, terms), and which datasets did not converge.

    `design` is (datasets, terms, n), `labels` is (datasets, classes, n) of 0 and 1, and each term has its penalty.
    """
    count, terms, _ = design.shape
    sets = 1 if labels.shape[1] == 2 else labels.shape[1]
    weights, live = np.zeros((count, sets, terms)), np.arange(count)
    for _ in range(MOST_STEPS):
        checkpoint()
        x, y, w = design[live], labels[live], weights[live]
        before, chances = _objective(w, x, y, penalties)
        slope = (chances - y)[:, -sets:] @ x.mT + penalties * w
        step = _newton(chances[:, -sets:], x, slope, penalties)
        gain = (step * slope).sum(axis=(1, 2))
        size, worse = np.ones(len(live)), np.arange(len(live))
        for _ in range(MOST_HALVINGS):
            after, _ = _objective(w[worse] - size[worse, None, None] * step[worse], x[worse], y[worse], penalties)
            worse = worse[~(after <= before[worse] * (1 + 1e-12))]
            if not len(worse):
                break
            size[worse] /= 2
        size[worse] = 0
        weights[live] = w - size[:, None, None] * step
        live = live[(gain > 1e-9) & (size > 0)]
        if not len(live):
            break
    if not penalties.any():  # separated classes have infinite weights, so push the probabilities to 0 and 1
        weights[_objective(weights, design, labels, penalties)[0] < SEPARATED] *= 1e6
    return weights, np.isin(np.arange(count), live)


def _objective(weights: Array, design: Array, labels: Array, penalties: Array) -> tuple[Array, Array]:
    """Σ log loss + ½·λ·Σw² for each dataset, and the fitted probabilities."""
    chances = probabilities(weights @ design, labels.any(axis=2))
    loss = -np.log((chances * labels).sum(axis=1) + 1e-300).sum(axis=1)
    return loss + (penalties * weights**2).sum(axis=(1, 2)) / 2, chances


def _newton(chances: Array, design: Array, slope: Array, penalties: Array) -> Array:
    count, sets, terms = slope.shape
    if sets == 1:
        curvature = (design * (chances * (1 - chances))) @ design.mT
    else:
        weighted = chances[:, :, None] * design[:, None]
        flat = weighted.reshape(count, sets * terms, -1)
        curvature = -flat @ flat.mT
        for i in range(sets):
            block = slice(i * terms, (i + 1) * terms)
            curvature[:, block, block] += weighted[:, i] @ design.mT
    diagonal = np.einsum("bii->bi", curvature)
    # The Hessian is singular if terms repeat, or as all classes' intercepts can shift together, so add a little more.
    diagonal += np.tile(penalties, sets) + 1e-11 * abs(diagonal) + 1e-13
    return np.asarray(np.linalg.solve(curvature, slope.reshape(count, -1, 1)).reshape(slope.shape))
