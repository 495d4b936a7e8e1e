"""The table of remedies: what each changed, and whether its rule held."""

import math
from dataclasses import replace

from bvtui.engine.studies.remedies import REMEDIES
from bvtui.engine.studies.remedy_comparison import Change, RemedyComparison, RemedyOutcome
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import Span, candidate_title, counted, rough, unconverged
from bvtui.views.common.text_table import BLANK, Column, Entry, TextTable
from bvtui.views.common.words import bias_includes_noise
from bvtui.views.wording import where, wording

KEY = (Entry("Δ", "after minus before"), Entry("rule", "did the term it is said to fix fall?"))
WIDE = 200  # columns, for a table that leaves nothing out
ROOM_FOR_SPREADS = 106  # columns needed, besides the "tried" column, to show ± 2 s.e. on every term


def _marks(scene: Scene) -> list[Entry]:
    """Key entries for the marks, "!" and "~", that appear in the table."""
    outcomes = scene.comparison.outcomes if scene.comparison else ()
    changes = [change for outcome in outcomes for change in (outcome.bias2, outcome.variance, outcome.total)]
    marks = []
    if any(map(unconverged, outcomes)):
        marks.append(Entry("!", "not converged after the change", "warning"))
    if any(change and change.se is None and 0 < abs(change.value) < math.inf for change in changes):
        marks.append(Entry("~", "unsettled"))
    return marks


def _key(scene: Scene) -> list[Entry]:
    key = [*_marks(scene), *wording(scene.experiment).provenance(), *KEY]
    if bias_includes_noise(scene.experiment):
        key.append(Entry(f"Δ {scene.experiment.loss.bias.label}", "is known, as the noise cancels", "bias"))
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
    title = f"Remedies · {candidate_title(scene)} · {where(scene)}"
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
        Column(
            f" Δ {scene.experiment.loss.bias.label}", [_change(o.bias2, "bias", roomy) for o in outcomes], width, "bias"
        ),
        Column(" Δ var.", [_change(o.variance, "variance", roomy) for o in outcomes], width, "variance"),
        Column(" Δ total ± 2 s.e.", [_total_change(comparison, o) for o in outcomes], 16, "total"),
        Column("rule", [_rule(o) for o in outcomes], 10),
    ]
    remarks = {i: [(f"does not apply: {o.detail}", "dim")] for i, o in enumerate(outcomes) if not o.changes}
    title += f" · each on the same {counted(comparison.datasets, 'dataset')}"
    return TextTable(title, table, _key(scene), remarks, picks="remedy")


def printed_remedies(scene: Scene) -> TextTable:
    return replace(remedies_table(scene, WIDE), key=[*_marks(scene), *KEY])
