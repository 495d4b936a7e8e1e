"""Tables that are drawn from a known world, so that the right answers are known too."""

import numpy as np

from bvtui.tables import reading
from bvtui.tables.request import Request


def draw_table(generator, rows, inputs=1, sigma=0.3):
    """From sin(x1) + x2/2, with uniform inputs on −3…3."""
    x = generator.uniform(-3, 3, (rows, inputs))
    return x, np.sin(x[:, 0]) + x[:, 1:2].sum(axis=1) / 2 + generator.normal(0, sigma, rows)


def read_clean_table(data, target=None, columns=None, classify=None, like=None, **roles):
    columns = (columns,) if isinstance(columns, str) else columns and tuple(columns)
    return reading.read_clean_table(data, Request(target, columns, classify, **roles), like)
