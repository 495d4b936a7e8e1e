"""The part that each column plays, once the target is known: an input, the group, the time, or none."""

from dataclasses import dataclass, replace

import numpy as np

from bvtui.errors import InputError, quote
from bvtui.tables.column_types import DATES, FREE_TEXT, as_category, number_name
from bvtui.tables.copies import find_copies
from bvtui.tables.default_inputs import choose_inputs, is_named_code
from bvtui.tables.evidence import Evidence
from bvtui.tables.parsed_table import Column, ParsedTable, listing
from bvtui.tables.related_rows import MANY_CODES, copied, find_relation
from bvtui.tables.relation import Relation
from bvtui.tables.request import AUTO, NONE, Request


@dataclass(frozen=True, eq=False)
class Roles:
    rows: np.ndarray  # the numbers of those that have a target; for a series, in order of time
    inputs: dict[str, Column]
    named: tuple[str, ...]  # the columns that the user chose, in that order
    texts: list[str]  # the columns that only a user's estimator gets
    left_out: list[str]
    relation: Relation
    codes: tuple[str, ...]  # the inputs whose numbers are read as categories
    leaks: tuple[str, ...]  # the inputs that each give the target away
    stand_ins: tuple[str, ...]  # numbers that may stand for a gap
    notes: list[str]  # the most important first


def assign_roles(table: ParsedTable, target: str, request: Request) -> Roles:
    request = _with_real_names(table, target, request)
    declared = {name: _declared_category(table, name) for name in request.categorical or ()}
    table = replace(table, columns=table.columns | declared)
    others = [name for name in table.columns if name not in (target, *(request.exclude or ()))]
    names, reasons = _inputs(table, target, request, [name for name in others if name != request.group])
    inputs, labels = {name: table.columns[name] for name in names}, table.columns[target]

    rows = np.flatnonzero(~labels.missing)
    whole = len(rows) == len(labels.values)
    copies = find_copies([column.values if whole else column.values[rows] for column in (*inputs.values(), labels)])
    # Copies would look like groups in every column, so only the first of each is evidence.
    originals = rows if copies is None else rows[np.sort(np.unique(copies, return_index=True)[1])]
    evidence = Evidence(labels, list(inputs.values()), originals)
    relation = find_relation(table, request, [name for name in others if names != [name]], evidence, rows)
    if not relation.kind and copies is not None and request.group == AUTO:
        relation = copied(copies)
    if relation.kind == "time" and relation.units is not None:
        order = np.argsort(relation.units, kind="stable")
        rows, relation = rows[order], replace(relation, units=relation.units[order])
    inputs.pop(relation.named("group") or "", None)
    reasons.pop(relation.column or "", None)

    leaks = tuple(name for name in inputs if len(inputs) > 1 and evidence.gives_target(inputs[name]))
    found = [] if request.categorical is not None else _codes(inputs, relation, evidence)
    stand_ins = _stand_ins(inputs | {target: labels}, evidence)
    notes = [*_leak_note(leaks), *filter(None, [relation.note]), *stand_ins.values()]
    if found:
        notes.append(
            f"Read {listing(found)} as codes, since neighbouring values act unalike; --categorical none undoes it."
        )
    for reason in dict.fromkeys(reasons.values()):
        alike = [name for name in reasons if reasons[name] == reason]
        notes.append(f"Left out {listing(alike)}: {'it' if len(alike) == 1 else 'each'} {reason}.")
    inputs |= {name: as_category(inputs[name]) for name in found}
    texts = [name for name in request.columns or reasons if name not in inputs and table.labels]
    if not request.columns:
        texts = [name for name in texts if _is_text(name, table.columns[name], reasons[name])]
    codes = tuple(name for name in inputs if name in (*declared, *found))
    return Roles(
        rows, inputs, request.columns or (), texts, list(reasons), relation, codes, leaks, tuple(stand_ins), notes
    )


def _with_real_names(table: ParsedTable, target: str, request: Request) -> Request:
    """With each name as the table spells it. No column may be given two parts that conflict."""

    def find(name: str, option: str) -> str:
        if (found := table.find(name, option)) == target:
            part = {"columns": "an input", "categorical": "an input; set the task to classify"}.get(option)
            raise InputError(f"{quote(found)} is the target, so it cannot be {part or 'named here'} too", option)
        return found

    def several(names: tuple[str, ...] | None, option: str) -> tuple[str, ...] | None:
        return names and tuple(dict.fromkeys(find(name, option) for name in names))

    def one(name: str, option: str) -> str:
        return name if name in (AUTO, NONE) else find(name, option)

    group, time = one(request.group, "group"), one(request.time, "time")
    if not {group, time} & {AUTO, NONE}:
        raise InputError(
            "rows are split by group, to test new groups, or by time, to test later rows; give one", "time"
        )
    exclude = several(request.exclude, "exclude") or ()
    columns = several(request.columns, "columns")
    if columns and not (columns := tuple(name for name in columns if name not in (group, *exclude))):
        raise InputError("each of them is excluded, or is the group, so no input is left", "columns")
    categorical = several(request.categorical, "categorical")
    return replace(request, columns=columns, exclude=exclude, categorical=categorical, group=group, time=time)


def _declared_category(table: ParsedTable, name: str) -> Column:
    column = as_category(table.columns[name])
    if reason := column.unusable.replace("texts", "values"):
        raise InputError(f"{quote(name)} {reason}; if they are subjects, make it the group", "categorical")
    return column


def _inputs(table: ParsedTable, target: str, request: Request, others: list[str]) -> tuple[list[str], dict[str, str]]:
    """The inputs that any model can use, and the reason why each other column is left out."""
    if request.columns:
        reasons = {name: table.columns[name].unusable for name in request.columns if table.columns[name].unusable}
        for name in reasons:
            if table.columns[name].cells is None or not table.labels or len(reasons) == len(request.columns):
                raise InputError(f"{quote(name)} cannot be an input: it {reasons[name]}", "columns")
        inputs = [name for name in request.columns if name not in reasons]
    else:
        inputs, reasons = choose_inputs(table, target, others)
        reasons = {name: reason for name, reason in reasons.items() if name not in (request.categorical or ())}
        inputs = [name for name in others if name not in reasons]
    if not inputs:
        why = "; ".join(f"{quote(name)} {reason}" for name, reason in list(reasons.items())[:5])
        raise InputError(f"{table.name} has no column to use as an input{why and ': '}{why}", "data")
    for name in inputs:
        if fault := table.columns[name].fault:
            raise table.refusal(name, fault, ", exclude the column, or make it categorical")
    return inputs, reasons


def _is_text(name: str, column: Column, reason: str) -> bool:
    return not is_named_code(name) and (reason == FREE_TEXT or (column.cells is not None and reason != DATES))


def _codes(inputs: dict[str, Column], relation: Relation, evidence: Evidence) -> list[str]:
    """The numeric inputs to read as categories.

    None if a column gives the group or the time, since any input that is fixed within those would look like a code.
    """
    if relation.column:
        return []
    numeric = (name for name, column in inputs.items() if not column.levels and evidence.is_code(column))
    return [name for name in numeric if len(np.unique(inputs[name].values)) <= MANY_CODES]


def _leak_note(leaks: tuple[str, ...]) -> list[str]:
    alone = f"{listing(leaks)} {'alone gives' if len(leaks) == 1 else 'each give'} the target"
    return [f"{alone}; unless that is known beforehand, leave it out with --exclude."] if leaks else []


def _stand_ins(columns: dict[str, Column], evidence: Evidence) -> dict[str, str]:
    """A note for each number that may stand for a gap."""
    found = {name: value for name, column in columns.items() if (value := evidence.stand_in(column))}
    notes = {}
    for value in dict.fromkeys(found.values()):
        names, spelt = [name for name in found if found[name] == value], number_name(value)
        cells = sum(int((columns[name].values == value).sum()) for name in names)
        far = f"{cells:,} cells of {listing(names)} are {spelt}, far from the rest"
        notes[spelt] = f"{far}; if that means missing, add --missing {spelt}."
    return notes
