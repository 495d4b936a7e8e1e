"""The remedies' sentence: what is wrong, and what helps."""

import math

from bvtui.engine.studies.remedy_comparison import WORTHWHILE, RemedyComparison, RemedyOutcome
from bvtui.views.common.error_shares import error_shares
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import candidate_name, number, percent, two_digits
from bvtui.views.common.verdicts import TWO_LINES, doubt
from bvtui.views.common.words import endless_name
from bvtui.views.wording import wording

PROMISING = 0.1  # an unsure remedy is mentioned only if it lowers the median error by over this share


def remedy_verdict(scene: Scene) -> str:
    if not (scene.comparison and scene.count):
        return scene.refusal or "Trying each remedy…"
    advice = _advice(scene.comparison)
    text = f"{_diagnosis(scene, brief=False)} {advice}"
    return text if len(text) <= TWO_LINES else f"{_diagnosis(scene, brief=True)} {advice}"


def _diagnosis(scene: Scene, brief: bool) -> str:
    split, candidate = scene.split, scene.experiment.selected
    diagnosis, better = scene.diagnosis(candidate), scene.ranking.better(candidate)
    if scene.selected.ill_conditioned:
        return "This fit is too ill-conditioned for double precision."
    if not scene.selected.sound:
        return doubt(scene).strip()
    if split.no_error_seen:
        return "No error has been seen."
    if math.isinf(split.median):
        reading = f"Its {endless_name(scene.experiment)} is infinite (∞)."
    elif split.infinite:
        reading = (
            f"Its {endless_name(scene.experiment)} is infinite (∞), and its median error is {number(split.median)}."
        )
    else:
        reading = error_shares(scene, brief)
    if better is not None and diagnosis in ("underfit", "overfit"):
        proof = (
            ""
            if brief and wording(scene.experiment).weighs_more_data
            else f": it loses to {candidate_name(scene, better)}"
        )
        return f"{diagnosis.capitalize()}{proof}. {reading}"
    return f"Near the noise floor. {reading}" if diagnosis == "floor" else reading


def _advice(comparison: RemedyComparison) -> str:
    """Which remedy helps most, and for a user's table, what more rows would gain."""
    first, before = comparison.outcomes[0], comparison.before
    if (hope := _promising(comparison)) and hope.after:
        medians = f"{two_digits(before.median)} to {two_digits(hope.after.median)}"
        return f"Best so far, but unsure: {hope.detail} takes the median from {medians}."
    if not first.helps and before.unsettled and not before.infinite:
        return "It is too unsettled to say what helps."
    more_rows = next((outcome for outcome in comparison.outcomes if "n" in (outcome.changes or {})), None)
    if not wording(comparison.experiment).weighs_more_data or before.no_error_seen or more_rows is None:
        return f"What helps most is {first.name} ({first.detail})." if first.helps else "No remedy clearly lowers it."
    rows = f"n = {(more_rows.changes or {})['n']:,}"
    if not first.helps:
        return f"No remedy clearly lowers it, not even {rows}."
    if first is not more_rows:
        return f"Training at {rows} {_worth(comparison, more_rows)}. What helps most: {first.detail}."
    lead = "No remedy gains much" if first.gain < WORTHWHILE * before.formula else "What helps most is more data"
    return f"{lead}: {rows} {_worth(comparison, more_rows)}."


def _promising(comparison: RemedyComparison) -> RemedyOutcome | None:
    """An unproven remedy that seems to gain over twice as much as the best proven one, in both mean and median."""
    before, first = comparison.before, comparison.outcomes[0]

    def median_gain(outcome: RemedyOutcome) -> float:
        return before.median - outcome.after.median if outcome.after else 0

    if before.infinite:
        return None
    sure, sure_median = (first.gain, median_gain(first)) if first.helps else (0, 0)
    unsure = [outcome for outcome in comparison.outcomes if outcome.helps is None and outcome.gain > 2 * sure]
    best = max(unsure, key=median_gain, default=None)
    return best if best and median_gain(best) > max(2 * sure_median, PROMISING * before.median) else None


def _worth(comparison: RemedyComparison, outcome: RemedyOutcome) -> str:
    change, before = outcome.total, comparison.before.formula
    if outcome.helps is None or change is None:
        return "shows no clear gain"
    way = "lowers" if outcome.helps else "raises"
    if change.se is None or not before:
        return f"{way} it"
    return f"{way} it by {percent(abs(change.value) / before)} ± {percent(2 * change.se / before)}"
