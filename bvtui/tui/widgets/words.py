"""Text that follows the numbers: the sentence, or a lesson's caption."""

from textual.widgets import Static

from bvtui.lessons.lesson import Lesson, Stop
from bvtui.render.cells.canvas import wrap
from bvtui.render.theme import Look
from bvtui.tui.themes import styled
from bvtui.views.common.text import Line


def hints(*pairs: tuple[str, str]) -> Line:
    """Keys and their meanings, for the edge of a box."""
    line: Line = []
    for key, meaning in pairs:
        line += [(f"  {key}" if line else key, "accent"), (f" {meaning}", "dim")]
    return line


class Words(Static):
    """Text that is set in every frame, but repaints only when it has changed."""

    _said: tuple[Line, Look] | None = None

    def say(self, line: Line, look: Look) -> None:
        if (line, look) != self._said:
            self._said = line, look
            text = styled(line, look)
            reshaped = text.plain.count("\n") != str(self.content).count("\n")
            stretched = self.styles.is_auto_width and len(text) != len(str(self.content))
            self.update(text, layout=reshaped or stretched)

    def say_wrapped(self, text: str, role: str, width: int, look: Look) -> None:
        self.say([("\n".join(wrap(look.spell(text), width)), role)], look)


class Caption(Words):
    _framed: object = None

    def frame(self, lesson: Lesson, stop: Stop, as_in_lesson: bool, look: Look) -> None:
        if self._framed == (stop, as_in_lesson, look):
            return
        self._framed = stop, as_in_lesson, look
        place = f" · {stop.step} of {lesson.steps}" + (" · predict" if stop.asking else "")
        keys = [("PgUp", "back"), ("t", "steps"), ("?", "help")]
        if stop is not lesson.stops[-1]:
            keys.insert(0, ("PgDn", "reveal" if stop.asking else "next"))
        warning = [] if as_in_lesson else [("  changed from the lesson", "warning")]
        self.border_title = styled([(stop.title or lesson.title, "title"), (place, "text")], look)
        self.border_subtitle = styled(hints(*keys) + warning, look)
        self.set_class(stop.asking, "-asking")
