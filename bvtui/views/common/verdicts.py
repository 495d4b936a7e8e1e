"""The diagnosis in words: for the sentence and the panels' titles."""

from bvtui.engine.stats.comparison import FEWEST
from bvtui.engine.studies.ranking import noise_ceiling
from bvtui.views.common.error_shares import error_shares
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import candidate_name, counted, number, percent, rounded_up, two_digits, unconverged
from bvtui.views.wording import wording
from bvtui.views.wording.base import SLIGHT

TWO_LINES = 146  # characters that are sure to fit on two lines of 80 columns


def subject(scene: Scene, candidate: int | None = None) -> str:
    """A candidate's name, at the start of a sentence."""
    name = candidate_name(scene, candidate)
    return name if " = " in name or scene.experiment.sweep.knob == "model" else name[0].upper() + name[1:]


def doubt(scene: Scene) -> str:
    """Why the selected candidate has no interval, if it has none."""
    if scene.selected.unconverged:
        return f" {percent(scene.selected.unconverged).capitalize()} of these fits had not converged."
    why = "" if scene.split.settled or scene.split.no_error_seen else wording(scene.experiment).why_unsettled(scene)
    return why and f" Unsettled: {why}."


def verdict(scene: Scene) -> str:
    if caveat := wording(scene.experiment).caveat():
        return caveat
    if unconverged(scene.selected):
        return f"{subject(scene)} was not trained to the end, so the split is not the model's own.{doubt(scene)}"
    if scene.split.no_error_seen:
        return f"{subject(scene)} has shown no error in {counted(scene.count, 'dataset')}."
    after = doubt(scene) or _guessing(scene) or _ceiling(scene)
    place = f"{subject(scene)} {_place(scene)}."
    text = f"{place} {error_shares(scene)}{after}"
    return text if len(text) <= TWO_LINES else f"{place} {error_shares(scene, brief=True)}{after}"


def _place(scene: Scene) -> str:
    """How the selected candidate stands among the others."""
    ranking, candidate = scene.ranking, scene.experiment.selected
    better, diagnosis = ranking.better(candidate), ranking.diagnosis(candidate)
    if candidate == scene.best:
        lowest_now = min(split.formula for split in scene.splits if not split.infinite)
        return "is best here" if scene.split.formula == lowest_now else "is best in the long run"
    if better is not None and diagnosis in ("underfit", "overfit"):
        slightly = " slightly" if ranking.expected[candidate] <= SLIGHT * ranking.expected[better] else ""
        return f"{diagnosis}s{slightly}: it loses to {candidate_name(scene, better)}"
    if better is not None:
        return f"does worse than {candidate_name(scene, better)}"
    level = sorted({ranking.leader, *ranking.rivals} - {candidate})
    if diagnosis == "floor" and not 1 <= len(level) <= 2:
        return "is near the noise floor"
    close = len(level) <= 2 and candidate in (ranking.leader, *ranking.rivals)
    if level and scene.count >= FEWEST and (tie := wording(scene.experiment).tie(scene, level, close)):
        return tie
    error = scene.split.formula
    return f"has an error of {number(error) if scene.split.settled else f'about {two_digits(error)}'}"


def _guessing(scene: Scene) -> str:
    guess = wording(scene.experiment).as_good_a_guess(scene.split.formula)
    return f" It is no better than {guess}." if guess and scene.split.settled else ""


def _ceiling(scene: Scene) -> str:
    ceiling = noise_ceiling(scene.splits)
    if ceiling is None or (
        scene.experiment.loss.counts_mistakes and ceiling >= 1 - 1 / scene.experiment.source.classes
    ):
        return ""  # a random guess errs 1 − 1/classes of the time, so a higher bound says nothing
    return f" The noise is at most {rounded_up(ceiling)}."


def standing(scene: Scene, candidate: int) -> str:
    """A word or two for a panel's title."""
    if not scene.count:
        return "Fits"
    if scene.splits[candidate].no_error_seen:
        return "No error seen"
    if candidate == scene.best:
        return "Best"
    words = {"underfit": "Underfit", "overfit": "Overfit", "floor": "Near the floor"}
    words |= {"bias": f"More {scene.experiment.loss.bias.label}", "variance": "More variance", "unclear": "Fits"}
    if scene.splits[candidate].bias_includes_noise:  # bias + noise nearly always exceeds variance, so it says little
        words["bias"] = "Fits"
    diagnosis, leads = scene.diagnosis(candidate), candidate == scene.ranking.leader and len(scene.splits) > 1
    return (leads and wording(scene.experiment).leader_title(diagnosis)) or words[diagnosis]
