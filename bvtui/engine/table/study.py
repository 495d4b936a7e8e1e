"""The decomposition on a table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, Fits, TestPoints
from bvtui.engine.plan import Plan
from bvtui.engine.run.fitting import Job
from bvtui.engine.run.study import Deal, DecompositionStudy, Fold
from bvtui.engine.splitters.folds import Folds
from bvtui.engine.table.accumulator import TableAccumulator, tables_of
from bvtui.engine.table.estimates import TableEstimates
from bvtui.engine.table.handing import as_handed
from bvtui.engine.table.plots import TablePlots
from bvtui.engine.table.source import TableSource
from bvtui.errors import InputError, quote

MAX_SIZE = 200_000_000  # n × terms, for one candidate


@dataclass(frozen=True, eq=False)
class Division:
    """Which rows train and test each dataset of a batch. Both arrays are (datasets, rows) of row numbers."""

    start: int
    train: np.ndarray
    test: np.ndarray


class TableStudy(DecompositionStudy):
    estimates, plots = TableEstimates, TablePlots

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._tables = tables_of(plan)

    @staticmethod
    def check(plan: Plan, selected: TableSource) -> None:
        for text in selected.encoded.clean.texts if selected.columns and not plan.has_user_estimator else ():
            reason = "it holds dates, or too many different texts, which only your own estimator can take"
            raise InputError(f"{quote(text.name)} cannot be an input: {reason}", "columns")
        if (size := max(one.source.n * one.model.size(one.source) for one in plan.candidates)) > MAX_SIZE:
            raise InputError(f"n × terms is {size:,}; the limit is {MAX_SIZE:,}", "n")

    @property
    def labels(self) -> Array:
        return self._tables[0].encoded.y

    def numbers(self) -> int:
        table = self._tables[0]
        tested = (
            len(table.encoded.y) - min(table.n * (1 + table.gives_variance), table.most_n) + len(table.encoded.drawn)
        )
        return tested * max(len(self._tables) * max(table.classes, 1), table.dimension)

    def empty(self) -> TableAccumulator:
        return TableAccumulator(self.plan)

    def draw(self, start: int, stop: int) -> list[Division]:
        """A division for each group of candidates. Groups with the same n share one."""
        divisions: dict[int, Division] = {}
        tables = [self._tables[group[0]] for group in self.plan.groups]
        for table in tables:
            if table.n not in divisions:
                train, test = zip(*map(table.divide, range(start, stop)), strict=True)
                divisions[table.n] = Division(start, np.array(train), np.array(test))
        return [divisions[table.n] for table in tables]

    def jobs(self, drawn: list[Division]) -> Iterator[Job]:
        for group, division in zip(self.plan.groups, drawn, strict=True):
            models, table = self.plan.models(group), self._tables[group[0]]
            batch, test_points = as_handed(
                table, models[0], self.plan.loss, division.train, division.test, division.start, draw=True
            )
            yield Job(models, batch, test_points, self.plan.loss)

    def add(self, accumulator: TableAccumulator, drawn: list[Division], fits: list[Fits]) -> None:
        accumulator.add(fits, [division.test for division in drawn])

    def deal(self, start: int, stop: int) -> Deal:
        return TableDeal(self.plan, start, stop)


class TableDeal(Deal):
    """Each dataset is all the rows, dealt in another way."""

    def __init__(self, plan: Plan, start: int, stop: int) -> None:
        self._plan, self._tables, self._start, self.count = plan, tables_of(plan), start, stop - start

    def folds(self, folds: Folds) -> Iterator[Fold]:
        """Unequal groups make a fold's size vary, and only datasets in which it is the same can be fitted together."""
        supply, y = self._tables[0].supply, self._tables[0].encoded.y
        deals = (folds.deal(supply, self._start + dataset) for dataset in range(self.count))
        orders, numbers = map(np.array, zip(*deals, strict=True))
        for number in range(folds.count):
            held, trains = numbers == number, folds.trains(supply, numbers, number)
            sizes = held.sum(axis=1)
            for size in np.unique(sizes):
                alike = np.flatnonzero(sizes == size)
                train, test = (orders[alike][chosen[alike]].reshape(len(alike), -1) for chosen in (trains, held))
                yield Fold(number, alike, train, test, y[test].T)

    def split(self, group: int, fold: Fold) -> tuple[Batch, TestPoints]:
        candidates = self._plan.groups[group]
        table, model = self._tables[candidates[0]], self._plan.models(candidates)[0]
        start = self._start + int(np.arange(self.count)[fold.datasets][0])
        return as_handed(table, model, self._plan.loss, fold.train, fold.test, start, draw=False)
