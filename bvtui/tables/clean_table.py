"""The usable rows of a table as numbers, and their conversion back to the original types for a user's estimator."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvtui.arrays import Array
from bvtui.tables.parsed_table import library


@dataclass(frozen=True)
class Form:
    """An input's original column label, dtype and categories."""

    label: Hashable
    dtype: Any
    categories: tuple[object, ...] = ()  # the value that each code stands for

    def values(self, numbers: Array) -> NDArray[Any]:
        if not self.categories:
            return numbers.copy()
        codes = np.clip(np.rint(numbers), 0, len(self.categories) - 1).astype(np.intp)
        return np.fromiter(self.categories, dtype=object)[codes]

    def with_categories(self, categories: tuple[object, ...]) -> "Form":
        """A copy whose categories extend these. The dtype is widened, or a Categorical would blank the new ones."""
        dtype = self.dtype
        if categories != self.categories and dtype.name == "category":
            dtype = type(dtype)(list(dict.fromkeys([*dtype.categories, *categories])), dtype.ordered)
        elif categories != self.categories and dtype.kind == "b":
            dtype = np.dtype(object)
        return Form(self.label, dtype, categories)

    def holds(self, numbers: Array) -> bool:
        """Whether the dtype can store these values exactly: a synthetic 2.5 in an int column must not be cut to 2."""
        if self.categories or self.dtype.kind == "f":
            return True
        with np.errstate(invalid="ignore"):
            return np.array_equal(numbers.astype(getattr(self.dtype, "numpy_dtype", self.dtype)), numbers)


@dataclass(frozen=True, eq=False)
class CleanTable:
    """The complete rows of a target and its inputs. The arrays are read-only, and never shared with the caller."""

    name: str  # for headings
    source: str | None  # what to put after --data to get it again; None for data from Python
    target: str
    inputs: tuple[str, ...]
    numbers: Array = field(repr=False)  # (rows, inputs); a category is its code 0, 1, …
    levels: tuple[tuple[str, ...], ...]  # for each input, its categories' names; () for numbers
    y: Array = field(repr=False)  # a class is its code
    classes: tuple[str, ...]  # sorted; () for a target of numbers
    dropped: int  # rows left out for a missing value
    left_out: tuple[str, ...]
    notes: tuple[str, ...]
    credit: str
    columns: tuple[str, ...] = field(repr=False)  # all of the table's, used or not
    forms: tuple[Form, ...] = field(repr=False)
    framed: bool = field(repr=False)  # whether an estimator gets a DataFrame

    def __post_init__(self) -> None:
        self.numbers.setflags(write=False)
        self.y.setflags(write=False)

    def original(self, rows: NDArray[Any]) -> Any:
        """The inputs of the given rows in their original types, for a user's estimator."""
        return self.rebuild(self.numbers[rows])

    def rebuild(self, numbers: Array) -> Any:
        """Convert (rows, inputs) numbers, real or synthetic, to the DataFrame or array type that the user gave."""
        if self.framed:
            return self._frame(numbers)
        if any(self.levels):
            return np.column_stack([form.values(numbers[:, i]) for i, form in enumerate(self.forms)])
        if all(form.holds(numbers[:, i]) for i, form in enumerate(self.forms)):
            return numbers.astype(np.result_type(*{form.dtype for form in self.forms}))
        return numbers.copy()

    def _frame(self, numbers: Array) -> Any:
        pd = library("pandas", "pandas", "data")

        labels = [form.label for form in self.forms]
        if not any(form.categories or form.dtype != np.float64 for form in self.forms):
            return pd.DataFrame(numbers, columns=labels, copy=True)
        columns = {}
        for i, form in enumerate(self.forms):
            dtype = form.dtype if form.holds(numbers[:, i]) else np.float64
            columns[i] = pd.Series(form.values(numbers[:, i]), dtype=dtype, copy=False)
        frame = pd.DataFrame(columns, copy=False)
        frame.columns = labels
        return frame
