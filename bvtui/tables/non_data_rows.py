"""Rows among the data that are not data: totals, footnotes, and the header again."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvtui.tables.cell_formats import is_word
from bvtui.tables.column_types import Style, read_series
from bvtui.tables.layout import row_numbers

SUMMARY = re.compile(r"(?i)((grand|sub)[- ]?)?(totals?|sum|summe|gesamt|average|avg|mean|median|count) ?(:|\(.*\))?")
FOOT = 20  # rows at the end that are searched for footnotes and summaries


def without_non_data_rows(frame: Any, header: list[str] | None, style: Style) -> tuple[Any, list[str]]:
    notes = []
    frame = frame[frame.notna().any(axis=1)] if frame.isna().all(axis=1).any() else frame
    for find, what in (
        (_comments, "marked as a comment"),
        (_headers, "where the header comes again"),
        (_foot, "under the table"),
        (_sums, "whose numbers are totals of the rows above"),
    ):
        rows = find(frame, header, style) if len(frame) > 1 else []
        if rows:
            notes.append(f"Skipped {row_numbers(rows)}, {what}.")
            frame = frame.drop(index=rows).infer_objects()
    return frame, notes


def _is_text(series: Any) -> bool:
    return bool(series.dtype.kind == "O")


def _comments(frame: Any, header: list[str] | None, style: Style) -> list[int]:
    if not _is_text(frame[0]):
        return []
    alone = frame[0][frame.iloc[:, 1:].isna().all(axis=1)]
    return list(alone.index[alone.astype(str).str.startswith("# ")])


def _headers(frame: Any, header: list[str] | None, style: Style) -> list[int]:
    named = [(j, name) for j, name in enumerate(header or []) if name and is_word(name)]
    if len(named) < 2 or not all(_is_text(frame[j]) for j, _ in named):
        return []
    for j, name in named:
        frame = frame[frame[j] == name]
    return list(frame.index)


def _foot(frame: Any, header: list[str] | None, style: Style) -> list[int]:
    """The unbroken run of final rows that are each a remark, or labelled as a summary such as 'Total' or 'Mean'."""
    rows: list[int] = []
    for number in frame.index[: -FOOT - 1 : -1]:
        cells = {j: cell for j, cell in frame.loc[number].dropna().items() if str(cell).strip()}
        words = {j: cell for j, cell in cells.items() if isinstance(cell, str) and is_word(cell.strip())}
        unique = [cell for j, cell in words.items() if (frame[j] == cell).sum() == 1]  # a category would recur
        remark = len(unique) == len(cells) <= max(1, frame.shape[1] // 2)
        if not remark and not any(SUMMARY.fullmatch(cell.strip()) for cell in unique if len(words) == len(unique)):
            break
        rows.insert(0, int(number))
    return rows if len(rows) < len(frame) else []


def _sums(frame: Any, header: list[str] | None, style: Style) -> list[int]:
    """Rows labelled 'total', or else the last row, provided that their numbers are sums of the rows above."""
    labelled = np.zeros(len(frame), dtype=bool)
    for j in frame.columns[:3]:
        if _is_text(frame[j]):
            distinct = frame[j].unique()
            labels = [cell for cell in distinct if isinstance(cell, str) and "total" in cell.lower()]
            labelled |= frame[j].isin(labels).to_numpy()
    numbers = [frame[j] for j in frame.columns if frame[j].dtype.kind in "iuf"]
    if labelled.any():
        texts = [read_series(frame[j], style) for j in frame.columns if _is_text(frame[j])]
        numbers += [column.values for column in texts if not column.levels]
    columns = [np.asarray(values, dtype=np.float64) for values in numbers]
    if labelled.any() and any(_are_subtotals(values, labelled) for values in columns):
        return list(frame.index[labelled])
    filled = [values for values in columns if not np.isnan(values[-1])]
    if len(frame) > 5 and sum(map(_ends_in_sum, filled)) > len(filled) / 2:
        return [int(frame.index[-1])]
    return []


def _are_subtotals(values: NDArray[np.float64], labelled: NDArray[np.bool_]) -> bool:
    running = np.cumsum(np.where(labelled | ~np.isfinite(values), 0, values))[labelled]
    parts = np.diff(running, prepend=0)
    agree = np.isclose(values[labelled], parts, rtol=1e-4) | np.isclose(values[labelled], running, rtol=1e-4)
    return bool(agree.all() and running.any())


def _ends_in_sum(values: NDArray[np.float64]) -> bool:
    above = values[:-1][np.isfinite(values[:-1])]
    return bool(np.count_nonzero(above) > 4 and values[-1] != 0 and np.isclose(values[-1], above.sum(), 1e-6, 0))
