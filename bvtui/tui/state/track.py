"""A run that follows the count on screen, backwards too. A refusal ends it, and is kept to be shown."""

from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from bvtui.engine.run.loop import Stepper
from bvtui.errors import InputError

Outcome = TypeVar("Outcome")


class Track(Generic[Outcome]):
    def __init__(self) -> None:
        self.key: object = None
        self.run: Stepper[Outcome] | None = None
        self.refusal: str | None = None
        self._recent: deque[tuple[int, Outcome]] = deque(maxlen=4)  # (count of datasets, outcome)

    def follow(self, key: object, count: int, start: Callable[[], Stepper[Outcome]]) -> None:
        """Keep the current run if it has this key and has not passed `count`; else rewind it, or start a new one."""
        if key == self.key and (self.run is None or self.run.count <= count):
            return
        shown = [outcome for datasets, outcome in self._recent if datasets == count]
        if key == self.key and self.run and shown:
            self.run.rewind(shown[0])  # a pause wants the count on screen, which the run has just passed
            return
        self.halt()
        self._recent.clear()
        try:
            self.key, self.refusal, self.run = key, None, start()
        except InputError as error:
            self.key, self.refusal, self.run = key, error.reason, None

    def step(self, count: int) -> bool:
        try:
            return self.run is not None and not self.refusal and self.run.step(count)
        except InputError as error:
            self.refusal = error.reason
            self.halt()
            return False

    def outcome(self) -> Outcome | None:
        """The run's result. One object is reused for a given count, so that its cached properties are computed once."""
        if self.run and not (self._recent and self._recent[-1][0] == self.run.count):
            self._recent.append((self.run.count, self.run.result()))
        return self._recent[-1][1] if self._recent else None

    def halt(self) -> None:
        if self.run:
            self.run.halt()
