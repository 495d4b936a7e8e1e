"""A small made-up table, and ways to save it."""

import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

HEADER = ["area", "age", "district", "price"]
DISTRICTS = ("centre", "north", "south")
ROWS = [[30.5 + 7.25 * (i * 5 % 13), i * 7 % 11, DISTRICTS[i % 3], 1000.25 + 950 * (i * i % 17)] for i in range(14)]
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def saved(rows, separator=",", number=str, name="t.csv", end="\n", encoding="utf-8"):
    lines = [separator.join(number(cell) if isinstance(cell, float) else str(cell) for cell in row) for row in rows]
    Path(name).write_bytes((end.join(lines) + end).encode(encoding))
    return name


def workbook(**sheets):
    """The least that makes an xlsx file."""
    with zipfile.ZipFile("t.xlsx", "w") as archive:
        listed = "".join(f'<sheet name="{title}" r:id="{title}"/>' for title in sheets)
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns="{MAIN}" xmlns:r="{RELATED}"><sheets>{listed}</sheets></workbook>'
        )
        links = "".join(_link(title, "worksheet", f"worksheets/{title}.xml") for title in sheets)
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr(
            "_rels/.rels", f"<Relationships>{_link('a', 'officeDocument', 'xl/workbook.xml')}</Relationships>"
        )
        for title, rows in sheets.items():
            data = "".join(_row(number, row) for number, row in enumerate(rows, 1))
            archive.writestr(f"xl/worksheets/{title}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")
    return "t.xlsx"


def _link(name, kind, target):
    return f'<Relationship Id="{name}" Type="{RELATED}/{kind}" Target="{target}"/>'


def _row(number, row):
    cells = ""
    for letter, cell in zip("ABCDEFGH", row, strict=False):
        if not isinstance(cell, str):
            cells += f'<c r="{letter}{number}"><v>{cell}</v></c>'
        elif cell:
            cells += f'<c r="{letter}{number}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
    return f'<row r="{number}">{cells}</row>'


def with_column(name, cells):
    return [[name, *HEADER], *([cell, *row] for cell, row in zip(cells, ROWS, strict=True))]


def with_cell(row, column, cell):
    """`row` is numbered as in the file."""
    rows = [list(each) for each in (HEADER, *ROWS)]
    rows[row - 1][HEADER.index(column)] = cell
    return rows


def assert_flats(clean, rows=ROWS, dropped=0):
    assert (clean.inputs, clean.target, clean.dropped) == (tuple(HEADER[:3]), "price", dropped)
    assert (clean.levels, clean.classes) == (((), (), DISTRICTS), ())
    np.testing.assert_array_equal(clean.numbers, [[row[0], row[1], DISTRICTS.index(row[2])] for row in rows])
    np.testing.assert_array_equal(clean.y, [row[3] for row in rows])
