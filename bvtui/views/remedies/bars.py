"""The error as a stacked bar, before and after each remedy."""

import statistics

from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.studies.remedy_comparison import RemedyOutcome
from bvtui.views.common.error_bars import bar, part_names
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import Span, number, total, unconverged
from bvtui.views.common.text_table import Column, Entry, TextTable

ROOM_FOR_MEDIANS = 46  # columns


def _error(split: ErrorSplit, roomy: bool) -> Span:
    if split.infinite:
        return f"∞, median {number(split.median)}" if roomy else "∞", "warning"
    text = total(split.formula, split)
    return (f"{text}~" if split.unsettled else text), "text"


def _name(outcome: RemedyOutcome) -> Span:
    return (f"! {outcome.detail}", "warning") if unconverged(outcome) else (outcome.detail, "text")


def bars_table(scene: Scene, columns: int) -> TextTable:
    """The error as a stacked bar, now and after each remedy that applies."""
    title = "Error before and after"
    if scene.count and unconverged(scene.selected):
        title += " · not converged"
    if scene.experiment.source.approximation(scene.experiment.loss):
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
