"""A look, in Textual's terms: a theme whose variables are the roles' colours, and a filter for plainer glyphs."""

from functools import cache, lru_cache

from rich.cells import cell_len, set_cell_size
from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from bvtui.render.theme import Look
from bvtui.views.common.text import Line, Spell


def _css(colour: RichColor | None) -> str:
    return Color.from_rich_color(colour).hex if colour else "ansi_default"


def textual_theme(look: Look) -> Theme:
    text, lit = look.style("text"), look.style("text", lit=True)
    variables = {role: _css(look.style(role).color) for role in ("title", "dim", "faint", "border", "best")}
    variables |= {"lit": _css(lit.bgcolor), "lit-style": "reverse" if lit.reverse else "not reverse"}
    variables["chosen-style"] = "bold underline" if lit.reverse else "bold"  # an OptionList ignores reverse video
    variables |= {"ansi-foreground": _css(text.color), "ansi-background": _css(text.bgcolor)}
    return Theme(
        look.theme,
        primary=_css(look.style("accent").color),
        error=_css(look.style("bad").color),
        foreground=_css(text.color),
        background=_css(text.bgcolor),
        dark=look.theme != "light",
        ansi=True,  # the terminal's sixteen colours are passed on as they are
        variables=variables,
    )


def styled(line: Line, look: Look) -> Text:
    """A line as Rich text in its roles' colours, with no background. The words are never parsed as markup."""
    text = Text()
    for words, role in line:
        style = look.style(role)
        text.append(look.spell(words), Style(color=style.color, bold=style.bold, dim=style.dim))
    return text


@cache
class PlainGlyphs(LineFilter):
    """Replaces glyphs that the glyph set lacks, keeping their widths, in Textual's borders, scroll bars and inputs."""

    def __init__(self, spell: Spell) -> None:
        super().__init__()
        self._spell = spell

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(_respell(text, self._spell), style) for text, style, _ in segments]


@lru_cache(maxsize=1024)
def _respell(text: str, spell: Spell) -> str:
    return "".join(set_cell_size(spell(character), cell_len(character)) for character in text)
