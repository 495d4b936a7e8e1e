"""bvtui from Python."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.loop import Simulation
from bvtui.engine.studies import choice, decomposition
from bvtui.engine.world.limits.search import limits
from bvtui.errors import InputError, quote, suggest
from bvtui.files.setup import Setup, build_setup, check_settings
from bvtui.render import export
from bvtui.render.choices import choice_html, choice_text
from bvtui.render.display import DISPLAY_OPTIONS
from bvtui.render.reports import result_html, result_text
from bvtui.render.trials import format_trial, trial_dict, trial_html
from bvtui.views.common.scene import Scene
from bvtui.views.common.settings import SETTING_OPTIONS, ViewSettings
from bvtui.views.headless import choice_scene, cross_validation, headless_scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Choice", "InputError", "Remedies", "Result", "choose", "explore", "remedies", "run", "stream"]


class Result(decomposition.Result):
    """The decomposition: `rows` has the numbers, and `grid`, `mean_fit`, `bias2` and `variance` the curves."""

    def __repr__(self) -> str:
        return result_text(Scene.of(self))

    def _repr_html_(self) -> str:
        return result_html(Scene.of(self))

    def figure(self, **screen: Any) -> "Figure":
        """A matplotlib figure of a view's charts. Keywords are the screen's flags, such as `view` and `chart`."""
        settings = _figure_settings(self.experiment, ViewSettings(arrived=self.datasets), screen)
        return export.figure(headless_scene(self.experiment, settings, result=self))


class Choice(choice.Choice):
    """What cross-validation picks: `rows` has each row's score and share of the picks, and `chosen` the winner's."""

    __getstate__ = decomposition.Result.__getstate__  # which copes with a lambda for the truth
    __setstate__ = decomposition.Result.__setstate__

    def __repr__(self) -> str:
        return choice_text(choice_scene(self))

    def _repr_html_(self) -> str:
        return choice_html(choice_scene(self))

    def figure(self, **screen: Any) -> "Figure":
        """A matplotlib figure of the view. Keywords are the screen's flags, such as `zoom` and `reveal`."""
        start = ViewSettings(view="choose", arrived=self.datasets, folds=self.folds, reveal=self.experiment.knows_truth)
        settings = _figure_settings(self.experiment, start, screen)
        same = (settings.arrived, settings.folds) == (self.datasets, self.folds)
        return export.figure(headless_scene(self.experiment, settings, choice=self if same else None))


class Remedies:
    """What each textbook remedy does to the selected model: `rows` has a dictionary for each, the best first."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        found = self.to_dict()
        self.diagnosis, self.rows = found["diagnosis"], found["remedies"]

    def __repr__(self) -> str:
        return format_trial(self._scene, "table")

    def _repr_html_(self) -> str:
        return trial_html(self._scene)

    def to_dict(self) -> dict[str, Any]:
        """What `bvtui remedies --format json` prints."""
        return trial_dict(self._scene)

    def figure(self) -> "Figure":
        """A matplotlib figure of the view."""
        return export.figure(self._scene)


def _figure_settings(experiment: Experiment, start: ViewSettings, screen: dict[str, Any]) -> ViewSettings:
    if unknown := min(screen.keys() - SETTING_OPTIONS, default=None):
        raise InputError(f"{quote(unknown)} is not an option of a figure; {suggest(unknown, SETTING_OPTIONS)}")
    settings = start.change(screen, experiment.source)
    check_settings(Setup(experiment, settings))
    return settings


def run(**options: Any) -> Result:
    """Run an experiment to the end. Keywords are the command's options, with `lam` for `--lambda`."""
    simulation = _simulation(options)
    return Result(simulation.advance(simulation.experiment.datasets).accumulator, simulation.experiment)


def choose(folds: int | str | None = None, **options: Any) -> Choice:
    """Cross-validate every row on every dataset. There are 10 folds unless given, and "n" leaves one out."""
    setup = build_setup(options, None if folds is None else {"folds": folds})
    found = cross_validation(setup.experiment, setup.settings.folds).advance(setup.experiment.datasets)
    return Choice(found.accumulator, setup.experiment, found.folds)


def remedies(scope: str | None = None, feature: object = None, **options: Any) -> Remedies:
    """Diagnose the selected model, and try each remedy on the same draws. `feature` is the one to try adding."""
    given = {name: value for name, value in (("scope", scope), ("feature", feature)) if value is not None}
    setup = build_setup(options, given)
    settings = ViewSettings(view="remedies", scope=setup.settings.scope, feature=setup.settings.feature)
    return Remedies(headless_scene(setup.experiment, settings))


def stream(**options: Any) -> Iterator[Result]:
    """Yield the result as it grows: each time the count has doubled, or a tenth of a second has passed."""
    return _grow(_simulation(options))


def _simulation(options: dict[str, Any]) -> Simulation:
    experiment = build_setup(options).experiment
    if experiment.knows_truth and not experiment.serialisable:
        limits(experiment)  # now, because a Python function may read a variable that has changed by first use
    return Simulation(experiment)


def _grow(simulation: Simulation) -> Iterator[Result]:
    total = simulation.experiment.datasets
    while simulation.count < total:
        due = time.monotonic() + 0.1
        before = simulation.count
        while simulation.step(min(total, max(1, 2 * before))):
            if time.monotonic() > due and simulation.count > before:
                break
        yield Result(simulation.result().accumulator, simulation.experiment)


def explore(**options: Any) -> None:
    """Open the explorer in this terminal. It also takes the screen's flags, `pin`, `glyphs`, `theme` and `fps`."""
    from bvtui.tui.launch import launch

    display = {name: options.pop(name) for name in DISPLAY_OPTIONS if name in options}
    settings = {name: options.pop(name) for name in SETTING_OPTIONS if name in options}
    pin = options.pop("pin", None)
    launch(build_setup(options, settings, pin), **display)
