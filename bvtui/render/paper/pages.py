"""Whole figures and handouts. Nothing here uses pyplot, so no window opens and any thread may call it."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from rich.cells import cell_len

from bvtui.render.cells.canvas import wrap
from bvtui.render.paper import inks
from bvtui.render.paper.charts import draw_chart
from bvtui.render.paper.tables import draw_table, table_lines
from bvtui.views.common.chart import Chart
from bvtui.views.common.scene import Scene
from bvtui.views.common.text_table import TextTable
from bvtui.views.page import Page, Row, rows_of, statement

# In inches.
CHART_HEIGHT, LINE_HEIGHT, MARGIN = 4.2, 0.27, 0.12
PAGE = (11, 8.27)  # fits both A4 and US letter
DPI = 200
FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Droid Sans Fallback")
TRUETYPE: Any = {"pdf.fonttype": 42}  # publishers refuse matplotlib's default, Type 3


class ShownFigure(Figure):
    def _repr_png_(self) -> bytes:
        """So that a notebook shows it without pyplot."""
        return to_bytes(self, "png", dpi=100)


def _height(row: Row) -> float:
    lines = [table_lines(picture) for picture in row if isinstance(picture, TextTable)]
    tables = 0.5 + LINE_HEIGHT * max(lines, default=0)
    return tables if len(lines) == len(row) else max(tables, CHART_HEIGHT)


def _draw(figure: Figure, rows: Sequence[Row], left: float, bottom: float, top: float) -> None:
    """Fill the figure inside these margins, which are in inches."""
    width, height = figure.get_size_inches()
    area = (left / width, bottom / height, 1 - 2 * left / width, 1 - (bottom + top) / height)
    figure.set_layout_engine(ConstrainedLayoutEngine(rect=area, wspace=0.05, hspace=0.04))
    grid = figure.add_gridspec(len(rows), 1, height_ratios=[_height(row) - _trimmings(row) for row in rows])
    for index, row in enumerate(rows):
        cells = grid[index].subgridspec(1, len(row))
        points = 72 * (width - 2 * left) / len(row)
        for place, picture in enumerate(row):
            axes = figure.add_subplot(cells[place])
            if isinstance(picture, Chart):
                draw_chart(axes, picture, int(points / 6.2))
            else:
                draw_table(axes, picture, 0.94 * points)


def _trimmings(row: Row) -> float:
    """The inches of a row's height that titles, labels and legends take."""
    return 0.4 if all(isinstance(picture, TextTable) for picture in row) else 1.3


def _paragraph(figure: Figure, text: str, x: float, y: float, size: float, colour: str, slanted: bool = False) -> float:
    """Write upwards from y, in inches, and give where the text ends."""
    if not text:
        return y
    # There are 72 points to an inch, and an average letter is taken to be 0.53 of the font size wide.
    lines = wrap(text, int(72 * (figure.get_figwidth() - 2 * x) / (0.53 * size)))
    style = "italic" if slanted else "normal"
    written = figure.text(x, y, "\n".join(lines), size=size, color=colour, style=style, va="bottom", linespacing=1.4)
    written.set_transform(figure.dpi_scale_trans)
    return y + len(lines) * 1.45 * size / 72 + 0.08


def _as_plain_text(figure: Figure) -> None:
    """A caption's $ and \\ are never read as mathematics."""
    for text in figure.findobj(Text):
        text.set(parse_math=False, usetex=False, fontfamily=FONTS[0])
        if cell_len(text.get_text()) > len(text.get_text()):  # it has East Asian letters, which that font lacks
            text.set_fontfamily([name for name in FONTS if name in get_font_names()])


def figure_of(scene: Scene) -> Figure:
    rows = rows_of(scene, tables=False)
    alone = len(rows) == 1 and len(rows[0]) == 1 and isinstance(rows[0][0], Chart)
    size = (7.2, 5) if alone else (PAGE[0], sum(map(_height, rows)) + 0.5)
    figure = ShownFigure(figsize=size, facecolor="white")
    bottom = _paragraph(figure, statement(scene), MARGIN, MARGIN, 8, inks.GREY)
    _draw(figure, rows, MARGIN, bottom, MARGIN)
    _as_plain_text(figure)
    return figure


def handout_page(page: Page) -> Figure:
    figure = Figure(figsize=PAGE, facecolor="white")
    margin = 0.65
    figure.text(margin / PAGE[0], 1 - margin / PAGE[1], page.title, size=16, weight="bold", va="center")
    bottom = _paragraph(figure, statement(page.scene), margin, 0.45, 8, inks.GREY) + 0.1
    bottom = _paragraph(figure, page.caption, margin, bottom, 12, inks.BLACK)
    bottom = _paragraph(figure, page.question, margin, bottom, 12, inks.BLUE, slanted=True) + 0.1
    rows = rows_of(page.scene, tables=True)
    top = margin + 0.35
    spare = max(PAGE[1] - top - bottom - 1.3 * sum(map(_height, rows)), 0)
    _draw(figure, rows, margin, bottom + spare / 2, top + spare / 2)
    _as_plain_text(figure)
    return figure


def to_bytes(figure: Figure, suffix: str, dpi: int = DPI) -> bytes:
    out = io.BytesIO()
    with matplotlib.rc_context(TRUETYPE):
        figure.savefig(out, format=suffix, dpi=dpi, facecolor="white")
    return out.getvalue()


def handout(title: str, pages: Iterable[Page]) -> bytes:
    out = io.BytesIO()
    with matplotlib.rc_context(TRUETYPE), PdfPages(out, metadata={"Title": title}) as document:
        for page in pages:
            document.savefig(handout_page(page), dpi=DPI)
    return out.getvalue()
