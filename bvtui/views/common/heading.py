"""An experiment in words: on one line, to head a printed table or stand under a figure, and what was read for it."""

from typing import Any

from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Candidate, Experiment
from bvtui.engine.table.source import TableSource
from bvtui.engine.world.source import World
from bvtui.errors import printable
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import clipped, counted, row_name, short
from bvtui.views.common.text_table import Entry
from bvtui.views.common.words import approximation

MOST_NAMED = 12


def setting(experiment: Experiment, swept: str = "", folded: bool = False) -> str:
    """`swept` names an option to leave out, because each row has its own. Folds use every row of a table."""
    source, described = experiment.source, describe(experiment)
    by_option = _table(source, experiment) if isinstance(source, TableSource) else _world(source, experiment)
    if folded and isinstance(source, TableSource):
        by_option = {name: by_option[name] for name in ("data", "seen")}
    parts = [text for name, text in by_option.items() if name != swept and name in described]
    if swept == "model":
        parts += [_with_knobs(row.model.name, _own_knobs(row), experiment) for row in experiment.candidates]
    else:
        knobs = {name: value for name, value in described.items() if name in experiment.knobs and name != swept}
        parts.append(_with_knobs(described["model"], knobs, experiment))
    if experiment.model.penalises and (described.get("lambda") or experiment.sweep.knob == "lambda"):
        parts.append(f"λ penalises {experiment.model.penalises}")
    if source.classes:
        parts.append(f"{experiment.loss.name} loss")
    parts.append(f"seed {source.seed}")
    return printable(" · ".join(filter(None, parts)))


def pin_name(scene: Scene, pinned: Scene) -> str:
    """What sets it apart: the first option that differs, and its row unless each row is compared with its own."""
    ours, theirs = describe(scene.experiment), describe(pinned.experiment)
    ignored = ("sweep", "datasets", pinned.experiment.sweep.knob)
    apart = [name for name in theirs if name not in ignored and theirs[name] != ours.get(name, theirs[name])]
    names = [clipped(f"{pinned.experiment.option(name).label} {short(theirs[name])}", 24) for name in apart[:1]]
    if not scene.pinned_row_by_row:
        names.append(row_name(pinned))
    return ", ".join(names) or "rows"


def _own_knobs(row: Candidate) -> dict[str, Any]:
    return {name: option.kind.dump(row.model.value(name, row.source)) for name, option in row.model.options.items()}


def _with_knobs(model: str, knobs: dict[str, Any], experiment: Experiment) -> str:
    given = [f"{experiment.option(name).label} {short(value)}" for name, value in knobs.items() if value != ""]
    return ", ".join([model, *given])


def _stretch(ends: tuple[float, float]) -> str:
    return f"{short(ends[0])} … {short(ends[1])}"


def _world(world: World, experiment: Experiment) -> dict[str, str]:
    return {
        "truth": f"{'P(class 1)' if world.classes else 'f(x)'} = {world.truth} on {_stretch(world.range)}",
        "inputs": counted(world.dimension, "input"),
        "seen": f"the model sees {world.width}",
        "design": f"{world.design} x",
        "test_range": f"tested on {_stretch(world.test_range or world.range)}",
        "n": f"n = {world.n}",
        "sigma": f"σ = {short(experiment.option('sigma').kind.dump(world.sigma))}",
        "noise": f"{world.noise} noise",
        "outliers": f"{short(100.0 * world.outliers)}% outliers",
    }


def _table(table: TableSource, experiment: Experiment) -> dict[str, str]:
    clean, test = table.encoded.clean, table.encoded.test
    why = approximation(experiment)
    return {
        "data": f"{clean.target} in {clean.name}, {counted(table.rows, 'row')}",
        "test": f"tested on {test.name if test else ''}",
        "seen": f"the model sees {counted(table.width, 'input')}",
        "n": f"n = {table.n}",
        "sigma": f"σ = {short(table.sigma)}, as given",
        "resample": f"approximate split ({why})" if why else "disjoint pairs of training sets",
    }


def _listing(names: tuple[str, ...]) -> str:
    names = tuple(f'"{name}"' if "," in name else name for name in names)
    if len(names) > MOST_NAMED + 1:
        return f"{', '.join(names[:MOST_NAMED])} and {len(names) - MOST_NAMED} more"
    return ", ".join(names)


def reading(experiment: Experiment) -> list[str]:
    """What was read from a table, and whose it is, as sentences."""
    table = experiment.source
    if not isinstance(table, TableSource):
        return []
    clean = table.encoded.clean
    read = f"Read {counted(table.rows + clean.dropped, 'row')} of {clean.name}"
    if clean.dropped:
        read += f", and dropped {clean.dropped:,} for a missing value, which leaves {counted(table.rows, 'row')}"
    classes = f" ({_listing(clean.classes)})" if clean.classes else ""
    lines = [f"{read}. Predicting {clean.target}{classes} from {_listing(clean.inputs)}.", *table.notes]
    if experiment.sweep.knob == "terms" and not experiment.model.listed and any(clean.levels):
        ends = _listing(tuple(map(str, table.whole_inputs)))
        lines.append(f"With a term for each category, those inputs join the model in turn at terms = {ends}.")
    if clean.credit:
        lines.append(f"Data: {clean.credit}.")
    return [printable(line) for line in lines]


def provenance(experiment: Experiment) -> list[Entry]:
    """The same in brief, for a table's key, with what most affects the numbers first."""
    table = experiment.source
    if not isinstance(table, TableSource):
        return []
    clean = table.encoded.clean
    entries = []
    if table.encoded.warning:
        entries.append(Entry("too hopeful", f"if {counted(table.encoded.repeated, 'row')} are copies", "warning"))
    if why := approximation(experiment):
        entries.append(Entry("approximate", f"({why})", "warning"))
    read = ["rows used"]
    if clean.dropped:
        read.append(f"{clean.dropped:,} dropped")
    if clean.left_out:
        read.append(f"{counted(len(clean.left_out), 'column')} left out")
    return [*entries, Entry(f"{table.rows:,}", ", ".join(read))]


def credit(experiment: Experiment) -> list[Entry]:
    """For the end of a key, where there is room."""
    table = experiment.source
    whose = table.encoded.clean.credit if isinstance(table, TableSource) else ""
    return [Entry("data:", whose, "dim")] if whose else []
