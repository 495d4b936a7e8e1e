"""The decomposition on a table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bvtui.engine.batches import Fits
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.fitting import Job
from bvtui.engine.run.study import Study
from bvtui.engine.studies.decomposition import Result
from bvtui.engine.table.accumulator import TableAccumulator
from bvtui.engine.table.source import TableSource


@dataclass(frozen=True, eq=False)
class Division:
    """(datasets, rows) of the table's row numbers."""

    start: int
    train: np.ndarray
    test: np.ndarray


class TableStudy(Study[Result]):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self._tables = [row.source for row in experiment.candidates if isinstance(row.source, TableSource)]

    def numbers(self) -> int:
        table = self._tables[0]
        tested = len(table.encoded.y) - min(table.n * (1 + table.splits), table.most_n) + len(table.encoded.drawn)
        return tested * max(len(self._tables) * max(table.classes, 1), table.dimension)

    def empty(self) -> TableAccumulator:
        return TableAccumulator(self._tables, self.experiment.loss)

    def draw(self, start: int, stop: int) -> list[Division]:
        """One for each group of rows."""
        divisions: dict[int, Division] = {}
        tables = [self._tables[group[0]] for group in self.experiment.groups]
        for table in tables:
            if table.n not in divisions:
                train, test = zip(*map(table.divide, range(start, stop)), strict=True)
                divisions[table.n] = Division(start, np.array(train), np.array(test))
        return [divisions[table.n] for table in tables]

    def jobs(self, drawn: list[Division]) -> Iterator[Job]:
        for group, division in zip(self.experiment.groups, drawn, strict=True):
            models, table = self.models(group), self._tables[group[0]]
            batch, test_points = table.batch(
                division.train, division.test, division.start, draw=True, raw=models[0].is_user_estimator
            )
            yield Job(models, batch, test_points, self.experiment.loss)

    def add(self, accumulator: TableAccumulator, drawn: list[Division], fits: list[Fits]) -> None:
        accumulator.add(fits, [division.test for division in drawn])

    def outcome(self, accumulator: TableAccumulator) -> Result:
        return Result(accumulator, self.experiment)
