"""What the remedies did, as a table, JSON, CSV or HTML."""

import math
from typing import Any

from bvtui.engine.studies.decomposition import preamble
from bvtui.engine.studies.remedy_comparison import Change, RemedyComparison
from bvtui.render.cells.tables import lay_out, plain_text
from bvtui.render.reports import approximate, key_text, paragraphs, reading_text, table_html, to_csv, to_json
from bvtui.render.theme import Look
from bvtui.views.common.heading import reading, setting
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import counted, scope_name
from bvtui.views.remedies.sentence import remedy_verdict
from bvtui.views.remedies.view import printed_remedies

# A spreadsheet guesses a CSV's encoding, so our own words in one are ASCII.
CSV_SPELLING = str.maketrans({"→": "->", "λ": "lambda", "σ": "sigma"})


def _change_fields(name: str, change: Change | None) -> dict[str, float | None]:
    if change is None or not math.isfinite(change.value):
        return {f"{name}_change": None, f"{name}_change_se": None}
    return {f"{name}_change": change.value, f"{name}_change_se": change.se}


def _records(comparison: RemedyComparison) -> list[dict[str, Any]]:
    records = []
    for outcome in comparison.outcomes:
        after = outcome.after
        by_median = bool(comparison.before.infinite and after and after.infinite)
        median_change = after.median - comparison.before.median if after else math.nan
        records.append(
            {
                "remedy": outcome.remedy.name,
                "said_to_fix": outcome.remedy.fixes,
                "applies": outcome.changes is not None,
                "detail": outcome.detail,
                **_change_fields(comparison.experiment.loss.bias_key, outcome.bias2),
                **_change_fields("variance", outcome.variance),
                **_change_fields("total", None if by_median else outcome.total),
                "median_change": median_change if math.isfinite(median_change) else None,
                "infinite_after": bool(after.infinite) if after else None,
                "held": outcome.held,
                "helps": outcome.helps,
                "unconverged": outcome.unconverged if after else None,
            }
        )
    return records


def _for_spreadsheet(record: dict[str, Any]) -> dict[str, Any]:
    """What is added or dropped may be one of the user's columns, which keeps its spelling."""
    ours = ["remedy"] if record["detail"].startswith(("add ", "drop ")) else ["remedy", "detail"]
    return record | {name: record[name].translate(CSV_SPELLING) for name in ours}


def _trial(scene: Scene) -> RemedyComparison:
    assert scene.comparison
    return scene.comparison


def trial_dict(scene: Scene) -> dict[str, Any]:
    comparison = _trial(scene)
    before = comparison.before.to_dict(limit=False) | {"infinite": bool(comparison.before.infinite)}
    del before["limit"]
    return {
        **preamble(comparison.experiment, comparison.datasets),
        "scope": comparison.scope,
        "diagnosis": scene.diagnosis(scene.experiment.selected),
        "before": before,
        "remedies": _records(comparison),
    }


def _heading(comparison: RemedyComparison, joint: str) -> str:
    title = f"Remedies, on the same draws · {scope_name(comparison.experiment, comparison.scope)}"
    return f"{setting(comparison.experiment)}{joint}{title} · {counted(comparison.datasets, 'dataset')}"


def trial_html(scene: Scene) -> str:
    notes = [remedy_verdict(scene), *reading(scene.experiment)]
    return table_html(printed_remedies(scene), _heading(_trial(scene), " · "), notes)


def format_trial(scene: Scene, format: str, ascii_only: bool = False) -> str:
    comparison = _trial(scene)
    if format == "csv":
        return to_csv(
            [_for_spreadsheet(record) | approximate(comparison.experiment) for record in _records(comparison)]
        )
    if format == "json":
        return to_json(trial_dict(scene))
    look, table = Look("ascii" if ascii_only else "braille"), printed_remedies(scene)
    body, notes = plain_text(lay_out(table, look)), f"{key_text(table, look)}\n{remedy_verdict(scene)}"
    return paragraphs(look, reading_text(comparison.experiment), _heading(comparison, "\n"), body, notes)
