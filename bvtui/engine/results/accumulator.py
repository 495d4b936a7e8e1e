"""What is remembered about the datasets of any source, in memory that does not grow with their number."""

from collections.abc import Sequence

import numpy as np

from bvtui.engine.batches import Fits, TestPoints
from bvtui.engine.plan import Plan
from bvtui.engine.results.gallery import Gallery
from bvtui.engine.stats.moments import Distribution, Mean


class Accumulator:
    """Each source adds its own measures. Arrays lead with (candidates, scopes) unless they say otherwise."""

    def __init__(self, plan: Plan, test_points: TestPoints) -> None:
        self.plan, self.loss, self.test_points = plan, plan.loss, test_points
        shape = len(plan.candidates), len(plan.candidates[0].source.scopes)
        self.measured = Distribution(shape, (0.4, 0.6))  # each dataset's error on its test labels
        self.train, self.rounding, self.unconverged = Mean(), Mean(), Mean()  # (candidates,): see `Fits`
        self.gallery = Gallery(*shape, test_points)
        self.map_votes = Mean()  # (candidates, classes, points of the map)

    @property
    def count(self) -> int:
        return self.measured.count

    def add_training(self, groups: Sequence[Fits]) -> None:
        for name in ("train", "rounding", "unconverged"):
            getattr(self, name).add(np.concatenate([getattr(fits, name) for fits in groups]))
