"""What an arrow key or a click makes of an experiment."""

from contextlib import suppress
from typing import Any

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Experiment
from bvtui.errors import InputError
from bvtui.options.kinds import Choice
from bvtui.options.sweep import is_number


def nudge(experiment: Experiment, name: str, by: int) -> Experiment:
    """Move an option to its neighbouring value, for by = ±1."""
    if name == "sweep":
        shown = describe(experiment)
        usable = [knob for knob in experiment.sweepable if knob in shown or experiment.estimator]
        knobs = [knob for knob in usable if is_number(experiment.get(knob))]
        here = knobs.index(experiment.sweep.knob) if experiment.sweep.knob in knobs else 0
        return _first_allowed(experiment, name, _round_from(knobs, here, by))
    if name == experiment.sweep.knob and 0 <= experiment.selected + by < len(experiment.candidates):
        return experiment.select(experiment.selected + by)
    if name == "target":
        columns = list(experiment.source.usual_values(name))
        return _first_allowed(experiment, name, _round_from(columns, columns.index(experiment.get(name)), by))
    if name == "x0":
        return move_probe(experiment, experiment.candidates[0].source.probe + by * experiment.source.probe_step)
    if name == "slice":
        return change(experiment, {name: (experiment.source.slice - 1 + by) % experiment.source.dimension + 1})
    kind, value = experiment.option(name).kind, experiment.get(name)
    if isinstance(kind, Choice) and value in kind.choices():
        choices = list(kind.choices())
        return _first_allowed(experiment, name, _round_from(choices, choices.index(value), by))
    return change(experiment, {name: kind.step(value, by)})


def _round_from(values: list[str], here: int, by: int) -> list[str]:
    return [values[(here + by * step) % len(values)] for step in range(1, max(len(values), 2))]


def _first_allowed(experiment: Experiment, name: str, values: list[Any]) -> Experiment:
    """Set the option to the first of `values` that is allowed. If none is, raise the error of the first."""
    for value in values:
        with suppress(InputError):
            return change(experiment, {name: value})
    return change(experiment, {name: values[0]})


def move_probe(experiment: Experiment, x: float, up: float | None = None) -> Experiment:
    """Move x₀ to `x` along the charts' input; or with `up`, to (x, up) on the map of the first two inputs."""
    widest = max((candidate.source for candidate in experiment.candidates), key=lambda source: source.dimension)
    point, snap = list(widest.point), experiment.source.snap
    if up is None:
        point[widest.slice - 1] = snap(x)
    else:
        point[:2] = snap(x), snap(up)
    return change(experiment, {"x0": point[0] if len(set(point)) == 1 else point})
