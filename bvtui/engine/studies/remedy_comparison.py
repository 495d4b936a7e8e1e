"""Each remedy, tried on the same draws as the model that it is meant to cure."""

from dataclasses import dataclass, replace

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.results.estimates import PairedChange
from bvtui.engine.run.loop import Stepper
from bvtui.engine.stats.comparison import FEWEST, MARGIN, clearly_below, dominated, median_interval
from bvtui.engine.studies.decomposition import Simulation
from bvtui.engine.studies.remedies import REMEDIES, Changes, Inapplicable, Remedy, detail, title, usual_feature
from bvtui.errors import InputError
from bvtui.expressions.function import Function
from bvtui.options.sweep import Sweep

GROUPS = 20  # the datasets are run in this many groups, which the jackknife leaves out in turn
WORTHWHILE = 0.05  # a remedy works as claimed if the term that it should fix falls by this share of itself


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
    held: bool | None = None  # whether the term that it should fix fell enough; None where the run cannot tell
    because: str = ""  # if it did not hold: the term "barely" fell, showed "no gain", or "bias ≈ 0" already
    helps: bool | None = None  # True if the total clearly fell, False if it clearly rose, and otherwise None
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
    """The selected candidate as an experiment of its own, tested on the same labels."""
    nodes = max(needs.nodes for needs in experiment.plan.quadrature_needs)
    sweep = Sweep("seed", (experiment.source.seed,))
    return replace(experiment, chosen_sweep=sweep, least_nodes=nodes, mapped=False)


class _Run:
    """One model, with its running sums noted at the end of each group of datasets."""

    def __init__(self, experiment: Experiment, scope: str) -> None:
        self.simulation, self.scope = Simulation(experiment), scope
        self.noted: list[Array] = []

    def note(self) -> None:
        self.result = self.simulation.result()
        self.split, self.sound = self.result.rows[0].scope(self.scope), self.result.rows[0].sound
        self.noted.append(self.result.estimates.running_sums(self.scope))


class RemedyRun(Stepper[RemedyComparison | None]):
    """Runs the model and every remedy in step. `count` and `result` move on only as each of `GROUPS` groups ends."""

    def __init__(self, experiment: Experiment, scope: str = "range", feature: Function | None = None) -> None:
        base = alone(experiment)
        self._experiment, self._before = experiment, _Run(base, scope)
        self._tried: list[tuple[RemedyOutcome, _Run | None]] = []
        for remedy in REMEDIES:
            try:
                changes = remedy.propose(base, feature or usual_feature(base))
                changed = change(base, changes)
                outcome = RemedyOutcome(remedy, title(remedy, base, changes), changes, detail(base, changed, changes))
                self._tried.append((outcome, _Run(changed, scope)))
            except (Inapplicable, InputError) as reason:
                self._tried.append((RemedyOutcome(remedy, remedy.name, detail=str(reason)), None))
        self._runs = [self._before, *(run for _, run in self._tried if run)]
        self._ends = [-(-experiment.datasets * (group + 1) // GROUPS) for group in range(GROUPS)]
        self._latest: RemedyComparison | None = None

    @property
    def count(self) -> int:
        return self._latest.datasets if self._latest else 0

    def result(self) -> RemedyComparison | None:
        return self._latest

    def halt(self) -> None:
        for run in self._runs:
            run.simulation.halt()

    def step(self, count: int) -> bool:
        if self.count >= min(count, self._ends[-1]):
            return False
        end, before = next(end for end in self._ends if end > self.count), self._before
        if any(run.simulation.step(end) for run in self._runs):
            return True
        for run in self._runs:
            run.note()
        outcomes = [_judge(outcome, before, run) if run else outcome for outcome, run in self._tried]
        outcomes.sort(key=lambda outcome: (outcome.changes is None, not outcome.helps, -outcome.gain))
        self._latest = RemedyComparison(self._experiment, before.scope, end, before.split, tuple(outcomes))
        return True


def _judge(outcome: RemedyOutcome, before: _Run, after: _Run) -> RemedyOutcome:
    old, new = before.split, after.split
    outcome = replace(outcome, unconverged=after.result.rows[0].unconverged)
    if old.infinite or new.infinite:
        medians = [median_interval(run.result.estimates.measured(run.scope)[0]) for run in (before, after)]
        return _judge_infinite(outcome, old, new, medians)
    paired = before.result.estimates.change_to(
        after.result.estimates, before.scope, old, new, (before.noted, after.noted)
    )
    new, errors = paired.after, paired.standard_errors
    sure = old.settled and new.settled
    floor = max(old.rounding_floor, new.rounding_floor, 1e-9 * old.formula)
    moves = (new.bias_part - old.bias_part, new.variance - old.variance, new.formula - old.formula)
    bias2, variance, total = (
        Change(move if abs(move) > floor else 0.0, float(error) if sure else None)
        for move, error in zip(moves, errors, strict=True)
    )
    helps = None
    if before.sound and after.sound:
        if sure and abs(total.value) > paired.margin * errors[2]:
            helps = total.value < 0
        elif paired.other_evidence or not sure:
            helps = _helps(outcome.remedy, before, after, paired)
    outcome = replace(outcome, after=new, variance=variance, total=total, helps=helps, gain=-total.value)
    if not (old.is_split and new.is_split):
        return replace(outcome, variance=None)
    if old.bias2_negligible and new.bias2_negligible:
        outcome = replace(outcome, bias2=replace(bias2, value=0.0))  # any change is only sampling error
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


def _helps(remedy: Remedy, before: _Run, after: _Run, paired: PairedChange) -> bool | None:
    """Whether the error clearly fell or clearly rose, judged case by case.

    An unsettled run may not have met its wildest datasets yet, so its low mean proves little. It is believed only on
    the side that should have less variance: after a remedy for variance, or before a remedy for bias.
    """
    old, new = paired.errors_before, paired.errors_after
    if _below(after, before, new, old, tamer=remedy.fixes == "variance"):
        return True
    return False if _below(before, after, old, new, tamer=remedy.fixes == "bias") else None


def _below(low: _Run, high: _Run, lows: Array, highs: Array, tamer: bool) -> bool:
    ours, theirs = low.split, high.split
    if not ours.settled:
        calmer = ours.formula < theirs.formula and ours.variance <= theirs.variance
        return tamer and calmer and len(lows) >= FEWEST and dominated(lows, highs)
    floor = max(ours.rounding_floor, theirs.rounding_floor) + MARGIN * (ours.integration_se + theirs.integration_se)
    return clearly_below(
        lows, highs, floor, theirs.formula - ours.formula, min(low.result.estimates.cases, high.result.estimates.cases)
    )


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
