"""Charts of fits: the truth, the datasets, the cloud and its mean."""

import numpy as np

from bvtui.charts.axes import Axis, linear_axis
from bvtui.charts.chart import Chart, Series
from bvtui.engine.arrays import Array
from bvtui.engine.ranking import rank
from bvtui.engine.result import Dataset, Result
from bvtui.report.scene import Scene
from bvtui.report.text import row_name

FIRST = ("first", "second", "third")


def smooth(result: Result, values: Array, points: int = 61) -> tuple[Array, Array]:
    """Curves that are known at few nodes, filled in by a cubic through the four nearest."""
    grid = result.grid
    if len(grid) > points:
        return grid, values
    x = np.linspace(*result.experiment.range, points)
    near = np.clip(np.searchsorted(grid, x) - 2, 0, len(grid) - 4)[:, None] + np.arange(4)
    nodes, others = grid[near], ~np.eye(4, dtype=bool)
    apart = np.where(others, nodes[:, :, None] - nodes[:, None], 1)
    weights = np.where(others, (x[:, None] - nodes)[:, None] / apart, 1).prod(axis=2)
    return x, (values[..., near] * weights).sum(axis=-1)


def _axes(scene: Scene) -> tuple[Axis, Axis]:
    """These follow the world alone, so that a wild fit leaves the frame instead of rescaling it."""
    truth, sigma = scene.result.truth, scene.experiment.sigma
    low, high = float(truth.min()), float(truth.max())
    margin = max(2 * sigma, (high - low) * (0.45 if scene.experiment.n < 10 else 0.15)) or max(abs(high), 1) / 2
    return Axis(*scene.experiment.range), linear_axis(low - margin, high + margin)


def _dataset(scene: Scene, dataset: Dataset, roles: tuple[str, str], labels: tuple[str, str]) -> list[Series]:
    show = scene.stage.show
    points = [Series("dots", roles[0], dataset.x, dataset.y, labels[0])] * ("points" in show)
    return points + [Series("line", roles[1], *smooth(scene.result, dataset.fit), labels[1])] * ("fits" in show)


def _first_three(scene: Scene, row: int, labelled: bool = True) -> list[Series]:
    """Points go under all the lines. The legend reads from the front, so the first dataset goes on top."""
    series = []
    for i in reversed(range(min(scene.count, 3))):
        label = ("dataset 1", "2", "3")[i] * labelled
        series += _dataset(scene, scene.result.dataset(row, i), (FIRST[i], FIRST[i]), (label, label))
    return sorted(series, key=lambda one: one.shape == "line")


def fits_chart(scene: Scene) -> Chart:
    result, row, show, count = scene.result, scene.experiment.selected, scene.stage.show, scene.count
    series, title = [], f"Fits · {row_name(scene)}"
    x_axis, y_axis = _axes(scene)
    if "probe" in show:
        series.append(Series("post", "probe", [scene.experiment.probe], label="x₀"))
    if count > 3 and "fits" in show:
        series.append(Series("curves", "cloud", *smooth(result, result.first_fits(row), 41), "fits"))
    if (pinned := scene.pinned) and pinned.count:
        ghost = pinned.result.mean_fit[pinned.experiment.selected]
        series.append(Series("line", "ghost", *smooth(pinned.result, ghost), "pinned"))
    front = []
    if count and scene.stage.wildest:
        wildest = scene.numbers.wildest
        front, title = (
            _dataset(scene, result.dataset(row, wildest), ("first", "first"), ("", "wildest")),
            f"{title} · dataset {wildest + 1:,}",
        )
    elif count <= 3:
        series += _first_three(scene, row)
    elif "points" in show:
        recent = scene.held or result
        series += _dataset(scene, recent.dataset(row, recent.datasets - 1), ("data", "fit"), ("data", ""))[::-1]
    if count > 3 and "mean" in show:
        series.append(Series("line", "mean", *smooth(result, result.mean_fit[row]), "mean fit"))
    if "truth" in show:
        series.append(Series("weave", "truth", *smooth(result, result.truth), "truth"))
    return Chart(title, x_axis, y_axis, series + front, "x", "probe")


def three_charts(scene: Scene) -> list[Chart]:
    """The two ends of the sweep and its best row, fitted to the same three datasets."""
    experiment, last = scene.experiment, len(scene.experiment.rows) - 1
    guide = scene.result if scene.pilot is None or scene.count >= scene.pilot.datasets else scene.pilot
    leader = rank(guide, scene.scope).leader if guide.datasets else experiment.selected
    rows = {0, leader, last} if 0 < leader < last else {0, last // 2, last}
    charts = []
    for row in sorted(rows):
        series = _first_three(scene, row, labelled=len(charts) == 1)
        series.append(Series("weave", "truth", *smooth(scene.result, scene.result.truth), "truth" * (row == 0)))
        title = f"{_part(scene, guide, row, leader)} · {row_name(scene, row)}"
        charts.append(Chart(title, *_axes(scene), series, "x"))
    return charts


def _part(scene: Scene, guide: Result, row: int, leader: int) -> str:
    """Whether a row loses to the leader by bias or by variance."""
    if row == leader or not guide.datasets:
        return "Best" if row == scene.best else "Ahead so far" if guide.datasets else "Fits"
    mine, theirs = (guide.rows[i].scope(scene.scope) for i in (row, leader))
    bias, variance = mine.bias2 - theirs.bias2, mine.variance - theirs.variance
    if mine.noise - theirs.noise > max(bias, variance):
        return "Noisier"
    return "Underfit" if bias > variance and not mine.infinite else "Overfit"
