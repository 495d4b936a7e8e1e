"""What cross-validation picks on each dataset, and what that costs."""

from dataclasses import dataclass

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.stats.moments import Distribution, Mean

FIRST = 16  # the `Pick` of each of this many first datasets is kept, to be drawn


@dataclass(frozen=True, eq=False)
class Pick:
    """One dataset's cross-validation. Arrays have a value for each candidate."""

    index: int
    cv: Array
    cv_se: Array
    errors: Array | None  # the true test error of the fit to all the points
    winner: int
    simplest: int | None  # within one standard error of the winner; None where the candidates have no such order


class Picks:
    def __init__(self, candidates: int, complexity_sign: int, floor: float) -> None:
        """Scores that differ by less than `floor` are equal but for rounding."""
        self._complexity_sign, self.floor = complexity_sign, floor
        self.cv, self.errors, self.picked, self.picked_1se = Mean(), Mean(), Mean(), Mean()
        self.cvs, self.true_errors = Distribution((candidates,), (0.4, 0.6)), Distribution((candidates,), (0.4, 0.6))
        self.chosen = Mean()  # the winner's score, and its true error
        self.chosen_values = Distribution((2,), (0.4, 0.6))
        self.kept: tuple[Pick, ...] = ()  # the picks of the first few datasets, and of the newest

    @property
    def count(self) -> int:
        return self.cv.count

    def add(self, scores: Array, errors: Array | None) -> None:
        """`scores` is (folds, candidates, datasets), and `errors` is (candidates, datasets)."""
        start, (folds, candidates, count) = self.count, scores.shape
        cv, cv_se = scores.mean(axis=0), scores.std(axis=0, ddof=1) / np.sqrt(folds)
        each, order = np.arange(count), np.arange(candidates)[:: self._complexity_sign or 1]  # the simplest first
        winners = order[(cv[order] <= cv.min(axis=0) * (1 + 1e-12) + self.floor).argmax(axis=0)]
        simplest = order[(cv[order] <= (cv + cv_se)[winners, each] * (1 + 1e-12) + self.floor).argmax(axis=0)]
        chosen = np.array([cv[winners, each], np.zeros(count) if errors is None else errors[winners, each]])
        self.cv.add(cv)
        self.cvs.add(cv)
        self.picked.add(np.arange(candidates)[:, None] == winners)
        self.picked_1se.add(np.arange(candidates)[:, None] == simplest)
        self.chosen.add(chosen)
        self.chosen_values.add(chosen)
        if errors is not None:
            self.errors.add(errors)
            self.true_errors.add(errors)

        def pick(i: int) -> Pick:
            truly = None if errors is None else errors[:, i].copy()
            careful = int(simplest[i]) if self._complexity_sign else None
            return Pick(start + i, cv[:, i].copy(), cv_se[:, i].copy(), truly, int(winners[i]), careful)

        wanted = sorted({*range(min(FIRST - start, count)), count - 1})
        self.kept = (*self.kept[:FIRST], *map(pick, wanted))
