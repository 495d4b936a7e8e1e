"""View 5: what each textbook remedy is said to fix, and what it did."""

import math
import statistics
from dataclasses import replace

from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.studies.remedies import REMEDIES
from bvtui.engine.studies.remedy_comparison import Change, RemedyComparison, RemedyOutcome
from bvtui.views.common.error_bars import bar, part_names
from bvtui.views.common.fits_chart import fits_chart
from bvtui.views.common.heading import provenance
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import Span, counted, number, rough, row_title, total, unconverged, unsettled, where
from bvtui.views.common.text_table import BLANK, Column, Entry, TextTable
from bvtui.views.common.view import View
from bvtui.views.common.words import bias_includes_noise, bias_name
from bvtui.views.remedies.sentence import remedy_verdict

KEY = (Entry("Δ", "after minus before"), Entry("rule", "did the term it is said to fix fall?"))
WIDE = 200  # columns, for a table that leaves nothing out
ROOM_FOR_MEDIANS = 46  # columns, in the table of bars
ROOM_FOR_SPREADS = 106  # columns, besides those that say what was tried


def _marks(scene: Scene) -> list[Entry]:
    """Those that are in use."""
    outcomes = scene.comparison.outcomes if scene.comparison else ()
    changes = [change for outcome in outcomes for change in (outcome.bias2, outcome.variance, outcome.total)]
    marks = []
    if any(map(unconverged, outcomes)):
        marks.append(Entry("!", "not converged after the change", "warning"))
    if any(_change(change, "text", with_spread=False)[0].endswith("~") for change in changes):
        marks.append(Entry("~", "unsettled"))
    return marks


def _key(scene: Scene) -> list[Entry]:
    key = [*_marks(scene), *provenance(scene.experiment), *KEY]
    if bias_includes_noise(scene.experiment):
        key.append(Entry(f"Δ {bias_name(scene.experiment)}", "is known, as the noise cancels", "bias"))
    return key


def _rule(outcome: RemedyOutcome) -> Span:
    if unconverged(outcome):
        return "! unclear", "warning"
    if outcome.after and not outcome.after.is_split:
        return "not split", "dim"
    if outcome.because:
        return f"✗ {outcome.because}", "warning"
    return {True: ("✓ held", "good"), False: ("✗ failed", "bad"), None: ("unclear", "dim")}[outcome.held]


def _change(change: Change | None, role: str, with_spread: bool) -> Span:
    if change is None:
        return " –", "faint"
    if not change.value:
        return " ≈ 0", role
    text = rough(change.value, signed=True)
    if change.se is None:
        return (f"{text}~" if math.isfinite(change.value) else text), role
    return (f"{text:7} ± {rough(2 * change.se)}" if with_spread else text), role


def _total_change(comparison: RemedyComparison, outcome: RemedyOutcome) -> Span:
    role = {True: "good", False: "bad", None: "text"}[outcome.helps]
    if outcome.total and outcome.after and outcome.after.infinite and comparison.before.infinite:
        return f"{rough(outcome.total.value, signed=True):7} median", role
    return _change(outcome.total, role, with_spread=True)


def remedies_table(scene: Scene, columns: int) -> TextTable:
    title = f"Remedies · {row_title(scene)} · {where(scene)}"
    comparison = scene.comparison
    if comparison is None:
        return TextTable(title, [Column("remedy", [BLANK] * len(REMEDIES))], _key(scene))
    outcomes = comparison.outcomes
    tried_width = min(max((len(o.detail) for o in outcomes if o.changes), default=0) + 1, 24)
    roomy = columns >= ROOM_FOR_SPREADS + tried_width
    width = 16 if roomy else 8
    table = [
        Column("remedy", [(o.name, "text" if o.changes else "dim") for o in outcomes], 21),
        Column("tried", [(o.detail if o.changes else "", "dim") for o in outcomes], tried_width, spare=2),
        Column("said to fix" if roomy else "for", [(o.remedy.fixes, o.remedy.fixes) for o in outcomes], 8, spare=1),
        Column(f" Δ {bias_name(scene.experiment)}", [_change(o.bias2, "bias", roomy) for o in outcomes], width, "bias"),
        Column(" Δ var.", [_change(o.variance, "variance", roomy) for o in outcomes], width, "variance"),
        Column(" Δ total ± 2 s.e.", [_total_change(comparison, o) for o in outcomes], 16, "total"),
        Column("rule", [_rule(o) for o in outcomes], 10),
    ]
    remarks = {i: [(f"does not apply: {o.detail}", "dim")] for i, o in enumerate(outcomes) if not o.changes}
    title += f" · each on the same {counted(comparison.datasets, 'dataset')}"
    return TextTable(title, table, _key(scene), remarks, picks="remedy")


def printed_remedies(scene: Scene) -> TextTable:
    return replace(remedies_table(scene, WIDE), key=[*_marks(scene), *KEY])


def _error(split: ErrorSplit, roomy: bool) -> Span:
    if split.infinite:
        return f"∞, median {number(split.median)}" if roomy else "∞", "warning"
    text = total(split.formula, split)
    return (f"{text}~" if unsettled(split) else text), "text"


def _name(outcome: RemedyOutcome) -> Span:
    return (f"! {outcome.detail}", "warning") if unconverged(outcome) else (outcome.detail, "text")


def bars_table(scene: Scene, columns: int) -> TextTable:
    """The error as a stacked bar, now and after each remedy that applies."""
    title = "Error before and after"
    if scene.count and unconverged(scene.row):
        title += " · not converged"
    if scene.experiment.approximate:
        title += " · approximate split"
    if scene.comparison is None:
        return TextTable(title, [])
    applied = [outcome for outcome in scene.comparison.outcomes if outcome.after]
    names = [("now", "title"), *map(_name, applied)]
    splits = [scene.comparison.before, *(outcome.after for outcome in applied if outcome.after)]
    finite = [split.formula for split in splits if not split.infinite] or [1]
    top = min(max(finite), 1.3 * max(finite[0], statistics.median_high(finite))) or 1
    bars = [bar(split, top) for split in splits]
    table = [
        Column("", names, min(max(len(name) for name, _ in names), 20, columns // 3)),
        Column("", [_error(split, columns >= ROOM_FOR_MEDIANS) for split in splits], 10, bars=bars),
    ]
    legend = part_names(scene.experiment)
    key = [Entry("▇", name, role) for role, name in legend.items() if any(one[role] for one in bars)]
    if any(map(unconverged, applied)):
        key.insert(0, Entry("!", "not converged", "warning"))
    return TextTable(title, table, key, picks="remedy", first_pick=1)


REMEDIES_VIEW = View(
    name="remedies",
    title="Remedies",
    panels={"remedies": remedies_table, "fits": fits_chart, "bars": bars_table},
    bottom="remedies",
    sentence=remedy_verdict,
    tries_remedies=True,
    keywords="more data, a bigger model, regularisation",
)
