"""What is sent is checked against a terminal emulator that was given everything."""

import pyte
from hypothesis import given
from hypothesis import strategies as st

from bvtui.tui.terminal.changed_cells import ChangedCells

WIDTH, HEIGHT = 24, 3
STYLES = ["", "1", "38;5;9", "1;38;5;80;48;5;233", "38;5;1;48;5;233", "7;31", "97;107", "4", "39;49", "38;2;1;2;3;40"]
WORDS = st.sampled_from(["ab", "  ", "a ", " ⣿", "偏", "f̂x"])  # each two cells wide
RUNS = st.lists(st.tuples(st.sampled_from(STYLES), WORDS), min_size=1, max_size=6)
SPANS = st.tuples(st.integers(0, 6), st.integers(0, HEIGHT - 1), RUNS)


def frame(*spans):
    """As Textual writes one."""
    text = ""
    for x, y, runs in spans:
        text += f"\x1b[{y + 1};{2 * x + 1}H"
        text += "".join(f"\x1b[{style}m{words}\x1b[0m" if style else words for style, words in runs)
    return text


def seen(data):
    """Of a plain blank, only the background shows. The last line shows the style that is left set."""
    screen = pyte.Screen(WIDTH + 1, HEIGHT + 1)
    pyte.Stream(screen).feed(f"{data}\x1b[{HEIGHT + 1};1Hend")
    cells = [screen.buffer[y][x] for y in range(HEIGHT + 1) for x in range(WIDTH)]
    return [cell.bg if cell.data == " " and not (cell.reverse or cell.underscore) else cell for cell in cells]


@given(st.lists(st.tuples(st.lists(SPANS, max_size=3), st.booleans()), max_size=5))
def test_the_terminal_ends_up_with_the_same_picture_whichever_frames_are_dropped(frames):
    mirror, everything, sent = ChangedCells(WIDTH, HEIGHT), "", ""
    for spans, dropped in frames:
        everything += frame(*spans)
        mirror.draw(frame(*spans))
        if not dropped:
            sent += mirror.squeeze()
    assert seen(sent + mirror.squeeze()) == seen(everything)


def test_only_the_cells_that_changed_are_sent():
    mirror = ChangedCells(WIDTH, HEIGHT)
    for count in ("41", "42"):
        sent = mirror.squeeze()
        mirror.draw(frame((0, 1, [("", f"datasets so far: {count}")])))
    assert "datasets so far: 41" in sent
    assert mirror.squeeze() == "\x1b[2;19H2"
    assert mirror.squeeze() == ""


def test_a_style_is_not_restated():
    mirror = ChangedCells(WIDTH, HEIGHT)
    mirror.draw(frame((0, 0, [("38;5;9;48;5;233", "a"), ("38;5;1;48;5;233", " "), ("38;5;9;48;5;233", "b")] * 5)))
    sent = mirror.squeeze()
    assert (sent.count("48;5;233"), sent.count("38;5;9"), sent.count("38;5;1")) == (1, 1, 0)
