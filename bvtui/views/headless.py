"""A scene outside the app, computed to the end, and what goes on paper for it."""

from dataclasses import dataclass, replace

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.loop import Run, Simulation
from bvtui.engine.studies.choice import Choice
from bvtui.engine.studies.cross_validation import CrossValidationStudy
from bvtui.engine.studies.decomposition import Result
from bvtui.engine.studies.remedy_comparison import try_remedies
from bvtui.engine.table.source import TableSource
from bvtui.errors import InputError
from bvtui.views import VIEWS
from bvtui.views.choose.sentence import repeat_noun
from bvtui.views.common.chart import Chart
from bvtui.views.common.heading import reading, setting
from bvtui.views.common.scene import Scene
from bvtui.views.common.settings import ViewSettings
from bvtui.views.common.text import counted
from bvtui.views.common.text_table import TextTable

Row = list[Chart | TextTable]  # side by side
COLUMNS = 130  # of text, that a page is taken to have
USUAL_FOLDS = 10


@dataclass(frozen=True)
class Page:
    title: str
    question: str
    caption: str
    scene: Scene


def cross_validation(experiment: Experiment, folds: int | str | None) -> Run[Choice]:
    return Run(CrossValidationStudy(experiment, folds or usual_folds(experiment)))


def points_in(experiment: Experiment) -> int:
    """Those that are dealt into folds."""
    source = experiment.source
    return source.rows if isinstance(source, TableSource) else source.n


def usual_folds(experiment: Experiment) -> int:
    return min(USUAL_FOLDS, points_in(experiment))


def choice_scene(choice: Choice) -> Scene:
    """For printing a choice, which needs no decomposition."""
    experiment = choice.experiment
    return Scene(experiment, Simulation(experiment).result(), ViewSettings(reveal=True), choice=choice)


def headless_scene(
    experiment: Experiment,
    settings: ViewSettings,
    pin: Experiment | None = None,
    result: Result | None = None,
    choice: Choice | None = None,
    limit: bool = True,
) -> Scene:
    """`result` is used if it has the number of datasets that the stage asks for. `choice` must have."""
    count = experiment.datasets if settings.arrived is None else settings.arrived
    if result is None or result.datasets != count:
        result = Simulation(experiment).advance(count)
    scene = Scene(experiment, result, settings, limits=result.limits.find() if count and limit else [])
    if pin:
        scene = replace(scene, pinned=Scene(pin, Simulation(pin).advance(count), settings))
    if VIEWS[settings.view].tries_remedies and count:
        *_, comparison = try_remedies(change(experiment, {"datasets": count}), settings.scope, settings.feature)
        scene = replace(scene, comparison=comparison)
    if VIEWS[settings.view].cross_validates:
        scene = replace(scene, choice=choice or cross_validation(experiment, settings.folds).advance(count))
    return scene


def rows_of(scene: Scene, tables: bool) -> list[Row]:
    """The zoomed panel, or the view as it is laid out on screen. A table below is left out unless it leads the view."""
    view = VIEWS[scene.settings.view].at(scene.experiment)
    if scene.no_choice:
        raise InputError(scene.no_choice)

    def row(*names: str) -> Row:
        pictures: Row = []
        for name in names:
            picture = view.panels[name](scene, COLUMNS // len(names))
            pictures += picture if isinstance(picture, list) else [picture]
        return pictures

    if scene.settings.zoom:
        return [row(scene.settings.zoom)]
    if not view.bottom:
        return [row(*view.top)]
    below = row(view.bottom)
    leads = view.bottom == next(iter(view.panels)) or (view.cross_validates and scene.count > 1)
    wanted = tables or leads or isinstance(below[0], Chart)
    return [row(*view.top), below] if wanted else [row(*view.top)]


def statement(scene: Scene) -> str:
    """The line that says what a figure is of."""
    experiment = scene.experiment
    count = counted(scene.count, "dataset")
    if scene.choice:
        count = counted(scene.choice.datasets, repeat_noun(experiment))
    text = f"{setting(experiment, experiment.sweep.knob, folded=bool(scene.choice))} · {count}"
    if read := reading(experiment):
        text += "\n" + " ".join(read)
    if scene.pinned and not scene.choice:
        text += f"\nPinned: {setting(scene.pinned.experiment)}"
    return text
