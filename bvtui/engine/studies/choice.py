"""The outcome of choosing by cross-validation."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bvtui.arrays import Array
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.error_split import VAST
from bvtui.engine.stats.comparison import MARGIN
from bvtui.engine.stats.tails import has_heavy_tail
from bvtui.engine.studies.decomposition import Picklable, preamble
from bvtui.engine.studies.picks import Pick, Picks
from bvtui.engine.world.standard_errors import FEWEST_TO_SETTLE

FEWEST_ALIKE = 10


@dataclass(frozen=True)
class CandidateScore:
    """A row of the sweep. The errors are None for a table."""

    value: Any
    cv: float  # the mean cross-validated error
    picked: float  # the share of datasets in which it wins
    picked_1se: float | None  # and in which it is the simplest within one standard error of the winner
    cv_median: float
    error: float | None  # the mean true test error of always choosing it
    median: float | None
    settled: bool  # False if rare datasets make the means


@dataclass(frozen=True)
class Chosen:
    """Each dataset's winner."""

    cv: float
    error: float | None  # its true test error, once it is fitted to all the points
    median: float | None
    cv_median: float
    settled: bool


class Choice(Picklable):
    def __init__(self, accumulator: Picks, experiment: Experiment, folds: int) -> None:
        self.accumulator, self.experiment, self.folds = accumulator, experiment, folds
        self.datasets = accumulator.count
        self.sweep = experiment.sweep.knob
        self.has_true_errors = accumulator.errors.count > 0

    @cached_property
    def rows(self) -> tuple[CandidateScore, ...]:
        accumulator, known = self.accumulator, self.has_true_errors
        if not self.datasets:
            return ()
        ordered = bool(self.experiment.option(self.sweep).complexity_sign)
        means = accumulator.cvs, accumulator.true_errors  # the values behind each of the two means
        cv_medians, medians = accumulator.cvs.median(), accumulator.true_errors.median() if known else None
        return tuple(
            CandidateScore(
                value=value,
                cv=self.error(accumulator.cv.mean[r]),
                picked=float(accumulator.picked.mean[r]),
                picked_1se=float(accumulator.picked_1se.mean[r]) if ordered else None,
                cv_median=self.error(cv_medians[r]),
                error=self.error(accumulator.errors.mean[r]) if known else None,
                median=None if medians is None else self.error(medians[r]),
                settled=all(_settled(values.first[r]) for values in means if values.count)
                and not self.experiment.candidates[r].infinite_variance("range"),
            )
            for r, value in enumerate(self.experiment.sweep.values)
        )

    @cached_property
    def chosen(self) -> Chosen:
        accumulator, known = self.accumulator, self.has_true_errors
        cv, error = map(self.error, accumulator.chosen.mean)
        cv_median, median = map(self.error, accumulator.chosen_values.median())
        settled = _settled(accumulator.chosen_values.first[int(known)])
        return Chosen(cv, error if known else None, median if known else None, cv_median, settled)

    def pick(self, index: int) -> Pick:
        """That of one of the first sixteen datasets, or of the newest."""
        return next(pick for pick in self.accumulator.kept if pick.index == index)

    def error(self, value: float) -> float:
        """A log loss that only stands for infinity, so that sums stay finite, is given as infinite."""
        return math.inf if self.experiment.loss.needs_probabilities and value > VAST else float(value)

    def to_dict(self) -> dict[str, Any]:
        """What `bvtui choose --format json` prints."""
        dump = self.experiment.option(self.sweep).kind.dump
        candidates = [_strict(candidate) | {"value": dump(candidate.value)} for candidate in self.rows]
        head = preamble(self.experiment, self.datasets)
        return {**head, "folds": self.folds, "sweep": self.sweep, "rows": candidates, "chosen": _strict(self.chosen)}


def _strict(record: CandidateScore | Chosen) -> dict[str, Any]:
    return {name: None if value == math.inf else value for name, value in vars(record).items()}


def _settled(values: Array) -> bool:
    """Their mean can be believed if their tail is light, or the largest of them hardly moves it."""
    if len(values) >= FEWEST_ALIKE and values.max() - values.mean() < 0.002 * values.sum():
        return True
    return len(values) >= FEWEST_TO_SETTLE and not has_heavy_tail(values)


def favourite(choice: Choice) -> int:
    """The candidate that is picked most often."""
    return max(range(len(choice.rows)), key=lambda candidate: choice.rows[candidate].picked)


def best_to_keep(choice: Choice) -> int:
    """The candidate with the lowest median true error."""
    return min(
        range(len(choice.rows)), key=lambda candidate: max(choice.rows[candidate].median or 0, choice.accumulator.floor)
    )


def flatters(choice: Choice) -> bool:
    """Whether the winner's score is under its true error in clearly more than half the datasets, and in the median."""
    scores, errors = choice.accumulator.chosen_values.first
    lead = int((scores < errors).sum()) - int((scores >= errors).sum())
    lower = choice.chosen.cv_median + choice.accumulator.floor < (choice.chosen.median or 0)
    return lower and lead > MARGIN * math.sqrt(len(scores))
