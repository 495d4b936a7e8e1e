"""Choose a row by cross-validation, as one has to without the truth. Point i is in fold i mod K."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine import draws
from bvtui.engine.batches import Batch, Fits, TestPoints
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.fitting import Job
from bvtui.engine.run.study import Study
from bvtui.engine.studies.choice import Choice
from bvtui.engine.studies.picks import Picks
from bvtui.engine.table.source import TableSource
from bvtui.engine.world.study import WorldStudy
from bvtui.errors import InputError

MOST_FOLDS = 1000


@dataclass(frozen=True, eq=False)
class Drawn:
    start: int
    world: Any  # what the decomposition draws
    orders: np.ndarray | None  # for a table, (datasets, rows) of shuffles


class CrossValidationStudy(Study[Choice]):
    def __init__(self, experiment: Experiment, folds: int | str = 10) -> None:
        """`folds` is a number, or "n" to leave one out."""
        super().__init__(experiment)
        source, knob = experiment.source, experiment.sweep.knob
        if knob in source.options and knob != "seen":
            raise InputError(
                f"its rows differ in {knob}, which one dataset cannot choose; sweep one of the model's knobs", "sweep"
            )
        self._points = source.rows if isinstance(source, TableSource) else source.n
        self.folds = self._points if folds == "n" else int(folds)
        if not 2 <= self.folds <= min(self._points, MOST_FOLDS):
            most = f"the {self._points:,} points" if self._points <= MOST_FOLDS else f"{MOST_FOLDS:,}"
            raise InputError(f"{self.folds:,} folds are more than {most}", "folds")
        self._check_smaller(self._points + self._points // -self.folds)
        self._whole = WorldStudy(experiment) if experiment.knows_truth else None

    def _check_smaller(self, n: int) -> None:
        for row in self.experiment.candidates:
            try:
                row.model.check(row.source.at("n", n))
            except InputError as error:
                raise InputError(f"a fold leaves {n:,} points to fit, and then {error}", "folds") from None

    @property
    def cost(self) -> float:
        return self.experiment.cost * (self.folds + 1) * self._points / self.experiment.source.n

    def numbers(self) -> int:
        source, rows = self.experiment.source, len(self.experiment.candidates)
        held_out = self._points * max(rows * max(source.classes, 1), source.dimension)
        return max(held_out, self._whole.numbers() if self._whole else 0)

    def empty(self) -> Picks:
        experiment = self.experiment
        source = experiment.source
        labels = source.encoded.y if isinstance(source, TableSource) else experiment.oracle.truth
        floor = 1e-20 * float(labels.var()) + 1e-27 * float(np.mean(labels**2))
        return Picks(len(experiment.candidates), experiment.option(experiment.sweep.knob).complexity_sign, floor)

    def draw(self, start: int, stop: int) -> Drawn:
        if self._whole:
            return Drawn(start, self._whole.draw(start, stop), None)
        orders = [draws.shuffle(self.experiment.source.seed, index, self._points) for index in range(start, stop)]
        return Drawn(start, None, np.array(orders))

    def jobs(self, drawn: Drawn) -> Iterator[Job]:
        """Fold by fold, and then the fits to all the points."""
        experiment = self.experiment
        wholes = [] if self._whole is None else list(self._whole.jobs(drawn.world))
        for fold in range(self.folds):
            held = np.arange(self._points) % self.folds == fold
            for i, group in enumerate(experiment.groups):
                models, source = self.models(group), experiment.candidates[group[0]].source
                if isinstance(source, TableSource) and drawn.orders is not None:
                    train, test = drawn.orders[:, ~held], drawn.orders[:, held]
                    batch, test_points = source.batch(
                        train, test, drawn.start, draw=False, raw=models[0].is_user_estimator
                    )
                else:
                    batch, test_points = _divide(wholes[i].batch, held)
                yield Job(models, batch, test_points, experiment.loss)
        yield from wholes

    def add(self, accumulator: Picks, drawn: Drawn, fits: list[Fits]) -> None:
        experiment, groups = self.experiment, len(self.experiment.groups)
        y, scores = self._labels(drawn), []
        for fold in range(self.folds):
            predictions = Fits.join(fits[fold * groups : (fold + 1) * groups]).predictions
            predictions = predictions if experiment.source.classes else predictions[:, None]
            scores.append(experiment.loss.score(y[fold :: self.folds], predictions).mean(axis=1))
        errors = None
        if self._whole:
            beyond_noise = self._whole.score(drawn.world, fits[self.folds * groups :]).errors[:, 0]
            errors = beyond_noise + experiment.oracle.noise[:, :1]
        accumulator.add(np.array(scores), errors)

    def _labels(self, drawn: Drawn) -> Array:
        source = self.experiment.source
        return (
            source.encoded.y[drawn.orders].T if isinstance(source, TableSource) else source.batch(drawn.world.sample).y
        )

    def outcome(self, accumulator: Picks) -> Choice:
        return Choice(accumulator, self.experiment, self.folds)


def _divide(batch: Batch, held: np.ndarray) -> tuple[Batch, TestPoints]:
    kept = replace(batch, x=batch.x[:, ~held], t=batch.t[:, ~held], y=batch.y[~held])
    return kept, TestPoints.held_out(batch.x[:, held], batch.t[:, held])
