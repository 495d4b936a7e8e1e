"""A table: the truth is unknown, so datasets are resampled from its rows and tested on others."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.engine import draws
from bvtui.engine.batches import Batch, TestPoints
from bvtui.engine.table import table_options as known
from bvtui.engine.table.encoding import EncodedTable
from bvtui.engine.world import world_options
from bvtui.errors import InputError, quote
from bvtui.expressions.function import Function
from bvtui.options.option import Declared, declare
from bvtui.options.sweep import Sweep

FEWEST_ROWS = 10
FEW_VALUES = 20  # of a lone input
PAIR_SHARE, BOOTSTRAP_SHARE = 0.4, 0.7  # of the rows, for a training set
WINDOW = (-3.0, 3.0)  # z-scores


@dataclass(frozen=True)
class TableSource(Declared):
    encoded: EncodedTable = field(kw_only=True)
    data: Any = field(default=None, compare=False, repr=False, metadata={"option": known.DATA})
    test: Any = field(default=None, compare=False, repr=False, metadata={"option": known.TEST})
    target: str | None = declare(known.TARGET)
    columns: tuple[str, ...] | None = declare(known.COLUMNS)
    resample: str = declare(known.RESAMPLE)
    task: str = declare(world_options.TASK)
    seen: int | None = declare(known.SEEN)
    n: int = declare(known.N)
    sigma: float | None = declare(known.SIGMA)
    seed: int = declare(world_options.SEED)

    range = WINDOW
    slice = 1
    random_design = True
    noisy = True

    def value(self, name: str) -> Any:
        clean, test = self.encoded.clean, self.encoded.test
        automatic = {
            "data": clean.source or clean.name,
            "test": (test.source or test.name) if test else "",
            "target": clean.target,
            "columns": clean.inputs,
            "seen": self.width,
        }
        return automatic[name] if name in automatic else self.given(name)

    def uses(self, name: str) -> bool:
        if name == "test":
            return self.encoded.test is not None
        return not self.options[name].rare or self.given(name) != self.options[name].default

    @property
    def classes(self) -> int:
        return len(self.class_names)

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.encoded.clean.classes

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.encoded.names

    @property
    def whole_inputs(self) -> dict[int, str]:
        """Each input's name, by the number of encoded columns up to and including its own."""
        return dict(zip(self.encoded.ends[1:], self.encoded.clean.inputs, strict=True))

    @property
    def serialisable(self) -> bool:
        return all(clean.source for clean in (self.encoded.clean, self.encoded.test) if clean)

    @property
    def dimension(self) -> int:
        """A category counts once for each of its levels."""
        return len(self.encoded.names)

    @property
    def width(self) -> int:
        return min(self.seen or self.dimension, self.dimension)

    @property
    def shown(self) -> tuple[float, float]:
        return self.encoded.extent(0)

    @property
    def probe(self) -> float:
        """Nothing is tested at one point, but charts ask where it is."""
        return float("nan")

    @property
    def rows(self) -> int:
        return len(self.encoded.clean.y)

    @property
    def usual_n(self) -> int:
        if self.encoded.test:
            return self.rows // 2 if self.resample == "pairs" else self.rows
        return int(self.rows * (PAIR_SHARE if self.resample == "pairs" else BOOTSTRAP_SHARE))

    @property
    def most_n(self) -> int:
        return self.rows if self.encoded.test else self.rows - max(self.rows // 20, 1)

    @property
    def learning_curve(self) -> Sweep:
        usual = self.usual_n
        return Sweep.of(
            "n",
            [n for n in (usual // 8, usual // 4, usual // 2, usual, min(2 * usual, self.most_n)) if n >= 10] or [usual],
        )

    @property
    def splits(self) -> bool:
        """Whether the error can be split: for pairs, two training sets have to fit beside the test rows."""
        return self.resample == "bootstrap" or 2 * self.n <= self.most_n

    def check(self) -> None:
        if self.rows < FEWEST_ROWS:
            raise InputError(f"it has {self.rows} usable rows, and needs at least {FEWEST_ROWS}", "data")
        if self.n > self.most_n:
            spare = "" if self.encoded.test else ", since some are kept for testing"
            raise InputError(
                f"'{self.n:,}' is too many for {self.rows:,} rows; the most is {self.most_n:,}{spare}", "n"
            )
        if self.classes and self.sigma is not None:
            raise InputError("it is the noise of a quantity, and the target has classes", "sigma")

    def check_inputs(self, function: Function, option: str, available: int) -> None:
        places = {name.lower(): number for number, name in enumerate(self.input_names, 1)}
        for word in re.findall("x[0-9]+", function.text.lower()):
            if places.get(word, int(word[1:])) != int(word[1:]):
                where = f"a column's name, and that column is input {places[word]}"
                raise InputError(f"{quote(word)} is ambiguous: it is {where}; rename or reorder the columns", option)
        if function.inputs > available or (function.bare_x and available > 1):
            names = ", ".join(f"x{i + 1} is {name}" for i, name in enumerate(self.input_names[: min(available, 6)]))
            raise InputError(f"{quote(function)} has to name the table's inputs, where {names}", option)

    def divide(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that a dataset trains on, and those it is tested on. Datasets 2j and 2j + 1 are a pair."""
        n, given = self.n, self.encoded.test is not None
        if self.resample == "bootstrap":
            order = np.arange(self.rows) if given else _shuffle(self.seed, 0, self.rows)
            pool = order if given else order[:n]
            train, rest = pool[draws.picks(self.seed, index, len(pool), n)], order[n:]
        else:
            order = _shuffle(self.seed, index // 2, self.rows)
            train, rest = (order[:n], order[n:]) if index % 2 == 0 else (order[-n:], order[:-n])
            if self.splits:
                rest = order[n:-n]
        return train, np.arange(self.rows, len(self.encoded.y)) if given else rest

    def batch(self, train: np.ndarray, test: np.ndarray, start: int, draw: bool, raw: bool) -> tuple[Batch, TestPoints]:
        """From (datasets, rows) of row numbers. `draw` adds the charts' points, and `raw` the rows as they came."""
        encoded, drawn = self.encoded, self.encoded.drawn if draw and len(self.encoded.drawn) else None
        inputs = encoded.x[:, : self.width]
        x, at = inputs[train], inputs[test]
        if drawn:
            at = np.concatenate(
                [at, np.broadcast_to(drawn.x[: self.width].T, (len(at), len(drawn), self.width))], axis=1
            )
        # Each training set is standardised by itself alone. A level that it lacks is a column of zeros.
        numeric = encoded.numeric[: self.width]
        centre = x.mean(axis=1, keepdims=True) * numeric
        t = x - centre
        spread = np.sqrt(np.einsum("bni,bni->bi", t, t) / train.shape[1])[:, None]
        scale = 3 * np.where(numeric & (spread > 1e-12 * abs(centre)) & (spread > 0), spread, 1)
        t /= scale
        batch = Batch(x.T, t.T, encoded.y[train].T, None, self.seed, start, self.classes)
        test_points = TestPoints.held_out(at.T, ((at - centre) / scale).T, drawn)
        if raw:
            batch = replace(batch, frames=[encoded.original(rows) for rows in train])
            frames = [encoded.original(held, bool(drawn), rows) for held, rows in zip(test, train, strict=True)]
            test_points = replace(test_points, frames=frames)
        return batch, test_points

    def points(self, index: int) -> tuple[Array, Array]:
        train, _ = self.divide(index)
        return self.encoded.x[train].T, self.encoded.y[train]

    def account(self) -> dict[str, Any]:
        """What was read, as JSON holds it."""
        clean = self.encoded.clean
        read = {"rows": self.rows, "dropped": clean.dropped, "target": clean.target, "inputs": list(clean.inputs)}
        read |= {"left_out": list(clean.left_out), "repeated": self.encoded.repeated, "notes": list(self.notes)}
        return read | ({"classes": list(clean.classes)} if clean.classes else {})

    @cached_property
    def notes(self) -> tuple[str, ...]:
        encoded = self.encoded
        notes = [
            *encoded.clean.notes,
            *(f"Test table: {note}" for note in (encoded.test.notes if encoded.test else ())),
        ]
        if encoded.test and encoded.test.dropped:
            notes.append(f"Test table: rows dropped for a missing value: {encoded.test.dropped:,}.")
        if self.dimension == 1 and (distinct := len(np.unique(encoded.x[: self.rows]))) <= FEW_VALUES:
            name = quote(self.input_names[0])
            notes.append(f"Column {name} has only {distinct} different values, which fix no more than that many terms.")
        return (*notes, *filter(None, [encoded.warning]))


_shuffle = lru_cache(maxsize=2)(draws.shuffle)
