"""L-BFGS with backtracking, for many small problems at once. Each drops out of the batch as it converges.

The inverse Hessian is applied in its compact form (Byrd, Nocedal and Schnabel, 1994), which takes a few matrix products
where the usual recursion takes two loops. With the remembered steps in the rows of S and the changes of the gradient
in those of Y, it needs the inverse of R, the upper triangle of S·Yᵀ, which is kept up to date a column at a time.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.interrupts import checkpoint

MEMORY = 10  # steps that are remembered
FLAT_GRADIENT, FLAT_LOSS = 1e-4, 2.2e-9  # the tolerances of scikit-learn's nets
SUFFICIENT = 1e-4  # a step must gain this share of what the slope promised (Armijo's rule)
SHORTEST = 1e-10  # of a full step; a problem that needs a shorter one is at the limit of precision

# From (problems, parameters) and those problems' data, their losses and gradients.
Objective = Callable[..., tuple[Array, Array]]


def minimise(
    objective: Objective, start: Array, data: Sequence[Array], stops: Sequence[int]
) -> tuple[Array, np.ndarray]:
    """The parameters after each of these numbers of steps, (stops, problems, parameters), and which had converged.

    `stops` are in rising order. Every array of `data` has the problems on its first axis.
    """
    count, size = start.shape
    found, converged = np.empty((len(stops), count, size)), np.zeros((len(stops), count), dtype=bool)
    stop_at = np.array(stops)[:, None]
    live, steps, x = np.arange(count), np.zeros(count, dtype=int), start.copy()
    loss, gradient = objective(x, *data)
    scale = 1 / np.maximum(np.linalg.norm(gradient, axis=1), 1e-30)  # of the Hessian's first guess: a step of length 1
    s, y = np.zeros((2, count, MEMORY, size))
    inverse, curvatures = np.zeros((count, MEMORY, MEMORY)), np.zeros((count, MEMORY, 1))
    direction, length = -scale[:, None] * gradient, np.ones(count)

    for turn in itertools.count():
        checkpoint()
        # Every problem tries one step in each turn. One that gains too little stays, and tries a shorter step next.
        step = length[:, None] * direction
        new_loss, new_gradient = objective(x + step, *data)
        gain = loss - new_loss
        taken = gain >= -SUFFICIENT * np.vecdot(gradient, step)
        moved, change = taken[:, None], new_gradient - gradient
        curvature = np.vecdot(step, change)
        useful = taken & (curvature > 1e-10 * (changed := np.vecdot(change, change))) & (changed > 0)
        flat = (abs(new_gradient).max(axis=1) <= FLAT_GRADIENT) | (gain <= FLAT_LOSS * np.maximum(loss, 1))
        np.add(x, step, out=x, where=moved)
        np.copyto(gradient, new_gradient, where=moved)
        np.copyto(loss, new_loss, where=taken)
        np.divide(curvature, changed, out=scale, where=useful)
        steps += taken

        # The newest pair takes the oldest one's slot. A pair that shows no curvature leaves the slot empty.
        slot, reciprocal = turn % MEMORY, np.divide(1, curvature, out=np.zeros(len(x)), where=useful)
        inverse[:, slot] = inverse[:, :, slot] = 0
        s[:, slot], y[:, slot], curvatures[:, slot, 0] = step, np.where(useful[:, None], change, 0), curvature * useful
        inverse[:, :, slot] = (inverse @ (s @ y[:, slot, :, None]))[..., 0] * -reciprocal[:, None]
        inverse[:, slot, slot] = reciprocal

        first = inverse @ (s @ gradient[..., None])
        middle = scale[:, None, None] * (gradient[..., None] - y.mT @ first)
        newton = middle + s.mT @ (inverse.mT @ (curvatures * first - y @ middle))
        np.negative(newton[..., 0], out=direction, where=moved)
        length = np.where(taken, 1, length * 0.3)

        done = (taken & flat) | (length < SHORTEST)
        if (reached := (taken & (steps == stop_at)) | (done & (steps < stop_at))).any() or done.any():
            which, problems = np.nonzero(reached)
            found[which, live[problems]], converged[which, live[problems]] = x[problems], done[problems]
            going = np.flatnonzero(~done & (steps < stops[-1]))
            if not len(going):
                break
            state: tuple[Any, ...] = live, steps, x, loss, gradient, scale, s, y, inverse, curvatures, direction, length
            live, steps, x, loss, gradient, scale, s, y, inverse, curvatures, direction, length = (
                a[going] for a in state
            )
            data = [array[going] for array in data]
    return found, converged
