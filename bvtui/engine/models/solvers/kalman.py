"""A smoothing spline in time that grows as n: an information filter runs in from each end.

The spline is the mean of a line plus integrated Brownian motion, given points of weight q = 1/λ. What the points on
one side say about its height and slope is the information matrix [[a, −b], [−b, c]] and the vector (e, f). With the
determinant d, the adjugate times that vector (g, h), and a common divisor w, every step is linear in these nine
numbers. The updates of w, a, b, c and d never subtract, so points that nearly coincide lose no digits.
"""

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.interrupts import checkpoint

W, A, B, C, D, E, F, G, H = range(9)
NUDGE = 1e-3  # the step in log q for finite differences
EDGE = 1e-3  # within this of its least or greatest value, df is not solved for: its logit is taken as linear in log q
MOST_STEPS = 50


def smooth(t: Array, y: Array, at: Array, df: Array) -> tuple[Array, Array]:
    """From (datasets, points), the fits at `at` and at `t`, each (datasets, points, candidates)."""
    q, n = _weights(np.sort(t), df)[:, None], t.shape[1]
    places = np.hstack([t, at])
    order = np.argsort(places)
    places, labels = (np.take_along_axis(one, order, 1).T for one in (places, np.hstack([y, 0 * at])))
    seeing = _seeing(labels, 9) * (n > order.T)[..., None, None]
    left, right = _filter(places, seeing, q), _filter(-places[::-1], seeing[::-1], q)[::-1]
    fits = _meet(left + q * (seeing @ left), right).swapaxes(0, 1)
    own, wanted = np.split(np.take_along_axis(fits, np.argsort(order)[..., None], 1), [n], axis=1)
    return wanted, own


def _crossing(gap: Array, size: int) -> Array:
    """The transition matrices that carry the first `size` numbers of the state across these gaps in x."""
    square, cube = gap * gap, gap * gap * gap
    entries = {(W, A): cube / 3, (W, B): square, (W, C): gap, (W, D): square * square / 12, (A, D): gap}
    entries |= {(B, A): gap, (B, D): square / 2, (C, A): square, (C, B): 2 * gap, (C, D): cube / 3}
    if size > E:
        entries |= {(E, G): gap, (E, H): square / 2, (F, E): -gap, (F, G): -square / 2, (F, H): -cube / 6, (G, H): gap}
    matrices = np.tile(np.eye(size), (*gap.shape, 1, 1))
    for (row, column), entry in entries.items():
        matrices[..., row, column] = entry
    return matrices


def _seeing(y: Array, size: int) -> Array:
    """The update matrices: observing y with weight q adds q·(matrix @ state) to the state."""
    matrices = np.zeros((*y.shape, size, size))
    matrices[..., A, W] = matrices[..., D, C] = 1
    if size > E:
        matrices[..., H, F] = 1
        matrices[..., E, W] = matrices[..., G, C] = matrices[..., H, B] = y
    return matrices


def _ignorance(size: int, q: Array) -> Array:
    """The state before any point, (datasets, size, candidates). A tiny c keeps the slope at 0 if all x are equal."""
    state = np.zeros((len(q), size, q.shape[-1]))
    state[:, W], state[:, C] = 1, 1e-60
    return state


def _filter(places: Array, seeing: Array, q: Array) -> Array:
    """(points, datasets, 9, candidates): what is known on arriving at each place."""
    known = [_ignorance(9, q)]
    for point, gap in zip(seeing, _crossing(np.diff(places, axis=0), 9), strict=False):
        state = gap @ (known[-1] + q * (point @ known[-1]))
        known.append(state / state[:, :1])
    return np.array(known)


def _meet(left: Array, right: Array) -> Array:
    """The spline's height at each place, from the sum of the information to its left and to its right."""
    ours, theirs = np.moveaxis(left, 2, 0), np.moveaxis(right, 2, 0)
    height = determinant = np.zeros(1)
    for one, other in ((ours, theirs), (theirs, ours)):
        height = height + one[G] + one[C] * other[E] - one[B] * other[F]
        determinant = determinant + one[D] + one[A] * other[C] + one[B] * other[B]
    return height / determinant


def _log_determinant(crossing: Array, q: Array) -> Array:
    """The log determinant of the spline's normal equations, whose derivative in log q is the degrees of freedom."""
    seeing, state, divisors = _seeing(np.zeros(()), 5), _ignorance(5, q), []
    for gap in crossing:
        state = gap @ state
        state += q * (seeing @ state)
        divisors.append(state[:, :1].copy())
        state /= divisors[-1]
    return np.asarray(np.log(state[:, D]) + np.log(divisors).sum(axis=0)[:, 0])


def _weights(t: Array, df: Array) -> Array:
    """(datasets, candidates): the q for each df, by Newton's method on a logit of the df, which is nearly straight."""
    gaps = np.diff(t, prepend=t[:, :1])
    crossing, spare = _crossing(gaps.T, 5), np.count_nonzero(gaps, axis=1)[:, None] - 1.0  # the df beyond a line's
    can_bend, spare = spare > 0, np.maximum(spare, 1)

    def logit(bends: Array) -> Array:
        return np.asarray(np.log(np.maximum(bends, 1e-14) / np.maximum(spare - bends, 1e-14)))

    sought = np.clip(df - 2, EDGE, spare - EDGE)
    log = np.log(64 * (sought + 0.5) ** 4 / (t.shape[1] * np.ptp(t, axis=1)[:, None] ** 3 + 1e-9))  # a first guess
    for _ in range(MOST_STEPS):
        checkpoint()
        nudged = np.exp(np.hstack([log - NUDGE, log, log + NUDGE]))
        below, here, above = np.hsplit(_log_determinant(crossing, nudged[:, None]), 3)
        found = np.clip((above - below) / (2 * NUDGE) - 2, 1e-9, spare - 1e-9)
        slope = (above - 2 * here + below) / NUDGE**2 * spare / (found * (spare - found))
        step = (logit(sought) - logit(found)) / np.clip(slope, 0.05, 1) * can_bend
        log += np.clip(step, -6, 6)
        if abs(step).max() < NUDGE:
            break
    return np.asarray(np.exp(log + logit(np.minimum(df - 2, spare)) - logit(sought)))
