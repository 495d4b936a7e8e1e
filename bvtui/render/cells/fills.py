"""Areas in cells. A cell has two colours: a block that rises from its bottom edge, and its background."""

from dataclasses import dataclass

import numpy as np

from bvtui.arrays import Array

BLOCKS = {"braille": " ▁▂▃▄▅▆▇█", "blocks": " ▄█", "ascii": " #"}  # by glyph set
SLICES = 8  # of a cell's height


@dataclass(frozen=True)
class Fill:
    """Arrays of shape (height, width). Layers are numbered from 1, and 0 is nothing."""

    blocks: np.ndarray
    lower: np.ndarray  # the block's layer
    upper: np.ndarray  # the background's
    whole: np.ndarray  # the one layer that best stands for the cell, for when a character lies on it


def slice_heights(height: int) -> Array:
    """The middle of each slice in cells above the bottom edge, (height, SLICES, 1): rows go down, and slices up."""
    bottoms = np.arange(height, dtype=np.float64)[::-1, None, None]
    return bottoms + (np.arange(SLICES)[:, None] + 0.5) / SLICES


def fill(layers: np.ndarray, cost: Array, glyphs: str) -> Fill:
    """The cells nearest to `layers`, (height, SLICES, width), where showing layer a for b costs `cost[a, b]`."""
    blocks = np.array(list(BLOCKS[glyphs]), dtype=object)
    below = np.pad(cost[:, layers].cumsum(axis=2), ((0, 0), (0, 0), (1, 0), (0, 0)))  # (layer, height, split, width)
    below = below[:, :, :: SLICES // (len(blocks) - 1)]
    above = below[:, :, -1:] - below
    split = (below.min(axis=0) + above.min(axis=0)).argmin(axis=1)
    rows, columns = np.indices(split.shape)
    return Fill(
        blocks=blocks[split],
        lower=below.argmin(axis=0)[rows, split, columns],
        upper=above.argmin(axis=0)[rows, split, columns],
        whole=below[:, :, -1].argmin(axis=0),
    )
