"""Fit the candidates of a sweep that share their work."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from bvtui.arrays import LARGEST_PREDICTION
from bvtui.engine.batches import Batch, Fits, TestPoints
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Model


@dataclass(frozen=True, eq=False)
class Job:
    """It holds no truth, so it can be sent to another process."""

    models: tuple[Model, ...]
    batch: Batch
    test_points: TestPoints
    loss: Loss


def fit(jobs: Iterable[Job]) -> list[Fits]:
    return [_classify(job) if job.batch.classes else _regress(job) for job in jobs]


def _regress(job: Job) -> Fits:
    """Models have quick ways to their squared training error. For any other loss they predict their own points too."""
    if job.loss.is_squared_error:
        return predict(job)
    fits = predict(replace(job, test_points=job.test_points.followed_by(job.batch)))
    at_test, at_train = np.split(fits.predictions, [len(job.test_points)], axis=1)
    return replace(fits, predictions=at_test, train=job.loss.score(job.batch.y, at_train[:, None]).mean(axis=1))


def predict(job: Job, leverage: bool = False) -> Fits:
    """Far outside the range a prediction can overflow. It is then held at a huge value, and marked as imprecise."""
    if abs(job.test_points.t).max() <= 1 + 1e-9:
        return job.models[0].predict(job.models, job.batch, job.test_points, leverage)
    with np.errstate(all="ignore"):
        fits = job.models[0].predict(job.models, job.batch, job.test_points, leverage)
    overflowed = ~(abs(fits.predictions) < LARGEST_PREDICTION)
    fits.predictions[overflowed] = LARGEST_PREDICTION
    fits.rounding = np.where(
        overflowed.any(axis=1), LARGEST_PREDICTION**2, np.fmin(fits.rounding, LARGEST_PREDICTION**2)
    )
    return fits


def _classify(job: Job) -> Fits:
    probabilities = job.models[0].classify(job.models, job.batch, job.test_points, job.loss)
    train = job.loss.score(job.batch.y[: probabilities.at_train.shape[2]], probabilities.at_train).mean(axis=1)
    return Fits(probabilities.at_test, train, np.zeros_like(train), np.zeros_like(train) + probabilities.unconverged)
