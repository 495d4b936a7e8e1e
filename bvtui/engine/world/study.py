"""The decomposition in a known world."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Fits
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.fitting import Job
from bvtui.engine.run.study import Study
from bvtui.engine.studies.decomposition import Result
from bvtui.engine.world.accumulator import WorldAccumulator
from bvtui.engine.world.probe_cache import ProbeCache
from bvtui.engine.world.scores import Scores, score_classes, score_quantities
from bvtui.engine.world.source import Sample


@dataclass(frozen=True, eq=False)
class Drawn:
    sample: Sample  # it serves every row
    label_noise: Array


class WorldStudy(Study[Result]):
    def __init__(self, experiment: Experiment, probe_cache: ProbeCache | None = None) -> None:
        super().__init__(experiment)
        self._probe_cache, self._oracle = probe_cache, experiment.oracle
        self._widest = max(experiment.worlds, key=lambda world: world.n * world.dimension)

    @property
    def remembered(self) -> int:
        return self._probe_cache.count if self._probe_cache else 0

    def numbers(self) -> int:
        return self._oracle.truth.size * max(self._widest.classes, 1)

    def empty(self) -> WorldAccumulator:
        return WorldAccumulator(
            self._oracle, self.experiment.loss, np.array([world.n for world in self.experiment.worlds])
        )

    def draw(self, start: int, stop: int) -> Drawn:
        return Drawn(self._widest.sample(start, stop), self._widest.label_noise(self._oracle.test_points, start, stop))

    def jobs(self, drawn: Drawn) -> Iterator[Job]:
        test_points = self._probe_cache.test_points if self._probe_cache else self._oracle.test_points
        for group in self.experiment.groups if drawn.sample.stop > self.remembered else ():
            world = self.experiment.worlds[group[0]]
            yield Job(
                self.models(group), world.batch(drawn.sample), test_points.first(world.width), self.experiment.loss
            )

    def add(self, accumulator: WorldAccumulator, drawn: Drawn, fits: list[Fits]) -> None:
        accumulator.add(self.score(drawn, fits))

    def score(self, drawn: Drawn, parts: list[Fits]) -> Scores:
        start, probe_cache = drawn.sample.start, self._probe_cache
        fits = probe_cache.recall(start, drawn.sample.stop) if probe_cache and not parts else Fits.join(parts)
        if probe_cache:
            probe_cache.keep(start, fits)
            fits = probe_cache.narrow(fits, self.experiment)
        if self._widest.classes:
            return score_classes(fits, drawn.label_noise, self._oracle, start, self.experiment.loss)
        return score_quantities(fits, drawn.label_noise, self._oracle, start)

    def outcome(self, accumulator: WorldAccumulator) -> Result:
        return Result(accumulator, self.experiment)
