"""Lines and points as braille dots. plotext aborts on NaN, infinity or far-off points, so none is passed to it."""

from functools import lru_cache

import numpy as np
import plotext

from bvtui.arrays import Array

BLANK = ord(" ")
plotext.terminal.limit(False, False)


def stroke(x: Array, y: Array, width: int, height: int) -> np.ndarray:
    """Braille dot patterns, (height, width), of a line through points given in cells. A NaN breaks the line."""
    finite = np.isfinite(x) & np.isfinite(y)
    if width < 1 or height < 1 or not finite.any():
        return np.zeros((max(height, 0), max(width, 0)), dtype=np.uint8)
    # Snap to whole dots, so that a line that has moved by less than a dot is found in the cache.
    across = np.floor(2 * np.clip(x[finite], -width, 2 * width))
    up = np.floor(4 * np.clip(y[finite], -height, 2 * height))
    joined = np.append(False, finite[:-1])[finite]
    dots = np.array([across, up, joined], dtype=np.int32)
    moved = np.append(True, (dots[:2, 1:] != dots[:2, :-1]).any(axis=0)) | ~joined
    return _draw(dots[:, moved].tobytes(), width, height)


def scatter(x: Array, y: Array, width: int, height: int) -> np.ndarray:
    """Braille dot patterns, (height, width), of unjoined points given in cells. Any outside the frame are left out."""
    seen = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    if not seen.any():
        return np.zeros((max(height, 0), max(width, 0)), dtype=np.uint8)
    across, up = np.divmod(np.unique((2 * x[seen]).astype(int) * 4 * height + (4 * y[seen]).astype(int)), 4 * height)
    return _draw(np.array([across, up, np.zeros_like(up)], dtype=np.int32).tobytes(), width, height)


@lru_cache(maxsize=128)
def _draw(packed: bytes, width: int, height: int) -> np.ndarray:
    across, up, joined = np.frombuffer(packed, dtype=np.int32).reshape(3, -1)
    figure = _figure(width, height)
    figure.clear.data()
    signal = figure.signal((across + 0.5).tolist(), (up + 0.5).tolist(), marker=plotext.marker("braille"))
    if joined.any():
        signal.lines()
        for start in np.flatnonzero(joined == 0).tolist():
            signal.line(start, False)
    figure.draw(signal)
    rows = figure.build().string(colorless=True).splitlines()
    codes = np.frombuffer("".join(rows).encode("utf-32-le"), dtype=np.uint32).reshape(height, width)
    return np.where(codes == BLANK, 0, codes & 0xFF).astype(np.uint8)


@lru_cache(maxsize=1)
def _figure(width: int, height: int) -> "plotext.figure":
    """plotext's one figure, as a bare canvas whose units are dots."""
    figure = plotext.figure
    figure.clear()
    figure.theme("colorless")
    figure.plot_size(width, height)
    figure.axes(False)
    for axis, dots in (("x", 2 * width), ("y", 4 * height)):
        figure.ruler(axis).lim(0, dots).ticks([]).alignment(lim="edge")
    return figure
