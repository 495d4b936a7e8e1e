"""Open a table, or read it again with another target or other columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bvtui.engine.table.encoding import EncodedTable
from bvtui.engine.table.source import READING, ROLES, TableSource
from bvtui.tables.request import Request


def read_source(asked: Mapping[str, Any], before: TableSource | None, seed: int) -> TableSource:
    """The table that the `asked` options (`READING`, and `resample`) describe. Any others carry over from `before`."""
    from bvtui.tables.reading import read_clean_table

    if before and asked.keys().isdisjoint(READING):
        table = replace(before, **asked)
        return before if table == before else replace(table, n=table.usual_n)
    wanted: dict[str, Any] = {"resample": (before or TableSource).resample}
    if before and "data" not in asked:
        wanted |= {name: before.given(name) for name in READING}
        if "target" in asked:  # the old target may be an input now, and the new one need not have classes
            wanted |= {"columns": None, "task": None}
    wanted |= asked
    task, test = wanted.get("task"), wanted.get("test")
    roles = {name: wanted[name] for name in ROLES if wanted.get(name) is not None}
    request = Request(wanted.get("target"), wanted.get("columns"), task and task == "classify", **roles)
    clean = read_clean_table(wanted["data"], request)
    columns = list(clean.inputs)
    for text in clean.texts:
        columns.insert(text.place, text.name)
    table = TableSource(
        encoded=EncodedTable(clean, None if test is None else read_clean_table(test, request, like=clean)),
        data=wanted["data"],
        test=test,
        target=clean.target,
        columns=wanted.get("columns") and tuple(columns),
        resample=wanted["resample"],
        task="classify" if clean.classes else "regress",
        seed=seed,
        **roles,
    )
    return replace(table, n=table.usual_n)
