"""Least-squares polynomials of every degree from one pass, by Forsythe's method.

The polynomials orthogonal on a dataset's points obey q₊ = (t − α)·q − β·q₋, and the fit of degree d is the sum
of the projections of y on the first d + 1 of them.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre

from bvtui.arrays import EPSILON, LARGEST_PREDICTION, Array
from bvtui.engine.batches import Batch, Fits, TestPoints


def fit_degrees(degrees: Sequence[int], batch: Batch, test_points: TestPoints, leverage: bool) -> Fits:
    """Fit every one of `degrees`, which rise and are below n. Datasets that lose accuracy are refitted with care."""
    with np.errstate(all="ignore"):
        fits, sound = _quick(degrees, batch, test_points, leverage)
        if not sound.all():
            fits.put(~sound, _careful(degrees, batch.take(~sound), test_points.take(~sound), leverage))
    return fits


def _dot(a: Array, b: Array) -> Array:
    product: Array = np.vecdot(a.T, b.T) if a.strides[0] == a.itemsize else np.einsum("ib,ib->b", a, b)
    return product


@lru_cache(maxsize=8)
def _orthonormal_legendre(test_points: TestPoints, terms: int) -> tuple[Array, Array, Array | None]:
    """Orthonormal Legendre polynomials at the test points, the matrix that multiplies a series by 2t, and their Gram.

    The Gram matrix is None if it is the identity, as it is where the fits are tested uniformly over the range.
    """
    k = np.arange(1, terms)
    coupling = np.diag(2 * k / np.sqrt(4 * k**2 - 1), 1)
    values = legendre.legvander(test_points.t[0], terms - 1) * np.sqrt(2 * np.arange(terms) + 1)
    gram = values.T @ (values * test_points.weights[:, None]) if test_points.shared else np.eye(terms)
    return (
        np.asarray(values, dtype=np.float64),
        coupling + coupling.T,
        None if np.allclose(gram, np.eye(terms)) else gram,
    )


def _quick(degrees: Sequence[int], batch: Batch, test_points: TestPoints, leverage: bool) -> tuple[Fits, np.ndarray]:
    """The bare recurrence, with each q also carried as a Legendre series. Also says which datasets stayed accurate."""
    (n, count), terms = batch.y.shape, degrees[-1] + 1
    at_test, times_t, gram = _orthonormal_legendre(test_points, terms)
    t, level = 2 * batch.t[0], batch.y.mean(axis=0)  # doubling t keeps the norms near 1
    y = batch.y - level
    q, before, after = np.ones_like(t), np.zeros_like(t), np.empty_like(t)
    series, norms, projections = np.zeros((terms, terms, count)), np.empty((terms, count)), np.zeros((terms, count))
    series[0, 0], norms[0] = 1, n
    for k in range(terms - 1):
        np.multiply(t, q, out=after)
        alpha = _dot(after, q) / norms[k]
        series[k + 1] = times_t @ series[k] - alpha * series[k]
        if k:
            beta = norms[k] / norms[k - 1]
            before *= beta
            after -= before
            series[k + 1] -= beta * series[k - 1]
        after -= np.multiply(q, alpha, out=before)
        before, q, after = q, after, before
        norms[k + 1], projections[k + 1] = _dot(q, q), _dot(q, y)
    coefficients = projections / norms
    nested = (np.arange(terms) <= np.array(degrees)[:, None]) * 1.0  # (candidates, terms): which q each candidate sums
    fitted = (nested @ (series * coefficients[:, None]).reshape(terms, -1)).reshape(-1, terms, count)
    fitted[:, 0] += level
    scatter = _dot(y, y)
    train = (scatter - nested @ (coefficients * projections)) / n
    mean_leverage = nested @ (abs(np.einsum("kjb,kjb->kb", series, series if gram is None else gram @ series)) / norms)
    predictions = at_test @ fitted if test_points.shared else np.einsum("gbk,rkb->rgb", at_test, fitted, optimize=True)
    fits = Fits(predictions, train, _rounding(mean_leverage, level**2 + scatter / n), np.zeros_like(train))
    if leverage:
        fits.leverage = np.stack([mean_leverage, nested @ ((at_test[test_points.probe] @ series) ** 2 / norms)], axis=1)
    drift = q.sum(axis=0) ** 2 / norms[-1] if terms > 1 else np.zeros(count)  # 0 if q is still orthogonal to 1
    if leverage:  # only limits ask for leverage; they need three digits, and no training error
        return fits, drift < 1e-12
    return fits, (drift < 1e-20) & (train[-1] >= 1e-7 * scatter / n) & (mean_leverage[-1] < 1e12)


def _careful(degrees: Sequence[int], batch: Batch, test_points: TestPoints, leverage: bool) -> Fits:
    """Orthogonalise each q against all before it, and run the recurrence at the test points themselves."""
    fits = Fits.empty(len(degrees), test_points, batch, leverage)
    t, residual = np.ascontiguousarray(batch.t[0].T), batch.y.T.copy()
    (count, n), size = t.shape, (residual**2).mean(axis=1)
    basis = np.empty((count, degrees[-1] + 1, n))
    basis[:, 0] = 1 / np.sqrt(n)
    q = np.full((len(test_points), count), 1 / np.sqrt(n))
    before, fitted, squares, beta = np.zeros_like(q), np.zeros_like(q), np.zeros_like(q), np.zeros(count)
    for k in range(degrees[-1] + 1):
        coefficient = np.vecdot(basis[:, k], residual)
        residual -= coefficient[:, None] * basis[:, k]
        fitted += coefficient * q
        squares += q * q
        if k in degrees:
            candidate = degrees.index(k)
            fits.predictions[candidate], fits.train[candidate] = fitted, np.vecdot(residual, residual) / n
            fits.rounding[candidate] = _rounding(test_points.weights @ squares, size)
            if fits.leverage is not None:
                fits.leverage[candidate] = test_points.weights @ squares, squares[test_points.probe]
        if k < degrees[-1]:
            after = t * basis[:, k]
            alpha = np.vecdot(after, basis[:, k])
            after -= alpha[:, None] * basis[:, k] + beta[:, None] * basis[:, max(k - 1, 0)]
            after -= ((after[:, None] @ basis[:, : k + 1].mT) @ basis[:, : k + 1])[:, 0]
            norm = np.sqrt(np.vecdot(after, after))
            basis[:, k + 1] = after / norm[:, None]
            before, q, beta = (
                q,
                ((test_points.t[0].reshape(len(test_points), -1) - alpha) * q - beta * before) / norm,
                norm,
            )
    overflowed = ~(abs(fits.predictions) < LARGEST_PREDICTION)
    if overflowed.any():
        fits.predictions[overflowed] = LARGEST_PREDICTION
        fits.rounding[overflowed.any(axis=1)] = LARGEST_PREDICTION**2
    fits.rounding = np.fmin(fits.rounding, LARGEST_PREDICTION**2)
    return fits


def _rounding(mean_leverage: Array, mean_square_y: Array) -> Array:
    """Rounding acts like noise of a few ε·|y|, which the leverage amplifies."""
    return (4 * EPSILON) ** 2 * mean_square_y * (1 + mean_leverage)
