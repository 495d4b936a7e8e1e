"""The chart for a table with no curve or map to draw: predictions for rows that the fits had not seen.

These fits share training rows, so they spread less than fits to fresh data would: for a smooth model, by a factor of
about √(1 − n/rows). The reported variance, when it comes from disjoint pairs of training sets, has no such shortfall.
"""

import numpy as np

from bvtui.views.common.axes import Axis, linear_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import candidate_title, clipped
from bvtui.views.wording import wording

FILLED = 0.8  # the share of a class's slot that its points spread across
SHARE_AXIS = Axis(-0.04, 1.04, marks=((0, "0"), (0.5, "0.5"), (1, "1")))


def held_out_chart(scene: Scene, candidate: int, columns: int) -> Chart:
    return (_classes if scene.experiment.source.classes else _quantities)(scene, candidate, columns)


def _quantities(scene: Scene, candidate: int, columns: int) -> Chart:
    """A mean's distance from the diagonal is bias and noise, and the length of its bar is the spread of the fits."""
    axis = linear_axis(*scene.result.plots.label_range(candidate, candidate))
    target = clipped(wording(scene.experiment).output_name, 24)
    ends = [axis.low, axis.high]
    series = [Series("line", "noise", ends, ends, "exact")]
    if scene.count:
        rows = scene.result.plots.held_out(candidate)
        # About one row per column of text, or they would overlap.
        shown = np.argsort(rows.y, kind="stable")[:: len(rows.y) // max(columns, 1) + 1]
        labels, centre, spread = rows.y[shown], rows.centre[shown], rows.spread[shown]
        if spread.any():
            heights = centre[:, None] + np.outer(spread, [-2, 2, np.nan])
            series.append(Series("line", "cloud", labels.repeat(3), heights.ravel(), "± 2 s.d."))
        series.append(Series("dots", "mean", labels, centre, scene.experiment.loss.centre_name))
    title = f"Fit against actual · {candidate_title(scene, candidate)}"
    return Chart(title, axis, axis, series, "actual", f"predicted {target}")


def _classes(scene: Scene, candidate: int, columns: int) -> Chart:
    """Each class has a slot along x, in which its rows are sorted from the worst predicted to the best."""
    table = scene.experiment.source
    room = max((columns - 8) // table.classes - 1, 4)
    marks = tuple((float(code), clipped(name, room)) for code, name in enumerate(table.class_names))
    series = [Series("level", "probe", y=[0.5])]
    voting = scene.experiment.loss.counts_mistakes
    if scene.count:
        rows = scene.result.plots.held_out(candidate)
        x = rows.y.copy()
        for code in range(table.classes):
            own = np.flatnonzero(rows.y == code)
            x[own[np.argsort(rows.centre[own])]] += FILLED * ((np.arange(len(own)) + 0.5) / max(len(own), 1) - 0.5)
        right = rows.centre > 0.5
        labels = ("mostly right", "often wrong") if voting else ("over ½", "½ or less")
        series.append(Series("dots", "bad", x[~right], rows.centre[~right], labels[1]))
        series.append(Series("dots", "good", x[right], rows.centre[right], labels[0]))
    title = "Rows got right" if voting else "P(the right class)"
    y_name = "share of fits that are right" if voting else f"P(its class), by the {scene.experiment.loss.centre_name}"
    x_axis = Axis(-0.5, table.classes - 0.5, marks=marks)
    return Chart(f"{title} · {candidate_title(scene, candidate)}", x_axis, SHARE_AXIS, series, "class", y_name)
