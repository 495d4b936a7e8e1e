"""The simulation: datasets go in by the batch, and a result can be taken at any time."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bvtui.engine.experiment import Experiment
from bvtui.engine.fitter import Drawn, Fitter
from bvtui.engine.models.base import Memo
from bvtui.engine.result import Result
from bvtui.engine.tally import Tally

# Freeing one large block makes glibc keep the batches' arrays in its heap, instead of mapping each anew.
np.empty(4_000_000)


class Simulation:
    def __init__(
        self, experiment: Experiment, checkpoint: Callable[[], None] = lambda: None, memo: Memo | None = None
    ) -> None:
        self.experiment = experiment
        self._fitter = Fitter(experiment, checkpoint, memo)
        self._tally = Tally(self._fitter)

    @property
    def count(self) -> int:
        return self._tally.count

    def result(self) -> Result:
        return Result(self._tally)

    def rewind(self, result: Result) -> None:
        """Carry on from a result of the same draws and rows."""
        self._tally = result.tally

    def advance(self, count: int) -> Result:
        for _ in self.batches(count):
            pass
        return self.result()

    def batches(self, count: int) -> Iterator[None]:
        """Go on to `count` datasets, pausing after each batch. The next is drawn while this one is fitted."""
        if self.count >= count:
            return
        size = self._fitter.batch_size

        def draw(start: int) -> Drawn:
            return self._fitter.draw(start, min(count, (start // size + 1) * size))

        drawn = draw(self.count)
        with ThreadPoolExecutor(1, "bvtui-draws") as ahead:
            while True:
                upcoming = ahead.submit(draw, drawn.stop) if drawn.stop < count else None
                tally = self._tally.copy()  # so that results already taken, or a Ctrl+C, never see half a batch
                tally.add(self._fitter.fit(drawn), drawn.labels)
                self._tally = tally
                yield
                if upcoming is None:
                    return
                drawn = upcoming.result()
