"""View 3: training error against test error, and the sweep's ends and best row on the same three datasets."""

from dataclasses import replace

import numpy as np

from bvtui.views.common.axes import sweep_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.fits_chart import row_chart
from bvtui.views.common.scene import Scene
from bvtui.views.common.sweep_charts import against_sweep, curve, error_axis, ghost, stopped_early
from bvtui.views.common.text import amount, row_name, row_title, total
from bvtui.views.common.verdicts import doubt, standing, subject
from bvtui.views.common.view import View
from bvtui.views.wording import where, wording


def train_test_chart(scene: Scene, columns: int) -> Chart:
    _, x = sweep_axis(scene.experiment.sweep)
    y_axis = error_axis(scene, [row.train * 0.8 for row in (scene.pilot or scene.result).rows], 30)
    series = []
    if scene.splits:
        field, label = ("median", "median test error") if scene.any_infinite else ("measured", "test error")
        test = np.array([getattr(split, field) for split in scene.splits])
        series += curve("train", x, np.array([row.train for row in scene.result.rows]), "training error")
        series += curve("measured", x, test, label)
        series += ghost(scene, measured=lambda split: getattr(split, field))
        series += stopped_early(scene, x, test)
        if scene.best is not None:
            series.append(Series("marks", "best", [x[scene.best]], [test[scene.best]], "best"))
    title = (
        f"Training error, and test error {where(scene)}"
        if wording(scene.experiment).tested_elsewhere(scene.scope)
        else "Training and test error"
    )
    if overlap := wording(scene.experiment).overlap:
        title += f" · approximate ({overlap})"
    return against_sweep(scene, title, y_axis, series, "noise floor")


def three_charts(scene: Scene, columns: int) -> list[Chart]:
    experiment = scene.experiment
    last = len(experiment.candidates) - 1
    guide = scene
    if scene.pilot and scene.count < scene.pilot.datasets:  # so that the middle chart does not hop about at first
        guide = Scene(experiment, scene.pilot, scene.settings, limits=scene.limits)
    leader = guide.ranking.leader if guide.count else experiment.selected
    middle = leader if 0 < leader < last else last // 2
    charts = []
    for row in sorted({0, middle, last}):
        title = f"{standing(scene, row)} · {row_title(scene, row)}"
        if wording(experiment).sliced and not scene.result.plots.has_map:
            title += f" · slice along {wording(experiment).input_name}"
        charts.append(replace(row_chart(scene, row, columns // 3), title=title))
    return charts


def _sentence(scene: Scene) -> str:
    rows, split = scene.result.rows, scene.split
    trains = [row.train if row.train > row.range.rounding_floor else 0 for row in rows]
    text = f"{subject(scene)} trains to {amount(scene.selected.train, split)} "
    text += f"and tests at {total(split.measured, split)}{wording(scene.experiment).test_labels}"
    lowest = trains.index(min(trains))
    if scene.best is not None and trains[scene.best] == trains[lowest]:
        text += f". Both errors are lowest at {row_name(scene, scene.best)}"
    elif min(trains) < max(trains):
        text += f". Training error is lowest at {row_name(scene, lowest)}"
        text += "" if scene.best is None else f"; test error at {row_name(scene, scene.best)}"
    elif len(rows) > 1:
        text += ". Training error is the same in every row"
    return f"{text}.{doubt(scene)}"


TRAIN_TEST = View(
    name="traintest",
    title="Train/test",
    panels={"traintest": train_test_chart, "three": three_charts},
    bottom="three",
    sentence=_sentence,
)
