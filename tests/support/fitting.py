"""A built-in model on data of the test's own choosing."""

import numpy as np
from pytest import approx

from bvtui.engine.batches import Batch, TestPoints
from bvtui.engine.losses import LOSSES
from bvtui.engine.models import MODELS
from bvtui.engine.run.fitting import Job, fit


def fitted(model, x, y, at, classes=0, loss="brier", repeats=1, **knobs):
    """(repeats, places), or (repeats, classes, places). Each repeat has the same data, and other random choices."""
    made = MODELS[model]
    for knob, value in knobs.items():
        made = made.at(knob, made.options[knob].parse(value))
    x, y, at = np.repeat(x.T[..., None], repeats, axis=2), np.repeat(y[:, None], repeats, axis=1), at.T
    places = TestPoints.held_out(*(np.repeat(each[..., None], repeats, axis=2) for each in (at, at / 3)))
    (fits,) = fit(
        [Job((made,), Batch(x, x / 3, y, (-3, 3), classes=classes), places, LOSSES[loss if classes else "squared"])]
    )
    return np.moveaxis(fits.predictions[0], -1, 0)


def same_distribution(ours, theirs):
    """At every place the means agree to within chance, and overall so do the variances."""
    error = np.sqrt(ours.var(axis=0) * (1 / len(ours) + 1 / len(theirs)))
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) <= 4.5 * error + 0.01 * ours.std()).all()
    assert ours.var(axis=0).mean() == approx(theirs.var(axis=0).mean(), rel=0.1)
