"""The one dataset that view 6 follows: its points, the first fold among them, and the fits to choose from."""

from dataclasses import replace

import numpy as np

from bvtui.arrays import Array
from bvtui.engine import draws
from bvtui.engine.table.source import TableSource
from bvtui.views.choose.sentence import repeat_name
from bvtui.views.common.axes import Axis, linear_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.class_map import map_chart
from bvtui.views.common.fits_chart import fits_axes, outlying, ranges, smooth
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import row_name
from bvtui.views.common.words import input_name, output_name

MOST_ROWS = 400  # of a table, that are drawn


def folds_chart(scene: Scene, columns: int) -> Chart:
    if isinstance(source := scene.experiment.source, TableSource):
        return _table_rows(scene, source)
    return _map(scene) if scene.result.has_map else _curves(scene)


def _held(scene: Scene, points: int) -> np.ndarray:
    """Which points the first fold holds out."""
    return np.arange(points) % scene.choice.folds == 0 if scene.choice else np.zeros(points, dtype=bool)


def _fold_label(scene: Scene) -> str:
    return "fold 1" if scene.choice else ""


def _points(scene: Scene, x: Array, y: Array, wild: np.ndarray) -> list[Series]:
    held = _held(scene, len(y))
    series = [
        Series("dots", "noise", x[~held & ~wild], y[~held & ~wild]),
        Series("dots", "third", x[held], y[held], _fold_label(scene)),
    ]
    return [*series, Series("marks", "outlier", x[wild], y[wild], "outlier")] if wild.any() else series


def _curves(scene: Scene) -> Chart:
    """The winner's fit, and the selected row's where that is another."""
    result, pick, selected = scene.result, scene.pick, scene.experiment.selected
    series = []
    if scene.count:
        index = pick.index if pick else 0
        roles = {selected: "mean"}
        if pick:
            roles[pick.winner] = "best"
        for row, role in roles.items():
            fit = smooth(result, result.dataset(row, index).fit)
            series.append(Series("weave", role, *fit, row_name(scene, row)))
        dataset = result.dataset(selected, index)
        series += _points(scene, dataset.x, dataset.y, outlying(scene.experiment.source, dataset))
    if scene.revealed:
        series.insert(0, Series("line", "truth", *smooth(result, result.curves.truth[selected]), "truth"))
    series += ranges(scene.experiment)
    title = repeat_name(scene).capitalize() + ("" if scene.revealed else " · truth hidden")
    return Chart(title, *fits_axes(scene), series, input_name(scene.experiment), output_name(scene.experiment))


def _map(scene: Scene) -> Chart:
    """The selected row's regions. A mark covers each point that the first fold holds out."""
    row, index = scene.experiment.selected, scene.pick.index if scene.pick else 0
    layers = ("truth", "fits", "points") if scene.revealed else ("fits", "points")
    chart = map_chart(replace(scene, settings=replace(scene.settings, show=layers)), row, index)
    title = f"{repeat_name(scene).capitalize()} · {chart.title}" + ("" if scene.revealed else " · truth hidden")
    if not scene.count:
        return replace(chart, title=title)
    points = scene.result.map(row, index).points
    assert points is not None
    x, y = points[:, _held(scene, points.shape[1])]
    return replace(chart, title=title, series=[*chart.series, Series("marks", "ghost", x, y, _fold_label(scene))])


def _table_rows(scene: Scene, table: TableSource) -> Chart:
    """The target against the input that follows it most closely, in the order of this shuffle."""
    encoded = table.encoded
    rows = draws.shuffle(table.seed, scene.pick.index if scene.pick else 0, table.rows)[:MOST_ROWS]
    steady = slice(0, table.rows, -(-table.rows // MOST_ROWS))
    column = _closest(encoded.x[steady, : table.width], encoded.y[steady])
    x, y = encoded.x[: table.rows, column], encoded.y[: table.rows]
    y_axis = linear_axis(y.min(), y.max())
    if table.classes:
        y_axis = Axis(-0.5, table.classes - 0.5, marks=tuple(enumerate(table.class_names)))
    some = f"{len(rows)} of {table.rows:,} rows" if len(rows) < table.rows else f"{table.rows} rows"
    title = f"{table.target} · {some}"
    points = _points(scene, x[rows], y[rows], np.zeros(len(rows), dtype=bool))
    return Chart(title, linear_axis(x.min(), x.max()), y_axis, points, table.input_names[column], str(table.target))


def _closest(x: Array, y: Array) -> int:
    """The column of x that is most correlated with y."""
    x = x - x.mean(axis=0)
    return int(np.argmax(abs((y - y.mean()) @ x) / (np.linalg.norm(x, axis=0) + 1e-300)))
