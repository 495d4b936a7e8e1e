"""What a run needs to know about the thing that it measures."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from bvtui.engine.batches import Fits
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.models.base import Model
from bvtui.engine.run.fitting import Job

LONGEST_BATCH = 50_000  # microseconds, so that none holds up a cancellation for long
Outcome = TypeVar("Outcome")


class Study(Generic[Outcome]):
    """A tally is whatever it remembers: it has a `count`, and measures that `moments.snapshot` can copy."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment

    @property
    def cost(self) -> float:
        """Microseconds for one dataset, roughly."""
        return self.experiment.cost

    @property
    def remembered(self) -> int:
        """The datasets whose fits it already has."""
        return 0

    def numbers(self) -> int:
        """The size of the largest array for one dataset's predictions."""
        raise NotImplementedError

    def empty(self) -> Any:
        raise NotImplementedError

    def draw(self, start: int, stop: int) -> Any:
        """The random part of some datasets."""
        raise NotImplementedError

    def jobs(self, drawn: Any) -> Iterator[Job]:
        raise NotImplementedError

    def add(self, accumulator: Any, drawn: Any, fits: list[Fits]) -> None:
        raise NotImplementedError

    def outcome(self, accumulator: Any) -> Outcome:
        raise NotImplementedError

    def models(self, group: tuple[int, ...]) -> tuple[Model, ...]:
        return tuple(self.experiment.candidates[row].model for row in group)

    def spans(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """The batches between two counts. They depend on no clock and no number of processes, so results repeat."""
        most = self._batch_size()
        while start < stop:
            # Nobody knows how slow somebody else's model is, so its batches stay a small part of what has been done.
            size = min(most, _power_of_two(start // 32)) if self.experiment.model.is_user_estimator else most
            end = min(stop, (start // size + 1) * size)
            yield start, end
            start = end

    def _batch_size(self) -> int:
        """A power of two, so that batches end where tiles of draws do, and small enough to stay in the cache."""
        rows = self.experiment.candidates
        n, inputs = max(row.source.n for row in rows), max(row.source.dimension for row in rows)
        terms = max(row.model.size(row.source) for row in rows)
        fitting = min(131_072 // n, 1_000_000 // (n * inputs), 2_000_000 // (terms * max(n, min(terms, 200))))
        return _power_of_two(min(fitting, 600_000 // self.numbers(), int(LONGEST_BATCH / self.cost), 2048))


def _power_of_two(most: int) -> int:
    return 1 << max(most.bit_length() - 1, 0)
