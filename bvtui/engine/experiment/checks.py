"""Refuse an experiment that cannot be run, with the cause."""

from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.models import MODELS
from bvtui.engine.table.source import TableSource
from bvtui.engine.world.source import World
from bvtui.errors import InputError
from bvtui.options.option import Option

MAX_SIZE = 25_000_000  # n × terms, summed over the rows
MAX_TABLE_SIZE = 200_000_000  # n × terms, for one row


def check_applies(experiment: Experiment, option: Option) -> None:
    of_a_source = option.name in World().options or option.group == "World"
    if of_a_source and experiment.refuses(option.name):
        if isinstance(experiment.source, TableSource):
            raise InputError("it describes a known world, and has no meaning for a table", option.name)
        raise InputError("it has no meaning for classes, whose noise comes from their probability", option.name)


def check(experiment: Experiment, given: set[str]) -> None:
    experiment.source.check()
    experiment.model.check(experiment.source)
    for name in sorted(given - {"model", "loss", *experiment.knobs}):
        if experiment.option(name).group == "Model":
            owners = " or ".join(model.name for model in MODELS.values() if name in model.knobs)
            raise InputError(f"{experiment.model.name} has no such knob; it belongs to the model {owners}", name)
    for row in experiment.candidates:
        row.source.check()
        row.model.check(row.source)
    _check_loss(experiment)
    inputs = max(row.source.dimension for row in experiment.candidates)
    if (seen := max(row.source.seen or 0 for row in experiment.candidates)) > inputs:
        raise InputError(f"'{seen}' is more than the number of inputs, {inputs}", "seen")
    sizes = [row.source.n * row.model.size(row.source) for row in experiment.candidates]
    if isinstance(experiment.source, World):
        _check_world(experiment, experiment.source, inputs, sizes)
    elif max(sizes) > MAX_TABLE_SIZE:
        raise InputError(f"n × terms is {max(sizes):,}; the limit is {MAX_TABLE_SIZE:,}", "n")


def _check_loss(experiment: Experiment) -> None:
    loss, estimator = experiment.loss, experiment.estimator
    if loss.name == "squared" and experiment.source.classes:
        raise InputError("squared error is for a quantity; for classes it is called brier", "loss")
    if loss.name != "squared" and not experiment.source.classes:
        raise InputError(f"{loss.name} is for classes; set the option task to classify", "loss")
    if loss.needs_probabilities and estimator and not estimator.gives_probabilities:
        raise InputError(f"{loss.name} needs probabilities, and {estimator.name} has no predict_proba", "loss")


def _check_world(experiment: Experiment, world: World, inputs: int, sizes: list[int]) -> None:
    if isinstance(world.x0, tuple) and len(world.x0) != inputs:
        raise InputError(f"it has {len(world.x0)} values, and the inputs number {inputs}; decimals take a point", "x0")
    if world.slice > inputs:
        raise InputError(f"'{world.slice}' is more than the number of inputs, {inputs}", "slice")
    if sum(sizes) > MAX_SIZE:
        summed = f"n × terms, summed over the sweep's {len(sizes)} rows"
        raise InputError(f"{summed}, is {sum(sizes):,}; the limit is {MAX_SIZE:,}", "n")
    try:
        _ = experiment.oracle  # refuses a truth or a feature that is not finite
    except InputError as error:
        if world.design != "normal" or " at x = " not in error.reason:
            raise
        raise InputError(f"{error.reason}; normal x is not cut off at the range", error.option) from None
