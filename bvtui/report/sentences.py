"""One sentence for each view, computed from the numbers, that says what the selected row means."""

from bvtui.engine.ranking import diagnose
from bvtui.engine.result import FEWEST_TO_SETTLE
from bvtui.report import remedy_table
from bvtui.report.scene import Scene
from bvtui.report.text import amount, bias2, estimate, number, percent, rough, row_name, short

OPENING = (
    "One dataset: noisy points drawn from the truth, and the model fitted to them.",
    "Another dataset from the same world gives another fit.",
    "How far the fits spread is variance. How far their centre misses is bias.",
)


def sentence(scene: Scene) -> str:
    if scene.failure:
        return scene.failure
    if scene.stage.view == "remedies":
        trial = scene.trial
        return f"{remedy_table.diagnosis(trial)} {remedy_table.advice(trial)}" if trial else "Trying each remedy…"
    if not scene.count:
        return "No dataset has been fitted yet."
    if scene.row.ill_conditioned:
        return f"{_subject(scene)} is too ill-conditioned for double precision: its numbers are partly rounding error."
    if scene.stage.wildest:
        return _wildest(scene)
    if scene.numbers.infinite:
        median = number(scene.numbers.median)
        return f"{_subject(scene)} has variance ∞: {scene.numbers.infinite}. Its median error is {median}."
    if scene.count <= len(OPENING):
        return OPENING[scene.count - 1]
    reading = {"x0": _at_probe, "traintest": _train_and_test, "converge": _convergence}.get(scene.stage.view, _verdict)
    return reading(scene)


def _subject(scene: Scene, row: int | None = None) -> str:
    name = row_name(scene, row)
    return name if " = " in name or scene.experiment.sweep.knob == "model" else name[0].upper() + name[1:]


def _doubt(scene: Scene) -> str:
    """Why the row has no interval, if it has none."""
    numbers = scene.numbers
    if numbers.settled or scene.count < FEWEST_TO_SETTLE:
        return ""
    if numbers.wildest_share >= 0.02:
        return f" Unsettled: one dataset holds {percent(numbers.wildest_share)} of this variance."
    return " Unsettled: rare datasets fling this fit far, and too few of them have been seen."


def _verdict(scene: Scene) -> str:
    numbers, ranking, selected = scene.numbers, scene.ranking, scene.experiment.selected
    state, whole = diagnose(scene.result, selected, scene.scope), numbers.formula or 1
    if numbers.formula <= numbers.rounding_floor:
        return f"{_subject(scene)} recovers the truth exactly: there is no bias, no variance and no noise."
    contenders = {ranking.leader, *ranking.rivals}
    level = selected in contenders and 1 < len(contenders) <= 3
    if (level or selected == scene.best) and numbers.noise > max(numbers.bias2, numbers.variance):
        state = "floor"  # nothing here does better, so name its largest part
    share, cause, opening = {
        "floor": (numbers.noise, "noise, which no model can remove", "is near the noise floor"),
        "underfit": (numbers.bias2, "bias²: the mean fit misses the truth", "underfits"),
        "overfit": (numbers.variance, "variance: the fits disagree", "overfits"),
    }[state]
    if level:
        opening = "cannot yet be told from " + " or ".join(row_name(scene, i) for i in sorted(contenders - {selected}))
    opening = "is best here" if selected == scene.best else opening
    better = "" if scene.best in (None, selected) else f" {_subject(scene, scene.best)} does best."
    reading = f"{percent(share / whole).capitalize()} of its error is {cause}"
    return f"{_subject(scene)} {opening}. {reading}.{_doubt(scene) or better}"


def _wildest(scene: Scene) -> str:
    numbers = scene.numbers
    x = sorted(scene.result.dataset(scene.experiment.selected, numbers.wildest).x.tolist())
    low, high = scene.experiment.range
    edge = f"right of x = {x[-1]:.4g}" if high - x[-1] > x[0] - low else f"left of x = {x[0]:.4g}"
    gap = f" It has no point {edge}." if max(high - x[-1], x[0] - low) > 3 * (high - low) / (len(x) + 1) else ""
    share = percent(numbers.wildest_share)
    return f"Dataset {numbers.wildest + 1:,} is the wildest of {scene.count:,}, with {share} of the variance.{gap}"


def _at_probe(scene: Scene) -> str:
    numbers = scene.numbers
    centre = f"centre {numbers.bias2**0.5:.2g} off the truth" if numbers.bias2_resolved else "centre on the truth"
    centre = centre if numbers.bias2_resolved or numbers.bias2_negligible else "have no clear centre yet"
    spread = f"{numbers.variance**0.5:.2g}" if numbers.variance > numbers.rounding_floor else "0"
    return (
        f"At x₀ = {short(scene.experiment.probe)} the fits {centre} (bias² {bias2(numbers)}) "
        f"and spread ± {spread} (variance {amount(numbers.variance, numbers)}).{_doubt(scene)}"
    )


def _train_and_test(scene: Scene) -> str:
    rows, numbers = scene.result.rows, scene.numbers
    keenest = min(range(len(rows)), key=lambda i: rows[i].train * (rows[i].train > rows[i].range.rounding_floor))
    errors = f"trains to {amount(scene.row.train, numbers)} and tests at {amount(numbers.measured, numbers)}"
    best = "" if scene.best is None else f"; test error at {row_name(scene, scene.best)}"
    return f"{_subject(scene)} {errors}. Training error is lowest at {row_name(scene, keenest)}{best}.{_doubt(scene)}"


def _convergence(scene: Scene) -> str:
    numbers, limit = scene.numbers, scene.limit(scene.experiment.selected)
    spread = "" if not numbers.formula_se else f" ± {rough(2 * numbers.formula_se)}"
    goal = f", against a limit of {estimate(limit.total, limit.total_se)}" if limit else ""
    formula = amount(numbers.formula, numbers)
    return f"After {scene.count:,} datasets the formula gives {formula}{spread}{goal}.{_doubt(scene)}"
