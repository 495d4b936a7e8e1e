"""Each remedy, tried on the same draws as the model that it is meant to cure."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import SCOPES
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.run.loop import Simulation
from bvtui.engine.stats.comparison import FEWEST, MARGIN, clearly_below, dominated, median_interval
from bvtui.engine.studies.decomposition import Result
from bvtui.engine.studies.remedies import REMEDIES, Changes, Inapplicable, Remedy, detail, title, usual_feature
from bvtui.engine.table import paired_changes
from bvtui.engine.table.accumulator import TableAccumulator
from bvtui.engine.world.scores import ERROR
from bvtui.errors import InputError
from bvtui.expressions.function import Function
from bvtui.options.sweep import Sweep

GROUPS = 20  # of datasets, for the jackknife
WORTHWHILE = 0.05  # a rule holds if its term falls by this share of itself


@dataclass(frozen=True)
class Change:
    """After minus before. `se` is None where wild datasets make a standard error meaningless."""

    value: float
    se: float | None


@dataclass(frozen=True)
class RemedyOutcome:
    remedy: Remedy
    name: str
    changes: Changes | None = None  # None where it does not apply
    detail: str = ""  # what is changed, or why nothing can be
    after: ErrorSplit | None = None
    bias2: Change | None = None
    variance: Change | None = None
    total: Change | None = None
    held: bool | None = None  # None where the run cannot tell
    because: str = ""  # if it did not hold: the term "barely" fell, showed "no gain", or "bias ≈ 0" already
    helps: bool | None = None  # whether the total clearly fell or clearly rose
    gain: float = -np.inf
    unconverged: float = 0.0  # the share of its fits that were stopped early


@dataclass(frozen=True)
class RemedyComparison:
    experiment: Experiment
    scope: str
    datasets: int
    before: ErrorSplit
    outcomes: tuple[RemedyOutcome, ...]  # best first


def alone(experiment: Experiment) -> Experiment:
    """The selected row as an experiment of its own, tested on the same labels."""
    nodes = max(quadrature_needs.nodes for quadrature_needs in experiment.grains)
    sweep = Sweep("seed", (experiment.source.seed,))
    return replace(experiment, chosen_sweep=sweep, least_nodes=nodes, mapped=False)


class _Run:
    """One model, with its sums noted at the end of each group of datasets."""

    def __init__(self, experiment: Experiment, scope: str) -> None:
        self.simulation, self.scope = Simulation(experiment), scope
        self.notes: list[Array] = []

    def advance(self, count: int) -> Iterator[None]:
        yield from self.simulation.batches(count)
        self.result: Result = self.simulation.result()
        accumulator = self.result.accumulator
        if not isinstance(accumulator, TableAccumulator):
            error = accumulator.terms.mean[ERROR, 0, SCOPES.index(self.scope)]
            self.notes.append(count * np.r_[1, error, accumulator.average.ravel()])

    @property
    def split(self) -> ErrorSplit:
        return self.result.rows[0].scope(self.scope)

    @property
    def sound(self) -> bool:
        return self.result.rows[0].sound

    def leave_one_out(self) -> Array:
        """(groups, 3): bias², variance and their sum without each group in turn."""
        rest = self.notes[-1] - np.diff(self.notes, axis=0, prepend=0)
        means = rest / np.maximum(rest[:, :1], 1)
        accumulator = self.result.accumulator
        assert not isinstance(accumulator, TableAccumulator)
        averages = means[:, 2:].reshape(-1, *accumulator.average.shape[1:])
        bias2 = accumulator.bias(averages) @ accumulator.oracle.scopes[SCOPES.index(self.scope)]
        return np.array([bias2, means[:, 1] - bias2, means[:, 1]]).T


def try_remedies(
    experiment: Experiment, scope: str = "range", feature: Function | None = None
) -> Generator[RemedyComparison | None, None, None]:
    """Yield None after each batch, and the trial so far after each twentieth of the datasets."""
    base, count = alone(experiment), experiment.datasets
    before = _Run(base, scope)
    runs: list[tuple[RemedyOutcome, _Run | None]] = []
    for remedy in REMEDIES:
        try:
            changes = remedy.propose(base, feature or usual_feature(base))
            changed = change(base, changes)
            outcome = RemedyOutcome(remedy, title(remedy, base, changes), changes, detail(base, changed, changes))
            runs.append((outcome, _Run(changed, scope)))
        except (Inapplicable, InputError) as reason:
            runs.append((RemedyOutcome(remedy, remedy.name, detail=str(reason)), None))
    for end in sorted({-(-count * (group + 1) // GROUPS) for group in range(GROUPS)}):
        for run in (before, *(run for _, run in runs if run)):
            yield from run.advance(end)
        outcomes = [_judge(outcome, before, run) if run else outcome for outcome, run in runs]
        outcomes.sort(key=lambda outcome: (outcome.changes is None, not outcome.helps, -outcome.gain))
        yield RemedyComparison(experiment, scope, end, before.split, tuple(outcomes))


def _paired_errors(before: _Run, after: _Run) -> Array:
    """Of the changes in bias, variance and their sum: by a jackknife over datasets, or across a table's rows."""
    unpaired = before.split.integration_se, after.split.integration_se
    first, second = before.result.accumulator, after.result.accumulator
    if isinstance(first, TableAccumulator) and isinstance(second, TableAccumulator):
        return paired_changes.errors(first, second, before.split, after.split)
    differences = after.leave_one_out() - before.leave_one_out()
    return np.asarray(np.hypot(differences.std(axis=0) * np.sqrt(len(differences) - 1), np.hypot(*unpaired)))


def _paired_cases(low: _Run, high: _Run) -> tuple[Array, Array]:
    first, second = low.result.accumulator, high.result.accumulator
    if isinstance(first, TableAccumulator) and isinstance(second, TableAccumulator):
        both = paired_changes.tested_by_both(first, second)
        return first.losses.mean[0, 0, both], second.losses.mean[0, 0, both]
    return low.result.errors(low.scope)[0], high.result.errors(high.scope)[0]


def _judge(outcome: RemedyOutcome, before: _Run, after: _Run) -> RemedyOutcome:
    old, new = before.split, after.split
    outcome = replace(outcome, unconverged=after.result.rows[0].unconverged)
    if old.infinite or new.infinite:
        medians = [median_interval(run.result.measured(run.scope)[0]) for run in (before, after)]
        return _judge_infinite(outcome, old, new, medians)
    first, second = before.result.accumulator, after.result.accumulator
    if isinstance(first, TableAccumulator) and isinstance(second, TableAccumulator):
        new = paired_changes.on_the_same_rows(first, second, old, new)
    errors = _paired_errors(before, after)
    sure = old.settled and new.settled
    floor = max(old.rounding_floor, new.rounding_floor, 1e-9 * old.formula)
    moves = (new.bias_part - old.bias_part, new.variance - old.variance, new.formula - old.formula)
    bias2, variance, total = (
        Change(move if abs(move) > floor else 0.0, float(error) if sure else None)
        for move, error in zip(moves, errors, strict=True)
    )
    helps = _helps(outcome.remedy, before, after)
    if old.from_table and sure and before.sound and after.sound:
        helps = total.value < 0 if abs(total.value) > 2 * errors[2] else None
    elif sure and before.sound and after.sound and abs(total.value) > MARGIN * errors[2]:
        helps = total.value < 0
    outcome = replace(outcome, after=new, variance=variance, total=total, helps=helps, gain=-total.value)
    if not (old.is_split and new.is_split):
        return replace(outcome, variance=None)
    if old.bias2_negligible and new.bias2_negligible:
        outcome = replace(outcome, bias2=replace(bias2, value=0.0))  # the difference of two sampling floors
    elif all(s.bias2_resolved or s.bias2_negligible or s.bias2_floor < abs(bias2.value) / 10 for s in (old, new)):
        outcome = replace(outcome, bias2=bias2)
    if after.result.datasets < FEWEST or not (before.sound and after.sound):
        return outcome
    if outcome.remedy.fixes == "bias":
        if old.bias2_negligible:
            return replace(outcome, held=False, because="bias ≈ 0")
        return _rule(outcome, bias2.value, errors[0], old.bias_part) if outcome.bias2 else outcome
    if sure:
        return _rule(outcome, variance.value, errors[1], abs(old.variance))
    if helps and variance.value < total.value / 2:
        return replace(outcome, held=True)  # wild datasets hide the size of the change, but not its sign
    return outcome


def _helps(remedy: Remedy, before: _Run, after: _Run) -> bool | None:
    """An unsettled error counts as the lower only if its wild datasets are the tamer: on the side of less variance."""
    if not (before.sound and after.sound):
        return None
    if _below(after, before, tamer=remedy.fixes == "variance"):
        return True
    return False if _below(before, after, tamer=remedy.fixes == "bias") else None


def _below(low: _Run, high: _Run, tamer: bool) -> bool:
    ours, theirs = low.split, high.split
    lows, highs = _paired_cases(low, high)
    if not ours.settled:
        calmer = ours.formula < theirs.formula and ours.variance <= theirs.variance
        return tamer and calmer and len(lows) >= FEWEST and dominated(lows, highs)
    floor = max(ours.rounding_floor, theirs.rounding_floor) + MARGIN * (ours.integration_se + theirs.integration_se)
    return clearly_below(lows, highs, floor, theirs.formula - ours.formula, min(low.result.cases, high.result.cases))


def _rule(outcome: RemedyOutcome, move: float, error: float, size: float) -> RemedyOutcome:
    """Whether the term that the remedy is said to fix, which was `size`, fell by enough to matter."""
    fell = bool(move + 2 * error < 0)
    if fell and move < -WORTHWHILE * size:
        return replace(outcome, held=True)
    if fell or move - 2 * error >= -WORTHWHILE * size:
        rose = move - 2 * error > 0
        return replace(outcome, held=False, because="barely" if fell else "" if rose else "no gain")
    return outcome


def _judge_infinite(outcome: RemedyOutcome, old: ErrorSplit, new: ErrorSplit, medians: list[Array]) -> RemedyOutcome:
    """With an infinite variance on one side the change is infinite; on both, the medians are compared."""
    gain = old.median - new.median if np.isfinite(old.median + new.median) else 0.0
    if old.infinite and new.infinite:
        helps = True if medians[1][1] < medians[0][0] else False if medians[1][0] > medians[0][1] else None
        return replace(outcome, after=new, total=Change(-gain, None), helps=helps, gain=gain)
    cured = bool(old.infinite)
    if cured and not new.settled and medians[1][1] >= medians[0][0]:
        return replace(outcome, after=new)  # the variance may only be infinite for a reason that is not known
    moved = Change(-np.inf if cured else np.inf, None)
    held = cured if outcome.remedy.fixes == "variance" else None
    gain = (1e300 if cured else -1e300) / (1 + new.formula)  # ahead of, or behind, every finite gain
    return replace(outcome, after=new, variance=moved, total=moved, held=held, helps=cured, gain=gain)
