"""Averages over the range: Gauss–Legendre panels, split until they resolve the truth and every feature."""

import heapq
import itertools
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from bvtui.arrays import EPSILON, Array
from bvtui.engine.window import SURVEY, to_range
from bvtui.errors import BadValueAtPoint, InputError, quote
from bvtui.expressions.function import Function

MAX_NODES = 8192
LARGEST_VALUE = 1e30
TOLERANCE = 1e-7  # panels are split until the mean squared misfit is under this share of a function's variance
TOLERABLE = 1e-4  # if splitting has to stop with a misfit above this share, the function is refused


@dataclass(frozen=True, eq=False)
class Rule:
    """The mean of g over the range is `weights @ g(nodes)`. Nodes are in order, on the window [−1, 1]."""

    nodes: Array
    weights: Array
    edges: Array  # the boundaries between panels


class _Panel(NamedTuple):
    """A stretch of the window with its own Gauss rule. `fit` comes first, so that a heap pops the worst panel."""

    fit: float  # minus the largest misfit of any function
    low: float
    high: float
    nodes: int
    culprit: int  # the index of the function with the largest misfit


@lru_cache(maxsize=64)
def _gauss(count: int) -> tuple[Array, Array]:
    nodes, weights = legendre.leggauss(count)
    return nodes, weights / 2


def _values(function: Function, option: str, t: Array, span: tuple[float, float]) -> Array:
    x = to_range(t, span)
    y = function(x)
    if not (good := abs(y) <= LARGEST_VALUE).all():
        first = int(np.argmin(good))
        fault = "undefined" if np.isnan(y[first]) else "infinite, or beyond 1e30,"
        where = f"on the range {span[0]:.6g} to {span[1]:.6g}"
        raise BadValueAtPoint(f"{quote(function)} is not finite {where}: it is {fault} at x = {x[first]:.6g}", option)
    return y


@lru_cache(maxsize=32)
def integration_rule(
    named: tuple[tuple[Function, str], ...],
    span: tuple[float, float],
    nodes: int,
    edges: tuple[float, ...] = (),
    aligned: bool = False,
) -> Rule:
    """A rule as fine as `nodes` Gauss points, with panels that end at `edges`. `aligned` fits are flat between them."""

    def sample(t: Array) -> Array:
        return np.array([_values(function, option, t, span) for function, option in named])

    survey = sample(SURVEY)
    spread = np.maximum(survey.var(axis=1), (1e6 * EPSILON * abs(survey).max(axis=1)) ** 2) + 1e-300

    def panel(low: float, high: float) -> _Panel:
        share = (math.acos(low) - math.acos(high)) / math.pi  # polynomials need most nodes at the ends
        count = 3 if aligned else min(nodes, 8 + math.ceil(1.2 * nodes * share))
        tested = min(count, 64)
        t, weights = _gauss(tested)
        middle, half = (low + high) / 2, (high - low) / 2
        # The misfit is how far each function is, between the nodes, from the Legendre series that interpolates it.
        series = (sample(middle + half * t) * weights) @ legendre.legvander(t, tested - 1) * (2 * np.arange(tested) + 1)
        inside = (low < SURVEY) & (high > SURVEY)
        between = np.linspace(-1 + 1e-6, 1 - 1e-6, 34)
        checks = np.concatenate([between, (SURVEY[inside] - middle) / half])
        exact = np.hstack([sample(middle + half * between), survey[:, inside]])
        misfit = ((series @ legendre.legvander(checks, tested - 1).T - exact) ** 2).mean(axis=1) * half / spread
        return _Panel(-float(misfit.max()), low, high, count, int(misfit.argmax()))

    panels = [panel(low, high) for low, high in itertools.pairwise(sorted({-1.0, *edges, 1.0}))]
    heapq.heapify(panels)
    misfit, added = -sum(p.fit for p in panels), 0 if edges else nodes
    while misfit > TOLERANCE and added < MAX_NODES and panels[0].high - panels[0].low > 1e-10:
        worst = heapq.heappop(panels)
        middle = (worst.low + worst.high) / 2
        for part in (panel(worst.low, middle), panel(middle, worst.high)):
            heapq.heappush(panels, part)
            added += part.nodes
        misfit, added = -sum(p.fit for p in panels), added - worst.nodes
    if misfit > TOLERABLE:
        worst = panels[0]
        function, option = named[worst.culprit]
        near = to_range(np.array([round(worst.low, 5)]), span)[0]
        fault = "is not finite: it blows up" if worst.high - worst.low < 1e-8 else "wiggles too fast to integrate"
        raise InputError(f"{quote(function)} {fault} near x = {near:.5g}", option)
    panels.sort(key=lambda p: p.low)
    return Rule(
        np.concatenate([(p.low + p.high) / 2 + (p.high - p.low) / 2 * _gauss(p.nodes)[0] for p in panels]),
        np.concatenate([(p.high - p.low) / 2 * _gauss(p.nodes)[1] for p in panels]),
        np.array([p.low for p in panels[1:]]),
    )


def jumps(truth: Function, span: tuple[float, float]) -> Array:
    """Where on the window the truth jumps, to four decimals."""
    edges = integration_rule(((truth, "truth"),), span, 64).edges
    before, after = (truth(to_range(edges + side, span)) for side in (-1e-5, 1e-5))
    found = edges[abs(after - before) > 0.05 * truth(to_range(SURVEY, span)).std()]
    return np.asarray(found[np.unique(found.round(4), return_index=True)[1]])
