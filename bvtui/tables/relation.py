"""How a table's rows are related to one another."""

import math
from dataclasses import dataclass, field

import numpy as np

from bvtui.tables.parsed_table import Column

NEW_GROUP = ", so errors are for a new group"  # part of a note, which a test table makes untrue


@dataclass(frozen=True, eq=False)
class Relation:
    """By default, the rows are independent."""

    kind: str = ""  # "group", "time" or "copies"
    column: str | None = None
    units: np.ndarray | None = field(default=None, repr=False)  # each row's group or time, numbered from 0
    memory: float = 0  # in a series, over how many rows the errors are correlated
    note: str = ""
    members: Column | None = field(default=None, repr=False)  # the column of groups

    def named(self, kind: str) -> str | None:
        return self.column if self.kind == kind else None


def cases(relation: Relation, rows: int) -> np.ndarray:
    """For each row, the independent case that it is part of: itself, its group, or a long stretch of the series."""
    if relation.kind == "time":
        return np.arange(rows) // math.ceil(2 * relation.memory - 1)
    return np.arange(rows) if relation.units is None else relation.units
