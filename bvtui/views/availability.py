"""What a stage or a pin can ask for that an experiment cannot give."""

from dataclasses import replace

from bvtui.engine.experiment.experiment import Experiment
from bvtui.errors import InputError
from bvtui.views import VIEWS
from bvtui.views.common.settings import ViewSettings

NEEDS_TRUTH = "needs the true function, which a table does not give"


def _unavailable(settings: ViewSettings, experiment: Experiment) -> dict[str, str]:
    """The reason, by the name of each option of the stage that cannot have its value."""
    view, reasons = VIEWS[settings.view], {}
    if not view.applies(experiment):
        reasons["view"] = f"'{view.name}' {NEEDS_TRUTH}"
    if settings.zoom and (reasons or settings.zoom not in view.at(experiment).panels):
        reasons["zoom"] = f"'{settings.zoom}' {NEEDS_TRUTH}"
    if experiment.source.has_truth:
        return reasons
    if settings.scope == "x0":
        reasons["scope"] = f"'x0' {NEEDS_TRUTH}"
    if settings.reveal:
        reasons["reveal"] = f"it {NEEDS_TRUTH}"
    if settings.algebra:
        reasons["algebra"] = f"it {NEEDS_TRUTH}"
    return reasons


def check_available(settings: ViewSettings, experiment: Experiment) -> None:
    if reasons := _unavailable(settings, experiment):
        name = next(iter(reasons))
        raise InputError(reasons[name], name)


def available_settings(settings: ViewSettings, experiment: Experiment) -> ViewSettings:
    """With those options back at their defaults."""
    return replace(settings, **{name: getattr(ViewSettings, name) for name in _unavailable(settings, experiment)})


def incomparable(pin: Experiment, experiment: Experiment) -> str | None:
    """Why their errors cannot stand side by side."""
    if pin.source.has_truth != experiment.source.has_truth:
        return "a table cannot be compared with a known world"
    if bool(pin.source.classes) != bool(experiment.source.classes):
        return "classes cannot be compared with a quantity"
    return None


def on_show(settings: ViewSettings, experiment: Experiment) -> ViewSettings:
    """What a scene is given: those that are available, and the scope of a view that allows only one."""
    settings = available_settings(settings, experiment)
    return replace(settings, scope=VIEWS[settings.view].scope or settings.scope)
