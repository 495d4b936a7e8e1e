"""The second study: choose a candidate by cross-validation, as one has to without the truth."""

import math
from collections.abc import Iterator

import numpy as np

from bvtui.engine.batches import Fits
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.fitting import Job
from bvtui.engine.run.loop import Run
from bvtui.engine.run.study import Deal, Study
from bvtui.engine.splitters.folds import MOST_FOLDS, Folds
from bvtui.engine.splitters.splitter import RowSupply, Split
from bvtui.engine.studies.choice import Choice
from bvtui.engine.studies.picks import Picks
from bvtui.errors import InputError

USUAL_FOLDS = 10


def usual_folds(experiment: Experiment) -> int:
    return min(USUAL_FOLDS, experiment.source.size)


def cross_validation(experiment: Experiment, folds: int | str | None) -> Run[Choice]:
    """`folds` is a number, "n" to leave one out, or None for the usual number."""
    count = experiment.source.size if folds == "n" else int(folds or usual_folds(experiment))
    _check(experiment, count)
    return Run(CrossValidationStudy(experiment, count), lambda picks: Choice(picks, experiment, count))


def _check(experiment: Experiment, folds: int) -> None:
    knob, points = experiment.sweep.knob, experiment.source.size
    if knob in experiment.source.options and knob != "seen":
        raise InputError(
            f"its candidates differ in {knob}, which one dataset cannot choose; sweep one of the model's knobs", "sweep"
        )
    if not 2 <= folds <= min(points, MOST_FOLDS):
        most = f"the {points:,} points" if points <= MOST_FOLDS else f"{MOST_FOLDS:,}"
        raise InputError(f"{folds:,} folds are more than {most}", "folds")
    fewest = points - math.ceil(points / folds)
    for candidate in experiment.candidates:
        try:
            candidate.model.check(candidate.source.at("n", fewest))
        except InputError as error:
            raise InputError(f"a fold leaves {fewest:,} points to fit, and then {error}", "folds") from None


class CrossValidationStudy(Study):
    def __init__(self, experiment: Experiment, folds: int) -> None:
        super().__init__(experiment.plan)
        self._source, self._whole = experiment.source, experiment.study_type(experiment.plan)
        self._complexity_sign = experiment.option(experiment.sweep.knob).complexity_sign
        self._folds, self._supply = Folds(folds), RowSupply(self._source.size)

    @property
    def cost(self) -> float:
        return self.plan.cost * (self._folds.count + 1) * self._source.size / self._source.n

    def numbers(self) -> int:
        source = self._source
        held_out = source.size * max(len(self.plan.candidates) * max(source.classes, 1), source.dimension)
        return max(held_out, self._whole.refit_numbers)

    def empty(self) -> Picks:
        labels = self._whole.labels
        rounding = 1e-20 * float(labels.var()) + 1e-27 * float(np.mean(labels**2))
        return Picks(len(self.plan.candidates), self._complexity_sign, rounding)

    def draw(self, start: int, stop: int) -> Deal:
        return self._whole.deal(start, stop)

    def _splits(self) -> Iterator[Split]:
        return (self._folds.split(self._supply, fold) for fold in range(self._folds.count))

    def jobs(self, drawn: Deal) -> Iterator[Job]:
        """Fold by fold, and then the fits to all the points."""
        for train, test in self._splits():
            for index, group in enumerate(self.plan.groups):
                yield Job(self.plan.models(group), *drawn.split(index, train, test), self.plan.loss)
        yield from drawn.refits

    def add(self, accumulator: Picks, drawn: Deal, fits: list[Fits]) -> None:
        loss, groups, scores = self.plan.loss, len(self.plan.groups), []
        for fold, (_, test) in enumerate(self._splits()):
            predictions = Fits.join(fits[fold * groups : (fold + 1) * groups]).predictions
            scores.append(
                loss.score(drawn.y[test], predictions if loss.for_classes else predictions[:, None]).mean(axis=1)
            )
        accumulator.add(np.array(scores), drawn.true_errors(fits[self._folds.count * groups :]))
