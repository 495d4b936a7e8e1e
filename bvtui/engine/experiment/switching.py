"""Move an experiment between a world and a table, or between quantities and classes.

This is where a source is chosen, and so the one place in the engine that has to ask which kind it has.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bvtui.engine.experiment.experiment import OPTIONS, Experiment
from bvtui.engine.losses import LOSSES
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models import MODELS
from bvtui.engine.source import Source
from bvtui.engine.table.opening import read_source
from bvtui.engine.table.source import READING, TableSource
from bvtui.engine.world.source import World
from bvtui.errors import InputError

SWITCHES = (*READING, "resample")


def switch(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """Apply those of the changes that are in `SWITCHES`, and the defaults that go with them."""
    asked = {name: OPTIONS[name].parse(changes[name]) for name in SWITCHES if changes.get(name) is not None}
    old, table = experiment.source, table_of(experiment)
    leaving = "data" in changes or "truth" in changes
    if asked.get("data") is not None or (table and not leaving):
        source: Source = read_source(asked, table, old.seed)
    else:
        world = old if isinstance(old, World) else World(seed=old.seed)
        if stray := min(asked.keys() - {"data", "task"}, default=None):
            raise InputError(world.refusal(stray), stray)
        source = world.with_task(asked.get("task", world.task), keep_truth="truth" in changes)
    return experiment if source is old else _follow(experiment, source)


def table_of(experiment: Experiment) -> TableSource | None:
    return experiment.source if isinstance(experiment.source, TableSource) else None


def reading_changes(
    experiment: Experiment, wanted: Mapping[str, Any], base: Experiment, present: Mapping[str, Any]
) -> tuple[dict[str, Any], Experiment]:
    """The options that make `base` read the experiment's table, and what they would make of it. Nothing is read.

    `wanted` and `present` are the two experiments' descriptions.
    """
    table = table_of(experiment)
    if not table or all(wanted.get(name) == present.get(name) for name in READING):
        return {}, base
    reading = {name: wanted[name] for name in READING if name in wanted}
    if table.target == table.encoded.clean.columns[-1]:
        del reading["target"]
    table = replace(
        table, resample=(table_of(base) or TableSource).resample, seen=None, sigma=None, seed=base.source.seed
    )
    return reading, _follow(base, replace(table, n=table.usual_n))


def _follow(experiment: Experiment, source: Source) -> Experiment:
    """With the new source, and without a loss, count, model or sweep that suited only the old one."""
    old, model = experiment.source, experiment.model.name
    experiment, another_kind = replace(experiment, source=source), type(source) is not type(old)
    if another_kind:
        experiment = replace(experiment, datasets=usual_count(experiment), chosen_sweep=None)
    if bool(source.classes) != bool(old.classes) or (another_kind and not source.classes):
        experiment = replace(experiment, loss=usual_loss(source))
    if table_of(experiment):
        if source.dimension > 1 and experiment.model == MODELS["poly"]:
            model = "linear"
        if any(map(experiment.sweeps, ("n", "seen", "terms"))):  # the values suited the old rows and columns
            experiment = replace(experiment, chosen_sweep=None)
    return experiment if experiment.estimator else experiment.at("model", model)


def usual_loss(source: Source) -> Loss:
    return LOSSES["zero-one" if source.classes else "squared"]


def usual_count(experiment: Experiment) -> int:
    """The datasets to draw, unless a number is given."""
    return min(experiment.source.usual_datasets, experiment.model.most_datasets)
