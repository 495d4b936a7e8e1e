"""The one dataset that view 6 follows: its points, the first fold among them, and the fits to choose from."""

from dataclasses import replace

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.results.plot_data import Dealt
from bvtui.engine.splitters.folds import Folds
from bvtui.views.choose.sentence import repeat_name
from bvtui.views.common.axes import Axis, linear_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.class_map import map_chart
from bvtui.views.common.fits_chart import fits_axes, ranges, smooth
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import candidate_name
from bvtui.views.wording import wording


def folds_chart(scene: Scene, columns: int) -> Chart:
    repeat, folds = scene.pick.index if scene.pick else 0, scene.choice.folds if scene.choice else 0
    if dealt := scene.result.plots.dealt(repeat, scene.experiment.selected, folds):
        return _dealt_rows(scene, dealt)
    return _map(scene) if scene.result.plots.has_map else _curves(scene)


def _held(scene: Scene, points: int) -> np.ndarray:
    """Which points the first fold holds out."""
    return Folds(scene.choice.folds).in_turn(points) == 0 if scene.choice else np.zeros(points, dtype=bool)


def _fold_label(scene: Scene) -> str:
    return "fold 1" if scene.choice else ""


def _points(scene: Scene, x: Array, y: Array, wild: np.ndarray, held: np.ndarray) -> list[Series]:
    series = [
        Series("dots", "noise", x[~held & ~wild], y[~held & ~wild]),
        Series("dots", "third", x[held], y[held], _fold_label(scene)),
    ]
    return [*series, Series("marks", "outlier", x[wild], y[wild], "outlier")] if wild.any() else series


def _curves(scene: Scene) -> Chart:
    """The fits of the winning candidate and of the selected one, over the dataset's points."""
    result, pick, selected = scene.result, scene.pick, scene.experiment.selected
    series = []
    if scene.count:
        index = pick.index if pick else 0
        roles = {selected: "mean"}
        if pick:
            roles[pick.winner] = "best"
        for candidate, role in roles.items():
            fit = smooth(result, result.plots.dataset(candidate, index).fit)
            series.append(Series("weave", role, *fit, candidate_name(scene, candidate)))
        dataset = result.plots.dataset(selected, index)
        series += _points(scene, dataset.x, dataset.y, dataset.outliers, _held(scene, len(dataset.y)))
    if scene.revealed and (truth := result.plots.curves.truth) is not None:
        series.insert(0, Series("line", "truth", *smooth(result, truth[selected]), "truth"))
    series += ranges(scene)
    title = repeat_name(scene).capitalize() + ("" if scene.revealed else " · truth hidden")
    return Chart(
        title, *fits_axes(scene), series, wording(scene.experiment).input_name, wording(scene.experiment).output_name
    )


def _map(scene: Scene) -> Chart:
    """The selected candidate's regions. A mark covers each point that the first fold holds out."""
    candidate, index = scene.experiment.selected, scene.pick.index if scene.pick else 0
    layers = ("truth", "fits", "points") if scene.revealed else ("fits", "points")
    chart = map_chart(replace(scene, settings=replace(scene.settings, show=layers)), candidate, index)
    title = f"{repeat_name(scene).capitalize()} · {chart.title}" + ("" if scene.revealed else " · truth hidden")
    if not scene.count:
        return replace(chart, title=title)
    points = scene.result.plots.map(candidate, index).points
    assert points is not None
    x, y = points[:, _held(scene, points.shape[1])]
    return replace(chart, title=title, series=[*chart.series, Series("marks", "ghost", x, y, _fold_label(scene))])


def _dealt_rows(scene: Scene, dealt: Dealt) -> Chart:
    source, target, shown = scene.experiment.source, scene.experiment.get("target"), len(dealt.y)
    y_axis = linear_axis(*dealt.y_range)
    if source.classes:
        y_axis = Axis(-0.5, source.classes - 0.5, marks=tuple(enumerate(source.class_names)))
    title = f"{target} · {shown} of {source.size:,} rows" if shown < source.size else f"{target} · {shown} rows"
    points = _points(scene, dealt.x, dealt.y, np.zeros(shown, dtype=bool), dealt.held)
    return Chart(title, linear_axis(*dealt.x_range), y_axis, points, source.input_names[dealt.input], target)
