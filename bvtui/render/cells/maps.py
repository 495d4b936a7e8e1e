"""The plot area of a map: which class wins in each cell, by how much, and the borders between them."""

import math
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bvtui.arrays import Array
from bvtui.render.cells.fills import SLICES, fill
from bvtui.render.cells.plot import Plot
from bvtui.render.cells.signs import BLUR, BRAILLE, DOT_BITS, class_sign, region_texture, sign
from bvtui.render.theme import ROLES, Look, region_role
from bvtui.views.common.axes import Axis
from bvtui.views.common.chart import LEADS, Series, class_role, strengths

DEPTHS = len(LEADS)
CROWD = 2  # cells per point; with fewer, points are drawn small so that they do not bury the map
SPARSE = 4  # a minor set of points is thinned until it has this many cells per point


def _weights(ends: Array, known: int, cells: int, parts: int) -> Array:
    """(cells × parts, known): linear interpolation from even points between `ends` to each part of each cell."""
    middles = (np.arange(cells * parts) + 0.5) / parts
    with np.errstate(all="ignore"):
        places = np.nan_to_num((middles - ends[0]) / (ends[1] - ends[0])).clip(0, 1) * (known - 1)
    return np.asarray(np.maximum(1 - np.abs(places[:, None] - np.arange(known)), 0))


class MapPlot(Plot):
    def __init__(self, x_axis: Axis, y_axis: Axis, width: int, height: int, look: Look) -> None:
        super().__init__(x_axis, y_axis, width, height, look)
        self.winners = np.full(self.chars.shape, -1)  # each cell's class
        self.signed = False  # whether points are drawn as their class's sign

    def draw(self, series: list[Series]) -> None:
        for one in series:
            if one.shape in ("regions", "votes"):
                self._regions(one)
        for one in series:
            if one.shape == "border":
                self._border(one)
        self._classes([one for one in series if one.shape == "dots"])
        for one in series:
            if one.shape == "marks":
                self._points(one)
            elif one.shape == "spot":
                self._spot(one)

    def _sample(self, series: Series, across: int, up: int) -> Array:
        """Class shares at `across` × `up` places in each cell, as (classes, rows from the bottom, columns)."""
        _, rows, columns = series.y.shape
        sideways = _weights(self._unclipped(self.x_axis, series.x[0], self.width), columns, self.width, across)
        upwards = _weights(self._unclipped(self.y_axis, series.x[1], self.height), rows, self.height, up)
        return np.asarray((upwards @ series.y @ sideways.T).round(9))

    @staticmethod
    def _unclipped(axis: Axis, values: Array, cells: int) -> Array:
        return 0.5 + (values - axis.low) / (axis.high - axis.low) * (cells - 1)

    def _regions(self, series: Series) -> None:
        winners, depths = strengths(self._sample(series, 1, SLICES if self.look.tints else 1), series.shape)
        self.winners = winners.reshape(self.height, -1, self.width)[::-1, len(winners) // self.height // 2]
        if not self.look.tints:
            self._textures(series.shape, depths[::-1])
            return
        # A layer is a class at a depth of shade, and 0 is a split vote. Two layers of one class are the difference of
        # their depths apart; layers of different classes are the sum apart, as if by way of a split vote.
        used, layers = np.unique(np.where(depths > 0, winners * DEPTHS + depths, 0), return_inverse=True)
        owner, depth = (used - 1) // DEPTHS, np.where(used > 0, (used - 1) % DEPTHS + 1, 0)
        apart = np.where(owner[:, None] == owner, depth[:, None] - depth, depth[:, None] + depth)
        cells = fill(layers.reshape(self.height, SLICES, self.width)[::-1], apart**2.0, self.look.glyphs)
        roles = np.array([ROLES[region_role(*pair)] for pair in zip(owner.tolist(), depth.tolist(), strict=True)])
        self.ground = roles[cells.whole]
        self.papers, self.chars, self.inks = roles[cells.upper], cells.blocks, roles[cells.lower]

    def _textures(self, shape: str, depths: np.ndarray) -> None:
        """Without tints, clear majorities get a sparse pattern and split votes get shading, so the blur stands out."""
        patterned = (np.indices(depths.shape).sum(axis=0) % 2 == 0) | (shape == "regions")
        for number in np.unique(self.winners).tolist():
            won, role = self.winners == number, region_role(number, DEPTHS)
            self.put(won & patterned, region_texture(number, shape, self.look), role)
            for depth, shade in enumerate(BLUR):
                self.put(won & (depths == depth), shade, role)

    def progress(self) -> np.ndarray:
        """Row + column, since dashes counted by column alone would never alternate along a vertical border."""
        rows, columns = np.indices(self.chars.shape)
        return np.asarray(rows + columns)

    def _border(self, series: Series) -> None:
        """Draw the braille dots whose winning class differs from that of the dot to the right or above."""
        winners = self._sample(series, 2, 4).argmax(axis=0)
        edge = np.zeros(winners.shape, dtype=bool)
        edge[:-1] |= winners[:-1] != winners[1:]
        edge[:, :-1] |= winners[:, :-1] != winners[:, 1:]
        (left, right), (bottom, top) = self.across(series.x[0]), self.up(series.x[1])
        across, up = np.arange(2 * self.width) / 2, np.arange(4 * self.height)[:, None] / 4
        edge &= (left - 0.5 <= across) & (across < right + 0.5) & (bottom - 0.51 <= up) & (up < top + 0.5)
        dots = edge[::-1].reshape(self.height, 4, self.width, 2)
        self.trace((dots * DOT_BITS[:, None]).sum(axis=(1, 3)), series.role, woven=True)

    def _classes(self, points: list[Series]) -> None:
        """Draw each cell's points as its commonest class. Crowded or minor sets are thinned and drawn small."""
        if not points:
            return
        room = self.chars.size / (SPARSE if points[0].minor else 1)
        every = math.ceil(sum(len(one.x) for one in points) / room)
        points = [replace(one, x=one.x[::every], y=one.y[::every]) for one in points]
        counts = np.array([self._counts(one) for one in points])
        filled, commonest = counts.any(axis=0), counts.argmax(axis=0)
        small = points[0].minor or counts.sum() > self.chars.size / CROWD
        if small:
            filled &= self.depth == 0
        if points[0].minor and not self.look.tints:
            return
        as_dots = small and self.look.tints and self.look.glyphs == "braille"
        self.signed = not (as_dots or points[0].minor)
        for number, one in enumerate(points):
            cells = filled & (commonest == number)
            if as_dots:
                self.put(cells, BRAILLE[self._scatter(one)[cells]], class_role(number))
            else:
                self.put(cells, "·" if one.minor else class_sign(number), class_role(number))

    def _counts(self, series: Series) -> Array:
        bounds = (0, self.height), (0, self.width)
        return np.histogram2d(self.up(series.y), self.across(series.x), self.chars.shape, bounds)[0][::-1]

    def name_region(self, number: int, label: str) -> bool:
        """Write the label as near the middle of class `number`'s region as it fits, and return whether it did."""
        size, won = self.measure(label), self.winners == number
        if size > self.width:
            return False
        clear = (self.depth == 0) & (self.inks != ROLES["spot"])
        rows, columns = np.nonzero(sliding_window_view(won & clear, size, axis=1).all(axis=2))
        if not len(rows):
            return False
        middle_row, middle_column = np.argwhere(won).mean(axis=0)
        best = np.hypot(2 * (rows - middle_row), columns + size / 2 - middle_column).argmin()
        self._write(int(columns[best]), int(rows[best]), label, "title")
        return True

    def _spot(self, series: Series) -> None:
        """Draw one point, with its label on the right, or on the left if there is no room."""
        columns, rows = self.columns_of(series.x), self.rows_of(series.y)
        if not columns or not rows:
            return
        x, y, size = columns[0], rows[0], self.measure(series.label)
        start = x + 1 if x + size < self.width else max(x - size, 0)
        self.text(start, y, series.label, series.role)
        self.text(x, y, sign("spot", series.role, self.look), series.role)
        self.light(min(x, start), y, size + 1)
