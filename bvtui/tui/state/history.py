"""The experiments that undo goes back to. A held key, a spin of the wheel or a drag is one step."""

from collections import deque
from itertools import pairwise

from bvtui.engine.experiment.experiment import Experiment

DEPTH = 200
REPEAT, FIRST_REPEAT = 0.1, 0.7  # the most seconds between a held key's repeats, and before the first
HELD_FROM = 4  # this many quick presses mean a held key; a slow link can bunch up two or three


class History:
    def __init__(self) -> None:
        self.steps: deque[Experiment] = deque(maxlen=DEPTH)
        self._key = ""
        self._now = 0.0
        self._times: list[float] = []  # when the latest undo steps were made, back to the last change of key
        self._held = False

    def pressed(self, key: str, when: float) -> None:
        if key != self._key:
            self._times, self._held = [], False
        self._key, self._now = key, when

    def remember(self, experiment: Experiment) -> None:
        """Push the experiment that is about to change. Once a key proves to be held, merge its steps into the first."""
        if self._held and self._now - self._times[-1] < REPEAT:
            self._times[-1] = self._now
            return
        self.steps.append(experiment)
        self._times = [*self._times[-HELD_FROM:], self._now]
        gaps = [later - earlier for earlier, later in pairwise(self._times)]
        self._held = len(gaps) >= HELD_FROM - 1 and max(gaps[1 - HELD_FROM :]) < REPEAT
        if self._held:
            repeats = len(gaps) if gaps[0] < FIRST_REPEAT else HELD_FROM - 1
            for _ in range(repeats):
                self.steps.pop()
            self._times = [self._now]
