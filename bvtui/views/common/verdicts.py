"""The diagnosis in words: for the sentence and the panels' titles."""

import math

from bvtui.engine.stats.comparison import FEWEST
from bvtui.engine.table.error_splits import FEWEST_RESAMPLES
from bvtui.engine.world.standard_errors import FEWEST_TO_SETTLE
from bvtui.views.common.error_shares import SLIGHT, error_shares, noise_ceiling
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import counted, number, percent, rounded_up, row_name, two_digits, unconverged
from bvtui.views.common.words import as_good_a_guess, bias_name, counts_mistakes

STUCK = 0.9  # of a standard error: with this much from averaging over x, more datasets hardly help
TWO_LINES = 146  # characters that are sure to fit, at 80 columns


def subject(scene: Scene, row: int | None = None) -> str:
    """A row's name, at the start of a sentence."""
    name = row_name(scene, row)
    return name if " = " in name or scene.experiment.sweep.knob == "model" else name[0].upper() + name[1:]


def doubt(scene: Scene) -> str:
    """Why the selected row has no interval, if it has none."""
    split, row = scene.split, scene.experiment.candidates[scene.experiment.selected]
    if scene.row.unconverged:
        return f" {percent(scene.row.unconverged).capitalize()} of these fits had not converged."
    fewest = FEWEST_RESAMPLES if split.from_table else FEWEST_TO_SETTLE
    if split.settled or split.no_error_seen or scene.count < fewest:
        return ""
    if split.from_table:
        return " Unsettled: too few rows, or too wild fits."
    if row.tails(scene.experiment.loss) == "unbacked":
        return " Unsettled: unseen datasets may make its variance infinite."
    if scene.experiment.loss.quadratic and split.wildest_share >= 0.02 and split.variance > split.rounding_floor:
        return f" Unsettled: one dataset holds {percent(split.wildest_share)} of this variance."
    return " Unsettled: rare datasets could still move this average."


def verdict(scene: Scene) -> str:
    if unconverged(scene.row):
        return f"{subject(scene)} was not trained to the end, so the split is not the model's own.{doubt(scene)}"
    if scene.split.no_error_seen:
        return f"{subject(scene)} has shown no error in {counted(scene.count, 'dataset')}."
    after = doubt(scene) or _guessing(scene) or _ceiling(scene)
    place = f"{subject(scene)} {_place(scene)}."
    text = f"{place} {error_shares(scene)}{after}"
    return text if len(text) <= TWO_LINES else f"{place} {error_shares(scene, brief=True)}{after}"


def _place(scene: Scene) -> str:
    """How the selected row stands among the others."""
    ranking, row = scene.ranking, scene.experiment.selected
    better, diagnosis = ranking.better(row), ranking.diagnosis(row)
    known = scene.experiment.knows_truth
    if row == scene.best:
        lowest_now = min(split.formula for split in scene.splits if not split.infinite)
        return "is best here" if scene.split.formula == lowest_now else "is best in the long run"
    if better is not None and diagnosis in ("underfit", "overfit"):
        slightly = " slightly" if ranking.expected[row] <= SLIGHT * ranking.expected[better] else ""
        return f"{diagnosis}s{slightly}: it loses to {row_name(scene, better)}"
    if better is not None:
        return f"does worse than {row_name(scene, better)}"
    level = sorted({ranking.leader, *ranking.rivals} - {row})
    if diagnosis == "floor" and not 1 <= len(level) <= 2:
        return "is near the noise floor"
    if 1 <= len(level) <= 2 and row in (ranking.leader, *ranking.rivals) and scene.count >= FEWEST:
        others = " or ".join(row_name(scene, other) for other in level)
        if known:
            stuck = scene.split.integration_se > STUCK * (scene.split.formula_se or math.inf)
            return f"cannot {'' if stuck else 'yet '}be told from {others}"
        if all(scene.splits[other].settled for other in (row, *level)):  # more shuffles of a table do not help
            errors = [scene.splits[other].formula for other in (row, *level)]
            return f"is close to {others}" if max(errors) <= SLIGHT * min(errors) else f"cannot be told from {others}"
    if not known and level and scene.split.settled and scene.count >= FEWEST:
        return "is not clearly beaten by any other"
    error = scene.split.formula
    return f"has an error of {number(error) if scene.split.settled else f'about {two_digits(error)}'}"


def _guessing(scene: Scene) -> str:
    guess = as_good_a_guess(scene.experiment, scene.split.formula)
    return f" It is no better than {guess}." if guess and scene.split.settled else ""


def _ceiling(scene: Scene) -> str:
    ceiling = noise_ceiling(scene)
    if ceiling is None or (counts_mistakes(scene.experiment) and ceiling >= 1 - 1 / scene.experiment.source.classes):
        return ""  # a guess does as well as that
    return f" The noise is at most {rounded_up(ceiling)}."


def standing(scene: Scene, row: int) -> str:
    """A word or two for a panel's title."""
    if not scene.count:
        return "Fits"
    if scene.splits[row].no_error_seen:
        return "No error seen"
    if row == scene.best:
        return "Best"
    words = {"underfit": "Underfit", "overfit": "Overfit", "floor": "Near the floor"}
    words |= {"bias": f"More {bias_name(scene.experiment)}", "variance": "More variance", "unclear": "Fits"}
    if scene.splits[row].bias_includes_noise:  # with the noise in it, that term is nearly always the larger
        words["bias"] = "Fits"
    diagnosis, leads = scene.diagnosis(row), row == scene.ranking.leader and len(scene.splits) > 1
    if leads and not scene.experiment.knows_truth:
        return "Lowest"
    return "Ahead so far" if leads and diagnosis == "unclear" else words[diagnosis]
