"""View 4: the running averages, and the gap between them, against the number of datasets."""

import math
from dataclasses import replace

import numpy as np

from bvtui.engine.results.error_split import VAST
from bvtui.engine.results.plot_data import RunningAverages
from bvtui.engine.world.standard_errors import FEWEST_TO_SETTLE
from bvtui.views.common.axes import Axis, linear_axis, log_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.scene import Scene
from bvtui.views.common.sweep_charts import pilot_splits
from bvtui.views.common.text import candidate_title
from bvtui.views.common.verdicts import doubt
from bvtui.views.common.view import View
from bvtui.views.common.words import endless_name
from bvtui.views.wording import where, wording


def _counts(scene: Scene) -> Axis:
    return Axis(1, max(scene.experiment.datasets, scene.count, 10), log=True)


def _error_axis(scene: Scene) -> Axis:
    """The y axis: logarithmic if rare datasets dominate the mean error, and otherwise linear and close around it."""
    candidate, experiment = scene.experiment.selected, scene.experiment
    guide, ahead = pilot_splits(scene)[candidate], scene.pilot or scene.result
    if math.isinf(guide.formula):
        return linear_axis(0, 2 * (guide.median if math.isfinite(guide.median) else 1))
    if guide.infinite:
        return log_axis(max(guide.median, guide.formula * 1e-12) / 2, guide.formula * 1e3)
    if guide.formula <= guide.rounding_floor:
        return linear_axis(0, 1)
    pilot = ahead.history(candidate, scene.scope)
    lopsided = scene.scope == "range" and guide.formula > 1.6 * guide.median
    if not experiment.source.classes and (lopsided or guide.wildest_share > 0.2 + 3 / pilot.datasets[-1]):
        limit = scene.limit(candidate)
        top = max(guide.formula, limit.total) if limit and not limit.infinite else guide.formula
        return log_axis(max(guide.median, guide.formula * 1e-12) / 2, top * 4)
    if experiment.source.has_truth:
        sampling = math.sqrt(max(pilot.formula_se[-1] ** 2 - guide.integration_se**2, 0))
        # A standard error falls as 1/√N, so this is 1.3 standard errors of the mean of three datasets.
        reach = 1.3 * math.sqrt(pilot.datasets[-1] / 3) * math.hypot(sampling, pilot.gap_se[-1])
    else:
        reach = 1.5 * float(ahead.estimates.measured(scene.scope)[candidate].std())
    reach = max(reach, 3.5 * (guide.formula_se or 0), guide.formula / 50, guide.rounding_floor)
    return linear_axis(max(guide.formula - reach, 0), guide.formula + reach)


def _running(scene: Scene) -> RunningAverages:
    """The selected candidate's running averages, which are NaN from the first dataset with an infinite log loss."""
    history = scene.result.history(scene.experiment.selected, scene.scope)
    if not scene.experiment.loss.needs_probabilities:
        return history
    blank = np.where((history.formula > VAST) | (abs(history.gap) > VAST), np.nan, 0)
    return replace(history, formula=history.formula + blank, gap=history.gap + blank, gap_se=history.gap_se + blank)


def converge_chart(scene: Scene, columns: int) -> Chart:
    experiment = scene.experiment
    has_formula = experiment.source.has_truth  # on a table, the formula and the measured error are the same line
    name = "Approximate running average" if wording(experiment).overlap else "Running average"
    title = f"{name}{'s' if has_formula else ''} · {candidate_title(scene)} · {where(scene)}"
    counts = _counts(scene)
    if not scene.count:
        return Chart(title, counts, Axis(0, 1), [], "datasets", experiment.loss.title)
    history, split = _running(scene), scene.split
    x = history.datasets
    series = []
    if split.infinite:
        title += f" · {endless_name(experiment)} ∞"
    elif split.formula_se:
        band = history.formula + np.outer([-2, 2], history.formula_se)
        series.append(Series("band", "band", x[x >= 10], band[:, x >= 10], "± 2 s.e."))
    elif scene.count >= FEWEST_TO_SETTLE and split.unsettled:
        title += " · unsettled, so no band"
    if split.infinite and math.isfinite(split.median):
        series.append(Series("line", "median", [1, counts.high], [split.median] * 2, "median"))
    elif (limit := scene.limit(experiment.selected)) and not limit.infinite:
        series.append(Series("line", "limit", [1, counts.high], [limit.total] * 2, "limit"))
    series.append(Series("weave", "measured", x, history.formula + history.gap, "measured"))
    if has_formula:
        series.append(Series("weave", "total", x, history.formula, "formula"))
    if scene.pinned and scene.pinned.count:
        pinned = _running(replace(scene.pinned, settings=scene.settings))
        series.append(Series("weave", "ghost", pinned.datasets, pinned.formula, "pinned"))
    return Chart(title, counts, _error_axis(scene), series, "datasets", experiment.loss.title)


def gap_chart(scene: Scene, columns: int) -> Chart:
    candidate = scene.experiment.selected
    title = "The gap · measured − formula"
    if not scene.count:
        return Chart(title, _counts(scene), Axis(-1, 1), [], "datasets", "gap")
    history = _running(scene)
    pilot = (scene.pilot or scene.result).history(candidate, scene.scope)
    spread = float(np.median((pilot.gap_se * np.sqrt(pilot.datasets))[-8:]))  # s.e.·√N: the s.d. of one dataset's gap
    if math.isinf(pilot_splits(scene)[candidate].formula):
        spread = 0
    reach = spread or scene.result.estimates.noise(scene.scope)[candidate] or 1
    late = history.datasets >= 5
    series = [
        Series("band", "band", history.datasets[late], np.outer([-2, 2], history.gap_se[late]), "0 ± 2 s.e."),
        Series("level", "noise", y=[0]),
        Series("line", "measured", history.datasets, history.gap, "gap"),
    ]
    return Chart(title, _counts(scene), linear_axis(-reach, reach), series, "datasets", "gap")


CONVERGE = View(
    name="converge",
    title="Converge",
    panels={"converge": converge_chart, "gap": gap_chart},
    bottom="gap",
    bottom_from=24,
    need_truth=("gap",),
    sentence=lambda scene: wording(scene.experiment).convergence(scene) + doubt(scene),
)
