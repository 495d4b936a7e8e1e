"""Finding the rows that have to stay on one side of every split: those of a group, of one time, and copies."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from bvtui.errors import InputError, quote
from bvtui.tables.column_types import DATES
from bvtui.tables.default_inputs import is_date_number, is_named_code, last_word
from bvtui.tables.evidence import LIKELY, SURE, Evidence, Levels
from bvtui.tables.parsed_table import Column, ParsedTable
from bvtui.tables.relation import NEW_GROUP, Relation
from bvtui.tables.request import AUTO, NONE, Request
from bvtui.tables.times import moments

FEWEST_GROUPS, LARGEST_GROUP = 5, 1 / 3  # the second is a share of the rows
MANY_TEXTS, MANY_CODES = 10, 30  # with fewer values, a column is more likely to be a category than a group
FEWEST_TIMES, SHORTEST_SERIES = 5, 25
PERIODS = {"time", "date", "year", "quarter", "month", "week", "day", "period"}


def find_relation(
    table: ParsedTable, request: Request, candidates: Collection[str], evidence: Evidence, rows: np.ndarray
) -> Relation:
    """As the request says, or else as the evidence about the `candidates` suggests. `rows` are the usable ones."""
    if request.group not in (AUTO, NONE):
        return _grouped(table, request.group, rows)
    if request.time not in (AUTO, NONE):
        return _timed(table, request.time, evidence, rows)
    columns = {name: table.columns[name] for name in candidates}
    groups = _possible_groups(columns, request, evidence) if request.group == AUTO else []
    times = _possible_times(columns, evidence) if request.time == AUTO else []
    for name in groups:
        try:
            return _grouped(table, name, rows, "; --group none shuffles the rows")
        except InputError:
            continue
    for name in times:
        try:
            return _timed(table, name, evidence, rows, ", since neighbouring rows err alike; --time none shuffles them")
        except InputError:
            continue
    if request.time == AUTO and evidence.is_series():
        numbered = replace(table, columns={"": Column(np.arange(len(table.rows), dtype=np.float64))})
        note = "The rows look like a series, so models are tested on later rows than they learn from"
        return replace(_timed(numbered, "", evidence, rows), column=None, note=f"{note}; --time none shuffles them.")
    return Relation()


def shared_groups(relation: Relation, test: ParsedTable) -> int:
    """How many of a test table's groups are also in the training table."""

    def names(column: Column) -> set[object]:
        values, cells = np.unique(column.values[~column.missing]), column.levels or column.cells
        return set(values.tolist()) if cells is None else {str(cells[int(code)]).strip() for code in values}

    if relation.members is None or relation.column not in test.columns:
        return 0
    return len(names(relation.members) & names(test.columns[relation.column]))


def copied(units: np.ndarray) -> Relation:
    repeats = len(units) - units.max() - 1
    note = f"{repeats:,} rows are copies of others, and stay with them in every split; --group none shuffles them."
    return Relation("copies", None, units, note=note)


def _grouped(table: ParsedTable, name: str, rows: np.ndarray, advice: str = "") -> Relation:
    values = table.columns[name].values[rows]
    units = np.unique(values, return_inverse=True, equal_nan=False)[1]  # a row with no value is a group of one
    sizes = np.bincount(units)
    if len(sizes) < FEWEST_GROUPS:
        raise InputError(f"{quote(name)} makes {len(sizes)} groups, and at least {FEWEST_GROUPS} are needed", "group")
    if sizes.max() > LARGEST_GROUP * len(rows):
        share = f"{sizes.max():,} of the {len(rows):,} rows have the same {quote(name)}"
        raise InputError(f"{share}, and a group may hold a third of them at most", "group")
    note = f"Split by {quote(name)}: its {len(sizes):,} groups stay whole{NEW_GROUP}{advice}."
    return Relation("group", name, units, note=note, members=table.columns[name])


def _timed(table: ParsedTable, name: str, evidence: Evidence, rows: np.ndarray, advice: str = "") -> Relation:
    column = table.columns[name]
    times = moments(column, rows)
    if (unread := np.isnan(times) & ~column.missing[rows]).any():
        place = f"{table.name}, row {table.rows[rows[unread.argmax()]]}, column {quote(name)}"
        raise InputError(f"{place} is not a date or a number, so the rows cannot be put in order", "time")
    known = ~np.isnan(times)
    times = times[np.maximum.accumulate(np.where(known, np.arange(len(times)), known.argmax()))]  # as the row above
    distinct, units = np.unique(times, return_inverse=True)
    if len(rows) < SHORTEST_SERIES or len(distinct) < FEWEST_TIMES:
        found = f"{len(rows):,} rows at {len(distinct):,} different times"
        raise InputError(f"the series has {found}, and needs {SHORTEST_SERIES} rows at {FEWEST_TIMES} times", "time")
    memory = evidence.memory(moments(column, evidence.rows))
    if memory > 25:  # a correlation this long spans the sample's gaps, so it is longer still in the whole table
        memory *= len(rows) / len(evidence.rows)
    note = f"Split by time in {quote(name)}: models are tested on later rows than they learn from{advice}."
    return Relation("time", name, units, max(memory, 1), note)


def _possible_groups(columns: Mapping[str, Column], request: Request, evidence: Evidence) -> list[str]:
    """The columns that look like groups: identifiers first, and then those that the target follows most closely."""
    found = []
    for name, column in columns.items():
        named, is_text = is_named_code(name), bool(column.levels) or column.cells is not None
        if (
            column.unusable == DATES
            or is_date_number(name, column)
            or name in (*(request.columns or ()), *(request.categorical or ()))
        ):
            continue
        if not (is_text or _whole(column, evidence)):
            continue
        levels = evidence.levels(column)
        if not FEWEST_GROUPS <= levels.count < levels.rows:
            continue
        clustering = levels.clustering(evidence.target)
        if named:
            is_group = clustering > LIKELY or levels.in_runs
        elif is_text:
            is_group = clustering > SURE and levels.count >= MANY_TEXTS and _repeats_by_design(column, levels, evidence)
        else:
            many = (levels.in_runs or levels.count > MANY_CODES) and last_word(name) not in PERIODS
            is_group = many and evidence.is_code(column)
        if is_group:
            found.append((not named, -clustering, name))
    return [name for *_, name in sorted(found)]


def _whole(column: Column, evidence: Evidence) -> bool:
    return not (column.values[evidence.rows] % 1 > 0).any()


def _repeats_by_design(column: Column, levels: Levels, evidence: Evidence) -> bool:
    """Whether each text looks like one subject that was measured several times, and not like a kind of thing."""
    balanced = levels.counts.min() == levels.counts.max() and levels.count >= 2 * MANY_TEXTS
    return levels.in_runs or balanced or (bool(column.unusable) and evidence.fixes_an_input(levels))


def _possible_times(columns: Mapping[str, Column], evidence: Evidence) -> list[str]:
    """The dates along which neighbouring rows err alike. A year or the like counts if the rows are in its order."""
    found = []
    for name, column in columns.items():
        values = column.values[evidence.rows]
        counts_periods = last_word(name) in PERIODS and not column.levels and bool((np.diff(values) >= 0).all())
        if (
            column.is_date
            or is_date_number(name, column)
            or (counts_periods and len(np.unique(values)) >= 4 * FEWEST_TIMES)
        ):
            found.append((evidence.memory(moments(column, evidence.rows)), name))
    return [name for memory, name in sorted(found, reverse=True) if memory]
