"""The work in hand, which carries over from one request to the next wherever it still applies."""

import threading
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.loop import Run, Simulation
from bvtui.engine.studies.choice import Choice
from bvtui.engine.studies.decomposition import Result
from bvtui.engine.studies.picks import FIRST
from bvtui.engine.studies.remedy_comparison import RemedyComparison, try_remedies
from bvtui.engine.world.limits.search import known_limits, search
from bvtui.engine.world.probe_cache import ProbeCache
from bvtui.errors import InputError
from bvtui.expressions.function import Function
from bvtui.tui.state.track import Track
from bvtui.views.headless import cross_validation

SLICE = 0.1  # seconds: work shorter than this is shown whole, and longer work as it grows
CALM = 0.2  # seconds without a change before the limit is sought
PILOT_BUDGET, PILOT_FEWEST, PILOT_MOST = 30_000, 8, 256  # microseconds, and datasets


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    count: int
    remedies: tuple[str, Function | None] | None = None  # the scope and the feature, while their view is open
    pin: Experiment | None = None
    choosing: bool = False  # while the view of cross-validation is open
    folds: int | str | None = None

    @property
    def trial_key(self) -> object:
        return self.remedies and (self.experiment, self.remedies)

    @property
    def choice_key(self) -> object:
        return self.choosing, self.folds

    @property
    def key(self) -> object:
        """Equal for two that ask for the same work, at whatever count."""
        return self.experiment.key, self.trial_key, self.choice_key, self.pin


@dataclass(frozen=True)
class Progress:
    request: Request
    result: Result
    pilot: Result | None = None
    comparison: RemedyComparison | None = None
    pinned: Result | None = None
    failure: str | None = None
    busy: bool = True  # there is more to come, apart from the limit
    choice: Choice | None = None
    no_choice: str | None = None


class Work:
    def __init__(self) -> None:
        self._main, self._pin, self._chooser = Track[Result](), Track[Result](), Track[Choice]()
        self._jobs: int | None = None  # the limit that the app was started with outlasts presets and lessons
        self._probe_cache: ProbeCache | None = None
        self._pilot: Result | None = None
        self._changed = 0.0
        self._trial_key: object = None
        self._trial: RemedyComparison | None = None
        self._trials: Generator[RemedyComparison | None, None, None] | None = None
        self._limit_search: Iterator[None] = iter(())

    def serve(self, request: Request, asked: threading.Event) -> Iterator[Progress | None]:
        """Each yield is a chance to turn to a newer request."""
        run = self._prepare(request)
        try:
            self._fit_pilot(request, run)
            due = time.monotonic() + SLICE
            while self._step(request, run):
                if time.monotonic() > due:
                    yield self._progress(request, busy=True)
                    due = time.monotonic() + SLICE
            yield self._progress(request, busy=False)
            if known_limits(request.experiment) or asked.wait(self._changed + CALM - time.monotonic()):
                return
            for _ in self._limit_search:  # `yield from` would close it when a newer request came
                yield None
        except InputError as error:
            self._main.refusal = error.reason
            self.halt()
        yield self._progress(request, busy=False)

    def halt(self) -> None:
        """Cancel whatever is being fitted in other processes."""
        for track in (self._main, self._pin, self._chooser):
            track.halt()
        self._drop_trials()

    def _drop_trials(self) -> None:
        if self._trials:
            self._trials.close()
        self._trials = None

    def _prepare(self, request: Request) -> Run[Result]:
        self._jobs = request.experiment.jobs or self._jobs
        experiment, count = replace(request.experiment, jobs=self._jobs), request.count
        if request.trial_key != self._trial_key:
            self._drop_trials()
            self._trial_key, self._trial = request.trial_key, None
            self._trials = try_remedies(experiment, *request.remedies) if request.remedies else None
        if request.choosing:
            folds = request.folds
            self._chooser.follow((experiment.key, folds), count, lambda: cross_validation(experiment, folds))
        else:
            self._chooser.halt()
        if pin := request.pin:
            self._pin.follow(pin.key, count, lambda: Simulation(replace(pin, jobs=self._jobs)))
            self._share_with_pin(count)
        else:
            self._pin.halt()
        if experiment.key != self._main.key:
            self._pilot, self._changed, self._limit_search = None, time.monotonic(), search(experiment)
        self._main.follow(experiment.key, count, lambda: self._simulation(experiment))
        assert self._main.run
        return self._main.run

    def _simulation(self, experiment: Experiment) -> Simulation:
        if not (self._probe_cache and experiment.knows_truth and self._probe_cache.serves(experiment)):
            self._probe_cache = ProbeCache(experiment) if experiment.slow and experiment.knows_truth else None
        return Simulation(experiment, self._probe_cache)

    def _share_with_pin(self, count: int) -> None:
        """What has just been pinned need not be fitted again."""
        main, pin = self._main.run, self._pin.run
        if main and pin and self._main.key == self._pin.key and main.count <= count:
            pin.rewind(main.result())

    def _fit_pilot(self, request: Request, run: Run[Result]) -> None:
        """Fit the first datasets ahead, so that axes can be fixed from the start. A slow model goes without."""
        size = min(int(PILOT_BUDGET / request.experiment.cost), PILOT_MOST)
        if self._pilot is None and size >= PILOT_FEWEST and not request.experiment.slow:
            on_the_way = run.count <= size <= request.count
            self._pilot = (run if on_the_way else Simulation(request.experiment)).advance(size)

    def _step(self, request: Request, run: Run[Result]) -> bool:
        """The datasets take turns with the remedies or the folds, so that both grow. The pin comes after them."""
        busy = self._main.step(request.count)
        if self._main.refusal:
            raise InputError(self._main.refusal)
        if self._pilot is None and run.count >= PILOT_MOST // 4:
            self._pilot = run.result()
        drawable = run.count >= min(request.count, FIRST)  # the dataset on show takes its fits from there
        if request.choosing and drawable and self._chooser.step(request.count):
            return True
        if self._trials:
            try:
                self._trial = next(self._trials) or self._trial
                return True
            except StopIteration:
                self._trials = None
        if busy or not request.pin:
            return busy
        self._share_with_pin(request.count)
        return self._pin.step(request.count)

    def _progress(self, request: Request, busy: bool) -> Progress:
        result, chooser = self._main.outcome(), self._chooser
        assert result
        return Progress(
            request,
            result,
            pilot=self._pilot,
            comparison=self._trial,
            pinned=self._pin.outcome() if request.pin else None,
            failure=self._main.refusal or (self._pin.refusal if request.pin else None),
            busy=busy,
            choice=chooser.outcome() if request.choosing and not chooser.refusal else None,
            no_choice=chooser.refusal if request.choosing else None,
        )
