"""Move an experiment between a world and a table, or between quantities and classes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bvtui.engine.experiment.experiment import DATASETS, OPTIONS, Experiment
from bvtui.engine.losses import LOSSES
from bvtui.engine.models import MODELS
from bvtui.engine.source import Source
from bvtui.engine.table.encoding import EncodedTable
from bvtui.engine.table.source import TableSource
from bvtui.engine.world.source import World
from bvtui.engine.world.world_options import USUAL_CHANCE
from bvtui.errors import InputError

READING = ("data", "target", "columns", "test", "task")  # the options that say what is read
SWITCHES = (*READING, "resample")
RESAMPLES, RESAMPLES_OF_MANY, MANY_ROWS = 1000, 100, 5000


def switch(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """Apply those of the changes that are in `SWITCHES`, and the defaults that go with them."""
    asked = {name: OPTIONS[name].parse(changes[name]) for name in SWITCHES if changes.get(name) is not None}
    old = experiment.source
    leaving = ("data" in changes or "truth" in changes) and asked.get("data") is None
    if asked.get("data") is not None or (isinstance(old, TableSource) and not leaving):
        source: Source = _table(old, asked) if asked else old
    else:
        source = _world(old if isinstance(old, World) else World(seed=old.seed), asked, "truth" in changes)
    return experiment if source is old else _follow(experiment, source)


def as_just_read(experiment: Experiment, table: TableSource) -> Experiment:
    """What reading this table would make of the experiment."""
    old = experiment.source
    resample = old.resample if isinstance(old, TableSource) else TableSource.resample
    table = replace(table, resample=resample, seen=None, sigma=None, seed=old.seed)
    return _follow(experiment, replace(table, n=table.usual_n))


def _world(world: World, asked: Mapping[str, Any], truth_given: bool) -> World:
    if strays := asked.keys() - {"data", "task"}:
        raise InputError("it is about a table; give one with the option data", min(strays))
    if asked.get("task", world.task) == world.task:
        return world
    world = replace(world, task=asked["task"], sigma=World.sigma, noise=World.noise, outliers=World.outliers)
    if world.classes and not truth_given and world.truth.text in (World.truth.text, "sin(x1)"):
        return replace(world, truth=USUAL_CHANCE)
    return world


def _table(old: Source, asked: Mapping[str, Any]) -> TableSource:
    from bvtui.tables.reading import read_clean_table

    kept: dict[str, Any] = {}
    if isinstance(old, TableSource) and "data" not in asked:
        kept = {name: old.given(name) for name in READING}
        if "target" in asked:  # the old target may be an input now, and the new one need not have classes
            kept |= {"columns": None, "task": None}
    wanted = kept | dict(asked)
    if isinstance(old, TableSource) and asked.keys().isdisjoint(READING):
        table = replace(old, resample=asked["resample"])
        return table if table == old else replace(table, n=table.usual_n)
    task, test = wanted.get("task"), wanted.get("test")
    clean = read_clean_table(wanted["data"], wanted.get("target"), wanted.get("columns"), task and task == "classify")
    table = TableSource(
        encoded=EncodedTable(clean, None if test is None else read_clean_table(test, like=clean)),
        data=wanted["data"],
        test=test,
        target=clean.target,
        columns=wanted.get("columns") and clean.inputs,
        resample=wanted.get("resample", old.resample if isinstance(old, TableSource) else TableSource.resample),
        task="classify" if clean.classes else "regress",
        seed=old.seed,
    )
    return replace(table, n=table.usual_n)


def _follow(experiment: Experiment, source: Source) -> Experiment:
    old, model = experiment.source, experiment.model.name
    experiment = replace(experiment, source=source)
    if bool(source.classes) != bool(old.classes):
        experiment = replace(experiment, loss=LOSSES["zero-one" if source.classes else "squared"])
    if type(source) is not type(old):
        experiment = replace(experiment, datasets=usual_count(experiment), chosen_sweep=None)
    if isinstance(source, TableSource) and source.dimension > 1 and experiment.model == MODELS["poly"]:
        model = "linear"
    if (
        isinstance(source, TableSource)
        and experiment.chosen_sweep
        and experiment.chosen_sweep.knob in ("n", "seen", "terms")
    ):
        experiment = replace(experiment, chosen_sweep=None)  # its values were for other rows and columns
    return experiment if experiment.estimator else experiment.at("model", model)


def usual_count(experiment: Experiment) -> int:
    """The datasets to draw, unless a number is given."""
    source, count = experiment.source, int(DATASETS.default)
    if isinstance(source, TableSource):
        count = RESAMPLES if source.rows <= MANY_ROWS else RESAMPLES_OF_MANY
    return min(count, experiment.model.most_datasets)
