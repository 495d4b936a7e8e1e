"""Textual repaints whole widgets, and restates the style around every run of text. This sends only what differs."""

import re
from functools import lru_cache
from typing import NamedTuple

from rich.cells import get_character_cell_size, split_graphemes

TOKEN = re.compile(r"\x1b\[([0-9]+);([0-9]+)H|\x1b\[([0-9;]*)m|([^\x1b\n]+)")
CODE = re.compile(r"[34]8;5;[0-9]+|[34]8;2;[0-9]+;[0-9]+;[0-9]+|[0-9]+")
SHOW_ON_BLANKS = {"4", "7", "9"}  # underline, reverse and strike
BRIDGE = 4  # unchanged cells that cost no more to repeat than to jump over


class Pen(NamedTuple):
    """A cell's style as SGR codes, "" being the default. A blank's ink (foreground) is None, since any will do."""

    ink: str | None = ""
    paper: str = ""
    effects: frozenset[str] = frozenset()


Cell = tuple[str, Pen]  # a double-width character is followed by a cell with empty text
UNKNOWN: Cell = ("", Pen())


@lru_cache(maxsize=1024)
def _cells(text: str, style: str) -> list[Cell]:
    codes = [code for code in CODE.findall(style) if code not in ("0", "39", "49")]
    ink = ";".join(code for code in codes if len(code) > 1 and code[0] in "39")
    paper = ";".join(code for code in codes if len(code) > 1 and code[0] in "41")
    pen = Pen(ink, paper, frozenset(code for code in codes if len(code) == 1))
    blank = (" ", pen if pen.effects & SHOW_ON_BLANKS else Pen(None, paper))
    if set(map(get_character_cell_size, text)) == {1}:
        return [blank if character == " " else (character, pen) for character in text]
    cells: list[Cell] = []
    for start, end, width in split_graphemes(text)[0]:
        cells += [(text[start:end], pen), ("", pen)][:width]
    return cells


@lru_cache(maxsize=4096)
def _switch(old: Pen, new: Pen) -> tuple[str, Pen]:
    """The escape sequence that changes the style from `old` to `new`, and the style in force after it."""
    if new.ink is None:
        new = Pen(old.ink, new.paper, old.effects - SHOW_ON_BLANKS)
    codes = []
    if not old.effects <= new.effects:
        codes.append("0")
        old = Pen()
    codes += sorted(new.effects - old.effects)
    if new.ink != old.ink:
        codes.append(new.ink or "39")
    if new.paper != old.paper:
        codes.append(new.paper or "49")
    return (f"\x1b[{';'.join(codes)}m" if codes else ""), new


class ChangedCells:
    """Two grids of cells: what the app has drawn, and what the terminal shows. Only their difference is sent."""

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._wanted = [[UNKNOWN] * width for _ in range(height)]
        self._shown = [[UNKNOWN] * width for _ in range(height)]

    def draw(self, frame: str) -> None:
        """Take in cursor positions, styles and text, as Textual writes them."""
        x = y = 0
        style = ""
        for row, column, codes, text in TOKEN.findall(frame):
            if row:
                x, y = int(column) - 1, int(row) - 1
            elif not text:
                style = codes
            elif y < len(self._wanted) and x < self._width:
                cells = _cells(text, style)[: self._width - x]
                self._wanted[y][x : x + len(cells)] = cells
                x += len(cells)

    def squeeze(self) -> str:
        """The output that brings the terminal up to date, now counted as sent. It starts and ends with no style set."""
        out, pen = [], Pen()
        for y, (wanted, shown) in enumerate(zip(self._wanted, self._shown, strict=True)):
            if wanted == shown:
                continue
            cursor = None
            for x, (text, needed) in enumerate(wanted):
                if wanted[x] == shown[x] or not text:
                    continue
                out.append(_move(wanted, cursor, x, y, pen))
                codes, pen = _switch(pen, needed)
                out.append(codes + text)
                # Terminals disagree on the width of wide and combined characters, so do not count on it.
                cursor = x + 1 if len(text) == 1 and get_character_cell_size(text) == 1 else None
            shown[:] = wanted
        return "".join(out) + _switch(pen, Pen())[0]


def _move(row: list[Cell], cursor: int | None, x: int, y: int, pen: Pen) -> str:
    if cursor is None:
        return f"\x1b[{y + 1};{x + 1}H"
    gap = row[cursor:x]
    if len(gap) <= BRIDGE and all(len(text) == 1 and not _switch(pen, needed)[0] for text, needed in gap):
        return "".join(text for text, _ in gap)
    return f"\x1b[{len(gap)}C"
