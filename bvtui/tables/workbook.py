"""The cells of an xlsx workbook."""

from pathlib import Path
from typing import Any

from bvtui.errors import InputError, quote
from bvtui.tables.cell_formats import decimal_mark
from bvtui.tables.column_types import number_name
from bvtui.tables.delimited import Body
from bvtui.tables.layout import HEAD, find_layout
from bvtui.tables.parsed_table import check_size, library, listing

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read_workbook(path: Path, name: str) -> Body:
    pd = library("pandas", "pandas", "data")
    calamine = library("python_calamine", "python-calamine", "data")
    try:
        with calamine.CalamineWorkbook.from_path(path) as book:
            visible = calamine.SheetVisibleEnum.Visible
            titles = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
            sheet = _first_table(book, titles)
    except calamine.CalamineError as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}); copy the table to a new one", "data"
        ) from None
    check_size(name, sheet.height - 1, sheet.width)
    rows = sheet.to_python()
    grid = [[_text(cell) for cell in row] for row in rows[:HEAD]]
    if not any(map(any, grid)):
        raise InputError(f"{name} is empty", "data")
    above = sheet.start[0]
    layout = find_layout([[] for _ in range(above)] + grid)
    rows = rows[layout.start - above :]
    frame = pd.DataFrame(rows, index=pd.RangeIndex(layout.start + 1, layout.start + 1 + len(rows)), dtype=object)
    frame = frame.mask(frame == "").infer_objects()
    notes = layout.notes
    if others := [title for title in titles if title != sheet.name]:
        notes = (
            f"Read the sheet {quote(sheet.name)}, and not {listing(others)}; to use another, put it first.",
            *notes,
        )
    mark = decimal_mark(cell.strip() for row in rows[:50] for cell in row if isinstance(cell, str))
    return Body(frame, layout.header, mark, notes)


def _first_table(book: Any, titles: list[str]) -> Any:
    """The first sheet with at least 2 columns and 30 rows, which skips a cover or a summary; or else the largest."""
    sheets = []
    for title in titles or book.sheet_names:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        if sheet.width >= 2 and sheet.height >= 30:
            return sheet
        sheets.append(sheet)
    return max(sheets, key=lambda sheet: sheet.height * (sheet.width - 1))


def _text(cell: object) -> str:
    return number_name(cell) if isinstance(cell, float) else str(cell).strip()
