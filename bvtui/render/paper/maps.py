"""A map of classes on matplotlib's axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from bvtui.arrays import Array
from bvtui.render.paper import inks
from bvtui.views.common.chart import LEADS, Chart, Series

TINTS = (0.12, 0.25, 0.4)  # the strength of a class's colour at each of `LEADS`
TIE = 1e-9  # class k's share is lowered by k·TIE, so that a tie goes to the earlier class


def _colour(number: int) -> str:
    return inks.CLASS_COLOURS[number % len(inks.CLASS_COLOURS)]


def _tint(number: int, strength: float) -> tuple[float, float, float]:
    red, green, blue = 1 - strength * (1 - np.array(to_rgb(_colour(number))))
    return red, green, blue


def _leads(shares: Array) -> list[Array]:
    """For each class, how far it is ahead of the best of the others."""
    shares = shares - TIE * np.arange(len(shares))[:, None, None]
    return [own - np.delete(shares, number, axis=0).max(axis=0) for number, own in enumerate(shares)]


def _lattice(series: Series) -> tuple[Array, Array]:
    _, rows, columns = series.y.shape
    (left, right), (bottom, top) = series.x
    return np.linspace(left, right, columns), np.linspace(bottom, top, rows)


def _regions(axes: Axes, series: Series, number: int, lead: Array) -> tuple[Patch, ...]:
    levels, tints = (LEADS, TINTS) if series.shape == "votes" else ((0,), TINTS[1:2])
    colours = [_tint(number, tint) for tint in tints]
    if series.shape == "votes":
        lead = lead + 100 * TIE  # a lead of exactly one of the levels has reached it
    axes.contourf(*_lattice(series), lead, [*levels, 2], colors=colours, zorder=0)
    return tuple(Patch(color=colour, linewidth=0) for colour in colours)


def _border(axes: Axes, series: Series) -> Line2D:
    style = inks.line(series.role)
    leads = _leads(series.y)
    for lead in leads[:1] if len(leads) == 2 else leads:
        if lead.min() < 0 < lead.max():
            dashes = [style.get("linestyle", "solid")]
            axes.contour(
                *_lattice(series), lead, [0], colors=style["color"], linewidths=style["linewidth"], linestyles=dashes
            )
    return Line2D([], [], **style)


def _points(axes: Axes, series: Series, number: int, total: int) -> Line2D:
    size = float(np.clip(55 / np.sqrt(total), 1.5, 7)) * (0.6 if series.minor else 1)
    style = inks.marker("", size)
    style.update(color=_colour(number), marker=inks.CLASS_MARKERS[number % len(inks.CLASS_MARKERS)])
    return axes.plot(series.x, series.y, zorder=1.5, clip_on=False, rasterized=total > 5000, **style)[0]


def _rings(axes: Axes, series: Series) -> Line2D:
    """Draw hollow rings around points, so that the points still show their class."""
    style = inks.marker(series.role, 9)
    style.update(markerfacecolor="none", markeredgecolor=inks.colour(series.role), markeredgewidth=1.2)
    return axes.plot(series.x, series.y, zorder=3, clip_on=False, **style)[0]


def _spot(axes: Axes, series: Series) -> None:
    axes.plot(series.x, series.y, zorder=4, clip_on=False, **inks.marker("spot", 7))
    halo = [withStroke(linewidth=2.5, foreground="white")]
    axes.annotate(series.label, (series.x[0], series.y[0]), (6, 4), textcoords="offset points", path_effects=halo)


def draw_map(axes: Axes, chart: Chart) -> list[tuple[Any, str]]:
    """Draw the map, and return the legend's handles and labels."""
    samples: list[tuple[Any, ...]] = [() for _ in chart.classes]
    lines: list[tuple[Any, str]] = []
    for series in chart.series:
        if series.shape in ("regions", "votes"):
            samples = [_regions(axes, series, number, lead) for number, lead in enumerate(_leads(series.y))]
        elif series.shape == "border":
            lines.insert(0, (_border(axes, series), series.label))
        elif series.shape == "marks":
            lines.append((_rings(axes, series), series.label))
        elif series.shape == "spot":
            _spot(axes, series)
    points = [series for series in chart.series if series.shape == "dots"]
    total = sum(len(series.x) for series in points)
    for number, series in enumerate(points):
        samples[number] += (_points(axes, series, number, total),)
    entries = lines + [(sample, name) for sample, name in zip(samples, chart.classes, strict=True) if sample]
    if any(series.shape == "votes" for series in chart.series):
        entries.append((Patch(facecolor="white", edgecolor=inks.PALE), "fits disagree"))
    return entries
