"""Bias, variance and noise at each x."""

from dataclasses import astuple

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.results.error_split import FLOOR, VAST
from bvtui.views.common.axes import Axis, linear_axis, log_axis
from bvtui.views.common.chart import Chart, Series
from bvtui.views.common.fits_chart import input_axis, ranges, same_picture, smooth
from bvtui.views.common.scene import Scene
from bvtui.views.common.sweep_charts import blind_error
from bvtui.views.common.text import candidate_title
from bvtui.views.wording import wording


def _error_axis(scene: Scene) -> Axis:
    """One axis serves every candidate but the wildest, so that stepping through them shows what changes."""
    experiment, ahead = scene.experiment, scene.pilot or scene.result
    if experiment.loss.counts_mistakes:
        terms = np.array(astuple(ahead.plots.term_curves))
        return linear_axis(min(1.1 * terms.min(), 0), max(1.05 * terms.max(), 0.1))
    splits = [candidate.range for candidate in ahead.rows]
    if wording(experiment).sliced or ranges(scene):  # the chart covers x that the average does not
        splits += [candidate.scope("x0") for candidate in ahead.rows]
    typical = [min(split.formula, 3 * split.median) for split in splits if not split.infinite]
    typical = [
        value for value in typical if value > 1e-20 * scene.result.plots.on_grid.truth[experiment.selected].var()
    ] or [blind_error(scene)]
    headroom = 4 if experiment.source.classes else 20
    own = 3 * ahead.rows[experiment.selected].range.median if ahead.datasets else 0
    most = min(max(min(typical) * 1e3, own * headroom), min(typical) * 1e6)
    return log_axis(min(typical) / 100, min(max(typical) * headroom, most))


def _terms(scene: Scene) -> tuple[Array, Array, Array]:
    """x, the bias with gaps where it cannot be told from chance, and the variance."""
    result, candidate = scene.result, scene.experiment.selected
    curves, terms = result.plots.curves, result.plots.term_curves
    x, bias, variance = curves.x, terms.bias[candidate], terms.variance[candidate]
    if scene.experiment.loss.counts_mistakes:
        return x, bias, variance
    if scene.experiment.loss.quadratic and curves.truth is not None:
        x, miss = smooth(result, curves.mean_fit[candidate] - curves.truth[candidate])
        bias, variance = miss**2, np.exp(np.interp(x, curves.x, np.log(variance + 1e-300)))
    else:
        variance = np.where(np.maximum(bias, abs(variance)) > VAST, np.nan, variance)
    return x, np.where(bias > FLOOR * variance / max(scene.count - 1, 1), bias, np.nan), variance


def _noise(scene: Scene) -> list[Series]:
    noise = scene.result.plots.term_curves.noise[scene.experiment.selected]
    if noise.min() < noise.max():
        return [Series("line", "noise", *smooth(scene.result, noise), "noise")]
    return [Series("level", "noise", y=noise[:1], label="noise")] if noise[0] else []


def _split(scene: Scene, y_axis: Axis) -> list[Series]:
    x, bias, variance = _terms(scene)
    if scene.selected.range.infinite and not scene.experiment.source.classes:
        return [Series("line", "variance", x, variance, "variance so far, of ∞")]
    name, noise = scene.experiment.loss.bias.label, scene.result.estimates.noise("range")[scene.experiment.selected]
    # Where no bias line is drawn, mark "≈ 0" at intervals, but only if the most bias that chance could hide,
    # FLOOR·variance/(N − 1), is under a tenth of the noise or within a decade of the axis's bottom.
    drawn = np.isfinite(bias)
    clear = ~(drawn | np.roll(drawn, 2) | np.roll(drawn, -2))
    small = FLOOR * variance / (scene.count - 1) <= max(noise, y_axis.low * 100) / 10
    every = max(len(x) // 12, 10)
    hollow = x[::every][(clear & small)[::every]]
    series = []
    if len(hollow):
        series.append(Series("hollow", "bias", hollow, np.full(len(hollow), y_axis.low), f"{name} ≈ 0"))
    series.append(Series("line", "variance", x, variance, "variance"))
    series.append(Series("line", "bias", x, bias, name if drawn.any() else ""))
    return series


def along_chart(scene: Scene, columns: int) -> Chart:
    experiment, pinned = scene.experiment, scene.pinned
    y_axis = _error_axis(scene)
    title = f"Along the range · {candidate_title(scene)}"
    if wording(experiment).sliced:
        title = f"Slice along {wording(experiment).input_name} · {candidate_title(scene)}"
    if scene.count and scene.selected.range.infinite and experiment.source.classes:
        title += " · gaps are ∞"
    series = [Series("post", "accent", [experiment.source.probe], label="x₀"), *_noise(scene)]
    if scene.count > 1:
        series += _split(scene, y_axis)
    if pinned and pinned.count > 1 and not pinned.selected.range.infinite and same_picture(scene, pinned):
        x, bias, variance = _terms(pinned)
        series.append(Series("weave", "ghost", x, bias, "pinned", twin="bias"))
        series.append(Series("weave", "ghost", x, variance, "pinned", twin="variance"))
    series += ranges(scene)
    names = wording(experiment).input_name, experiment.loss.title
    return Chart(title, input_axis(experiment), y_axis, series, *names, click="probe")
