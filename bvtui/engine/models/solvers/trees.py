"""Regression trees for a whole batch, grown a level at a time.

The points of every growing node lie side by side in one array. One sort of packed integers orders each node's points
along an input, and one cumulative sum then gives the gain of every cut in every node. Classes have a channel of 0 and
1 each, whose squared error is Gini's impurity.

A tree depends only on its own points and its key, never on the rest of the batch: the sums are of integers, and so
exact, and ties are broken by keys that are handed down from node to node.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Batch, TestPoints
from bvtui.engine.draws import branch
from bvtui.engine.interrupts import checkpoint

AT_ONCE = 65_536  # points × inputs that are scanned together; more would not stay in the processor's cache
LEAF = np.inf  # a leaf's threshold, which sends every point to its left child: itself


@dataclass(frozen=True, eq=False)
class Inputs:
    """Some datasets' inputs. Point i of dataset j has the number j·n + i."""

    x: Array  # (inputs, points)
    ranks: np.ndarray  # the same shape: each value's rank within its dataset, equal for equal values
    n: int
    tied: bool  # whether any two points of a dataset share a value

    @classmethod
    def of(cls, x: Array) -> "Inputs":
        """From (inputs, n, datasets)."""
        x = np.ascontiguousarray(x.mT)
        ranks, tied, step = np.empty(x.shape, dtype=np.int32), False, 1 + AT_ONCE // x[0].size
        for start in range(0, len(x), step):
            checkpoint()
            values, out = x[start : start + step], ranks[start : start + step]
            order = values.argsort()
            rises = np.diff(np.take_along_axis(values, order, -1), prepend=-np.inf) > 0
            np.put_along_axis(out, order, rises.cumsum(axis=-1) - 1, -1)
            tied |= not rises.all()
        return cls(x.reshape(len(x), -1), ranks.reshape(len(x), -1), x.shape[-1], tied)


@dataclass(frozen=True, eq=False)
class Trees:
    """Nodes are numbered level by level, so tree i has node i for its root. A right child follows its sibling."""

    column: np.ndarray
    threshold: Array  # a point goes right if it is above this
    left: np.ndarray
    sums: Array  # (channels, nodes): of the labels in each node
    sizes: np.ndarray
    levels: int  # of cuts, in the deepest tree

    def find(self, at: Array, datasets: np.ndarray, depths: Sequence[int]) -> Iterator[np.ndarray]:
        """For each depth, in rising order, yield (trees, places): the node that each place reaches.

        `at` is (datasets, places, inputs), and `datasets` says whose places each tree is asked about.
        """
        _, places, inputs = at.shape
        nodes, level, values = np.repeat(np.arange(len(datasets)), places), 0, at.ravel()
        offsets = ((datasets[:, None] * places + np.arange(places)) * inputs).ravel()
        x = values[offsets] if inputs == 1 else None
        for depth in depths:
            nodes = nodes.copy()
            moving: Any = slice(None)  # the places that may still be above a leaf
            here, offset, value = nodes, offsets, x
            while level < min(depth, self.levels):
                checkpoint()
                thresholds = self.threshold.take(here)
                if level % 3 == 2 and depth - level > 2:  # now and then, places that are in a leaf drop out
                    kept = np.flatnonzero(thresholds < LEAF)
                    nodes[moving] = here
                    moving = kept if isinstance(moving, slice) else moving[kept]
                    here, thresholds, offset = here[kept], thresholds[kept], offset[kept]
                    value = None if value is None else value[kept]
                compared = values.take(offset + self.column.take(here)) if value is None else value
                here, level = self.left.take(here) + (compared > thresholds), level + 1
            nodes[moving] = here
            yield nodes.reshape(-1, places)


def grow(inputs: Inputs, points: np.ndarray, labels: Array, keys: np.ndarray, depth: int, tries: int) -> Trees:
    """One tree for each key, which tries this many inputs at each cut.

    `points` is (trees, size): the numbers of each tree's points, which may repeat. `labels` is (channels, trees, size).
    """
    sizes, points, labels = np.full(len(keys), points.shape[1]), points.ravel(), labels.reshape(len(labels), -1)
    parts, count = [], 0
    for level in range(depth + 1):
        starts, first = np.cumsum(sizes) - sizes, count
        count += len(sizes)
        column, threshold, left = np.zeros_like(sizes), np.full(len(sizes), LEAF), np.arange(first, count)
        parts.append((column, threshold, left, np.add.reduceat(labels, starts, axis=1), sizes))
        if level == depth:
            break
        lowest = np.minimum.reduceat(labels, starts, axis=1)
        spread = (np.maximum.reduceat(labels, starts, axis=1) - lowest).max(axis=0)
        mixed = np.flatnonzero(spread)
        if not len(mixed):
            break
        if len(mixed) < len(sizes):
            kept = np.flatnonzero(np.repeat(spread > 0, sizes))
            points, labels, sizes, keys = points[kept], labels[:, kept], sizes[mixed], keys[mixed]

        cutting = slice(len(labels) == 2, None)  # of two classes, one says all that the other does
        scan = _Level(inputs, points, labels[cutting], sizes, lowest[cutting, mixed], spread[mixed])
        chosen = scan.best_columns(keys, tries)
        order, cuts, can_cut = scan.best_cuts(chosen)
        points, labels = points[order], labels[:, order]
        if not can_cut.all():  # the labels differ, but the points are equal in every input
            kept = np.flatnonzero(np.repeat(can_cut, sizes))
            cuts = np.searchsorted(kept, cuts[can_cut])
            points, labels = points[kept], labels[:, kept]
            mixed, chosen, sizes, keys = mixed[can_cut], chosen[can_cut], sizes[can_cut], keys[can_cut]
            if not len(mixed):
                break
        below, above = inputs.x[chosen, points[cuts]], inputs.x[chosen, points[cuts + 1]]
        middle = below / 2 + above / 2
        column[mixed], threshold[mixed] = chosen, np.where(middle < above, middle, below)
        left[mixed] = count + 2 * np.arange(len(mixed))
        on_left = cuts + 1 - (np.cumsum(sizes) - sizes)
        sizes, keys = np.column_stack([on_left, sizes - on_left]).ravel(), branch(keys[:, None], [0, 1]).ravel()
    joined = [np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)]
    return Trees(joined[0], joined[1], joined[2], joined[3], joined[4], levels=len(parts) - 1)


class _Level:
    """The nodes that are to be cut, and their points, node after node."""

    def __init__(
        self, inputs: Inputs, points: np.ndarray, labels: Array, sizes: np.ndarray, lowest: Array, spread: Array
    ) -> None:
        self.inputs, self.points, self.sizes = inputs, points, sizes
        self.starts, places = np.cumsum(sizes) - sizes, np.arange(len(points))
        self.node = node = np.repeat(np.arange(len(sizes)), sizes)
        self.bits = len(points).bit_length()
        self.packed = node << (inputs.n.bit_length() + self.bits) | places  # a rank goes between the two

        # With l points on the left of a cut and r on its right, the squared error falls by e² / (l·r·size), where e
        # is the sum on the left of (size·y − the node's total). Those terms add up to zero in each node, so one
        # running sum serves all the nodes. The labels are scaled by a power of two that keeps e within 63 bits.
        scale = np.ldexp(1.0, np.minimum(62 - np.frexp(spread * sizes * sizes)[1], 1000))
        whole = ((labels - lowest.take(node, axis=1)) * scale[node]).astype(np.int64)
        size = sizes[node]
        self.excess = whole * size - np.add.reduceat(whole, self.starts, axis=1).take(node, axis=1)
        on_left = places + 1 - self.starts[node]
        self.weight = 1 / np.maximum(on_left * (size - on_left), 1)
        self.ends = self.starts + sizes - 1

    def _scan(self, ranks: np.ndarray) -> tuple[np.ndarray, Array]:
        """From (columns, points) of ranks: the points' order along each, and the gain of a cut after each, or −1."""
        checkpoint()
        packed = np.left_shift(ranks, self.bits, dtype=np.int64)
        packed |= self.packed
        packed.sort()
        order = packed & ((1 << self.bits) - 1)
        gain = self._squared_sums(self.excess[0], order)
        for channel in self.excess[1:]:
            gain += self._squared_sums(channel, order)
        gain *= self.weight
        packed >>= self.bits
        np.copyto(gain[:, :-1], -1, where=packed[:, :-1] == packed[:, 1:])  # equal values cannot be parted
        gain[:, self.ends] = -1
        return order, gain

    @staticmethod
    def _squared_sums(excess: np.ndarray, order: np.ndarray) -> Array:
        sums = excess.take(order)
        return np.asarray(np.square(np.cumsum(sums, axis=1, out=sums), dtype=np.float64))

    def _ranks(self, columns: np.ndarray) -> np.ndarray:
        """(columns, points), from (columns, nodes): each node has inputs of its own."""
        ranks = self.inputs.ranks
        return np.asarray(ranks.ravel().take((columns * ranks.shape[1]).take(self.node, axis=1) + self.points))

    def _in_chunks(self, count: int) -> Iterator[slice]:
        step = 1 + AT_ONCE // len(self.points)
        return (slice(start, start + step) for start in range(0, count, step))

    def best_columns(self, keys: np.ndarray, tries: int) -> np.ndarray:
        """Each node tries the inputs in a random order, and keeps the first of those that gain most."""
        ranks, nodes = self.inputs.ranks, np.arange(len(keys))
        if len(ranks) == 1:
            return np.zeros_like(nodes)
        turns = branch(keys, 2 + np.arange(len(ranks))[:, None])
        if tries == len(ranks):
            scans = (self._scan(ranks[some].take(self.points, axis=1)) for some in self._in_chunks(tries))
            best = np.vstack([np.maximum.reduceat(gain, self.starts, axis=1) for _, gain in scans])
            return np.asarray(np.where(best == best.max(axis=0), turns | 1, 0).argmax(axis=0))
        shuffled = turns.T.argsort().T
        tried = shuffled[:tries]
        if self.inputs.tied:  # a node whose tries are all constant goes on to the first input that is not
            first = self._varying()[shuffled, nodes].argmax(axis=0)
            tried[0] = shuffled[np.where(first < tries, 0, first), nodes]
        if tries == 1:
            return np.asarray(tried[0])
        scans = (self._scan(self._ranks(tried[some])) for some in self._in_chunks(tries))
        best = np.vstack([np.maximum.reduceat(gain, self.starts, axis=1) for _, gain in scans])
        return np.asarray(tried[best.argmax(axis=0), nodes])

    def _varying(self) -> np.ndarray:
        """(inputs, nodes): whether an input takes more than one value in a node."""
        ranks, firsts = self.inputs.ranks, self.points[self.starts][self.node]
        chunks = (ranks[some] for some in self._in_chunks(len(ranks)))
        differs = (chunk.take(self.points, axis=1) != chunk.take(firsts, axis=1) for chunk in chunks)
        return np.vstack([np.logical_or.reduceat(each, self.starts, axis=1) for each in differs])

    def best_cuts(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The points' order along each node's input, the last place left of each cut, and which nodes have a cut."""
        (order,), (gain,) = self._scan(self._ranks(columns[None]))
        best = np.maximum.reduceat(gain, self.starts)
        hits = np.flatnonzero(gain == best[self.node])
        return order, hits[np.searchsorted(hits, self.starts)], best >= 0


@dataclass(frozen=True, eq=False)
class Datasets:
    """A part of a batch, laid out for growing trees."""

    inputs: Inputs
    labels: Array  # (channels, points), with the points numbered as in `Inputs`
    keys: np.ndarray
    at: Array  # (datasets, places, inputs): the test points, and then the dataset's own

    def grow(self, points: np.ndarray, keys: np.ndarray, depth: int, tries: int) -> Trees:
        return grow(self.inputs, points, self.labels[:, points], keys, depth, tries)


def trees_at_once(n: int, places: int) -> int:
    """With fewer, each call to numpy is so short that threads spend their time waiting for one another."""
    return 1 + 8 * AT_ONCE // (4 * n + places)


def in_parts(batch: Batch, test_points: TestPoints, trees: int) -> Iterator[Datasets]:
    """The batch in parts that are small enough to grow this many trees on each dataset at once."""
    n, keys, labels = len(batch.y), batch.keys, batch.channels.mT
    step = max(trees_at_once(n, len(test_points) + n) // trees, 1)
    for some in (slice(start, start + step) for start in range(0, batch.count, step)):
        own = batch.x[..., some]
        wanted = np.broadcast_to(test_points.take(some).x.T, (own.shape[2], len(test_points), len(own)))
        at = np.concatenate([wanted, own.T], axis=1)
        yield Datasets(Inputs.of(own), labels[:, some].reshape(len(labels), -1), keys[some], at)
