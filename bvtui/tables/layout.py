"""Finding the table in the first rows of a file: its header, and where its data starts."""

import re
from collections import Counter
from dataclasses import dataclass

from bvtui.tables.cell_formats import AMOUNT, DATE, MISSING_NUMBER, NUMBER, decimal_mark, is_number, is_word, to_numbers

HEAD = 200  # rows at the top of a file that are searched for the header

Grid = list[list[str]]  # cells without spaces round them


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    start: int  # index of the first row of data
    numeric: list[int]  # the columns that are mostly numbers
    notes: tuple[str, ...]


def usual_width(grid: Grid) -> int:
    """The commonest number of cells in a row."""
    widths = Counter(len(row) for row in grid if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_layout(rows: Grid) -> Layout:
    """Find the header and the first row of data. `rows` must have at least one filled cell.

    Column types are judged from the last two thirds of the filled rows, which are assumed to be data. Hence the
    manual's limit: at most 60 rows above the header (under HEAD / 3), and fewer than half as many as below it.
    """
    width = usual_width(rows)
    grid = [row + [""] * (width - len(row)) for row in rows]
    filled = [i for i, row in enumerate(grid) if any(row)]
    body = [grid[i] for i in filled[len(filled) // 3 :]]
    numeric = [j for j in range(width) if _mostly_numbers([row[j] for row in body])]
    typical = sorted(_count(row) for row in body)[len(body) // 2]
    full = [i for i in filled if _count(grid[i]) > typical / 2]
    top = _header_row(grid, full, numeric, width)
    first = full[0] if top is None else top
    notes = []
    if titles := [i for i in filled if i < first]:
        notes.append(f"Skipped {row_numbers([i + 1 for i in titles])} above the table.")
    if top is None:
        return Layout(None, first, numeric, (*notes, "There is no header, so the columns are named by number."))
    start = top + 1
    for i in [i for i in filled if i > top][:2]:
        if not _is_units(grid[i], grid[i + 1 :], numeric):
            break
        notes.append(f"Skipped row {i + 1}, which has units or labels in place of numbers.")
        start = i + 1
    return Layout(rows[top], start, numeric, tuple(notes))


def row_numbers(rows: list[int]) -> str:
    if len(rows) == 1:
        return f"row {rows[0]}"
    if len(rows) > 4:
        return f"{len(rows)} rows from row {rows[0]} to row {rows[-1]}"
    return f"rows {', '.join(map(str, rows[:-1]))} and {rows[-1]}"


def _count(row: list[str]) -> int:
    return sum(map(bool, row))


def _mostly_numbers(cells: list[str]) -> bool:
    given = [cell for cell in cells[:: len(cells) // 40 + 1] if cell.lower() not in MISSING_NUMBER]
    return sum(map(is_number, given)) > len(given) / 2


def _header_row(grid: Grid, full: list[int], numeric: list[int], width: int) -> int | None:
    """The header's index, or None: of the rows above the numbers, the one that names most columns."""
    if not numeric:
        widest = max(full[:10], key=lambda i: _count(grid[i][:width]))
        return None if _recurs(grid[widest], grid[widest + 1 :]) > width / 2 else widest
    candidates = []
    for i in full:
        if _is_setting(grid[i], grid[full[len(full) * 2 // 3]]):
            continue
        if _are_names(grid[i], grid[i + 1 :], numeric):
            candidates.append(i)
        elif any(is_number(grid[i][j]) for j in numeric):
            break

    def merit(i: int) -> tuple[int, ...]:
        """A title can be as wide as the header, but is then a comment, or has an empty row under it."""
        gaps_above = sum(not any(row) for row in grid[:i])
        comment = grid[i][0].startswith("#")
        fits = not any(grid[i][width + 1 :])
        return fits, _count(grid[i][:width]), not comment, gaps_above, i if comment else -i

    return max(candidates, key=merit, default=None)


def _is_setting(row: list[str], data: list[str]) -> bool:
    """Whether `row` is a name and a value, such as 'Sample rate,50', and is shaped unlike the typical row `data`."""
    if _count(row) != 2 or not is_word(row[0]) or not is_number(row[1]):
        return False
    return _count(data) > 2 or is_number(data[0])


def _are_names(row: list[str], below: Grid, numeric: list[int]) -> bool:
    """Whether the cells over the columns of numbers are their names. A name can be a number, such as a year."""
    words = [row[j] for j in numeric if is_word(row[j])]
    numbered = [j for j in numeric if is_number(row[j])]
    if not numbered:
        return bool(words)
    numbers = [row[j] for j in numbered]
    years = all(re.fullmatch(r"(19|20)\d\d", number) for number in numbers)
    start = int(numbers[0]) if re.fullmatch("[0-9]{1,4}", numbers[0]) else 0
    counting = len(numbers) > 2 and numbers == [str(start + step) for step in range(len(numbers))]
    if counting and (words or years or start == 0):
        return True
    return bool(words or years) and all(_stands_out(row[j], [other[j] for other in below[:50]]) for j in numbered)


def _stands_out(cell: str, others: list[str]) -> bool:
    """Whether the number in `cell` lies outside the others' range by more than that range's width."""
    mark = decimal_mark([cell, *others]) or "."
    values = to_numbers(list(filter(NUMBER[mark].fullmatch, [cell, *others])), mark).tolist()
    if len(values) < 3:
        return False
    low, high = min(values[1:]), max(values[1:])
    return not 2 * low - high <= values[0] <= 2 * high - low


def _is_units(row: list[str], below: Grid, numeric: list[int]) -> bool:
    cells = [row[j] for j in numeric]
    words = [cell for cell in cells if is_word(cell)]
    if not words or any(map(is_number, cells)) or any(map(DATE.fullmatch, row)):
        return False
    return not _recurs(row, below) and not all(map(AMOUNT.fullmatch, words))


def _recurs(row: list[str], below: Grid) -> int:
    """How many of a row's words recur lower in their own columns. Categories recur; column names do not."""
    others = [other for other in below if other != row]
    return sum(is_word(cell) and any(other[j : j + 1] == [cell] for other in others) for j, cell in enumerate(row))
