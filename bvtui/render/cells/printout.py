"""Cells outside the app: as lines of text for logs and scrollback, and as SVG."""

import io
import re
import sys
from collections.abc import Sequence

from rich.console import Console
from rich.segment import Segment, Segments

from bvtui.render.cells.canvas import Canvas
from bvtui.render.cells.panels import panel
from bvtui.render.display import usable_glyphs
from bvtui.render.theme import Look
from bvtui.views import VIEWS
from bvtui.views.common.scene import Scene

HEIGHT = 18
FONTS = "DejaVu Sans Mono, Menlo, Consolas, monospace"


def print_charts(scene: Scene, glyphs: str | None) -> None:
    console = Console()
    usable = usable_glyphs(sys.stdout.encoding)
    coloured = console.color_system is not None and not console.no_color
    if glyphs not in usable:
        glyphs = usable[0]
    look = Look(glyphs, "terminal", 16 if coloured else 0)
    width = min(max(console.width, 40), 160) if console.is_terminal else 110
    names = VIEWS[scene.settings.view].top
    each = width // len(names)
    canvas = Canvas(width, HEIGHT, look)
    for i, name in enumerate(names):
        canvas.paste(i * each, 0, panel(name, scene, each, HEIGHT, look))
    _print([canvas.segments(y) for y in range(HEIGHT)], console)


def to_svg(lines: Sequence[Sequence[Segment]]) -> str:
    width = max(Segment.get_line_length(list(line)) for line in lines)
    console = Console(file=io.StringIO(), width=width, color_system="truecolor", force_terminal=True, record=True)
    _print([[word for segment in line for word in _words(segment)] for line in lines], console)
    svg = console.export_svg(title="bvtui")
    # Rich's template fetches a font from the web each time the picture is opened.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, count=2, flags=re.DOTALL)
    svg = svg.replace("font-family: Fira Code, monospace", f"font-family: {FONTS}")
    # LibreOffice lends the frame's transparency to its fill, and misplaces the clipping paths, hiding nearly all.
    svg = svg.replace(' stroke="rgba(255,255,255,0.35)"', "")
    return re.sub(r'(<(?:text|g) [^<>]*?) ?clip-path="[^"]*"', r"\1", svg)


def _words(segment: Segment) -> list[Segment]:
    """Split a segment into words and spaces, since an SVG viewer may stretch letters over trailing spaces."""
    return [Segment(part, segment.style) for part in re.findall(r" +|[^ ]+", segment.text)]


def _print(lines: Sequence[Sequence[Segment]], console: Console) -> None:
    for line in lines:
        console.print(Segments([*line, Segment.line()]), crop=False)
