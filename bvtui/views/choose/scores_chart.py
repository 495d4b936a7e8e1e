"""One dataset's cross-validation curve, its picks, and once they are revealed its true errors."""

import numpy as np

from bvtui.engine.studies.picks import Pick
from bvtui.views.common.axes import Axis, linear_axis, log_axis, sweep_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.scene import Scene
from bvtui.views.common.sweep_charts import curve
from bvtui.views.common.text import knob_label

TALLEST = 12  # the y axis stops near this many times the winner's score + s.e.; worse candidates leave the frame


def _axis(scene: Scene, pick: Pick) -> Axis:
    """The y axis. It has room for the true errors from the start, so that nothing moves when they are revealed."""
    best, reach = pick.cv[pick.winner], pick.cv_se[pick.winner]
    truly = pick.cv if pick.errors is None else pick.errors
    high = max((pick.cv + pick.cv_se).max(), truly.max())
    high = min(high, TALLEST * max(best + reach, truly.min(), np.median(pick.cv) / 6)) or 1
    low = min(best - reach, truly.min())
    if low > best / 4 and high > 4 * low and best > high / 100 and not scene.experiment.loss.counts_mistakes:
        return log_axis(low, high)
    return linear_axis(max(low, 0), high)


def scores_chart(scene: Scene, columns: int) -> Chart:
    experiment, pick = scene.experiment, scene.pick
    x_axis, x = sweep_axis(experiment.sweep)
    title = f"{scene.choice.folds:,}-fold cross-validation" if scene.choice else "Cross-validation"
    series = [Series("post", "probe", [x[experiment.selected]])]
    if pick:
        series.append(Series("band", "band", x, pick.cv + np.outer([-1, 1], pick.cv_se), "± s.e."))
        series += curve("mean", x, pick.cv, "score")
        if scene.revealed and pick.errors is not None:
            series += curve("total", x, pick.errors, "true error")
        if pick.simplest is not None and pick.simplest != pick.winner:
            series.append(Series("marks", "median", [x[pick.simplest]], [pick.cv[pick.simplest]], "simplest"))
        series.append(Series("marks", "best", [x[pick.winner]], [pick.cv[pick.winner]], "pick"))
    elif scene.refusal:
        series = [Series("note", "warning", [x[len(x) // 2]], [0.5], "nothing to choose")]
    return Chart(
        title,
        x_axis,
        _axis(scene, pick) if pick else Axis(0, 1),
        series,
        x_name=knob_label(experiment),
        y_name=experiment.loss.title,
        click="candidate",
        selected=x[experiment.selected],
    )
