"""The installed command in a real pty, through SSH, and inside tmux."""

import base64
import re
import shutil
import signal
import subprocess
import sys
import termios

import psutil
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bvtui.tui.squeeze import squeeze
from tests.support.ssh import SSHD, ssh_server
from tests.support.terminal import BVTUI, Terminal

BRAILLE = "[\u2801-\u28ff]"


def restored(terminal):
    modes = dict(re.findall(rb"\x1b\[\?(1049|1000|25)([hl])", terminal.output))
    return modes == {b"1049": b"l", b"1000": b"l", b"25": b"h"} and termios.tcgetattr(terminal.fd)[3] & termios.ECHO


def gone(process, seconds=2):
    try:
        return process.wait(seconds) or True
    except psutil.TimeoutExpired:
        return process.status() == psutil.STATUS_ZOMBIE


def test_it_runs_rests_and_hands_over_its_command():
    with Terminal([BVTUI], 120, 36, {"COLUMNS": "20", "LINES": "5"}) as terminal:
        terminal.wait_for("Fits · degree 3")
        terminal.press("f")
        terminal.wait_for(r"(?s)0\.2697.*Degree 3 is best")  # the limit has come too
        terminal.read_for(0.5)
        before = terminal.cpu_seconds()
        assert terminal.read_for(1) == 0 and terminal.cpu_seconds() - before < 0.05
        terminal.press("\x1b[<0;6;30M")  # a click on a row of the table
        terminal.wait_for("Fits · degree 6")
        terminal.press("y")
        terminal.wait_for("bvtui --degree 6")
        assert b"\x1b]52;c;" + base64.b64encode(b"bvtui --degree 6") in terminal.output
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 0 and restored(terminal)
        assert terminal.output.endswith(b"bvtui --degree 6\r\n")


@pytest.mark.parametrize(
    ("env", "present", "absent"),
    [
        ({"PYTHONIOENCODING": "ascii"}, rb"38;5;", rb"[\x80-\xff]|\\u"),
        ({"BVTUI_GLYPHS": "ascii"}, rb"38;5;", rb"[\x80-\xff]"),
        ({"TERM": "linux"}, "▀".encode(), rb"\xe2[\xa0-\xa3]|38;5;"),
        ({"NO_COLOR": "1"}, rb"\xe2[\xa0-\xa3]", rb"[\[;]([34][0-8]|9[0-7])[;0-9]*m"),
        ({"BVTUI_THEME": "terminal"}, rb"[\[;]31[;m]", rb"[34]8;[25];"),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_plainer_terminals(env, present, absent):
    with Terminal([BVTUI, "--arrived", "50"], env=env) as terminal:
        terminal.wait_for("variance")
        terminal.press("2")
        terminal.wait_for("by construction")
        assert re.search(present, terminal.output) and not re.search(absent, terminal.output)


def test_a_dumb_terminal_is_refused():
    with Terminal([BVTUI], env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 2 and b"bvtui run" in terminal.output and b"\x1b" not in terminal.output


@pytest.mark.parametrize("sighup", [True, False])
def test_it_goes_when_the_terminal_does(sighup):
    with Terminal([BVTUI, "--model", "bagging"], controlling=sighup) as terminal:
        terminal.wait_for(BRAILLE)
        terminal.press("f")
        terminal.read_for(0.3)
        family = terminal.family()
        terminal.hang_up()
        assert all(gone(member) for member in family)


def test_sigterm_restores_the_terminal():
    with Terminal([BVTUI]) as terminal:
        terminal.wait_for(BRAILLE)
        terminal.process.send_signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 143 and restored(terminal)


def test_a_crash_restores_the_terminal():
    script = "import bvtui, bvtui.tui.controller as c; c.Controller.select = None; bvtui.explore()"
    with Terminal([sys.executable, "-c", script]) as terminal:
        terminal.wait_for(BRAILLE)
        terminal.press("]")
        assert terminal.wait_for_exit() == 1 and restored(terminal) and b"TypeError" in terminal.output


def test_ctrl_z_and_fg():
    with Terminal(["bash", "--norc", "-i"], env={"PS1": "ready> "}) as terminal:
        terminal.press(f"{BVTUI}\r")
        terminal.wait_for(BRAILLE)
        terminal.press("ctrl+z")
        terminal.wait_for("Stopped")
        terminal.read_for(0.3)
        assert b";1R" not in terminal.output  # no answer to a cursor query reached the shell
        terminal.press("clear; fg\r")
        terminal.wait_for("(?s)bvtui  1 Explore.*Fits · degree 3.*q quit")
        terminal.press("]")
        terminal.wait_for("Fits · degree 4")


def test_frames_are_dropped_while_the_terminal_lags():
    with Terminal([BVTUI, "--datasets", "1e6"]) as terminal:
        terminal.wait_for(r"\d\d / 1,000,000")
        terminal.answers = False
        terminal.read_for(0.5)
        assert terminal.read_for(1) < 1000
        terminal.answers = True
        terminal.press("\x1b[1;1R" * 3)
        assert terminal.read_for(1) > 1000


def exercise(terminal):
    """Start, keys and a resize."""
    terminal.wait_for("Fits · degree 3")
    terminal.press("f]")
    terminal.wait_for("(?s)4,000 / 4,000.*Fits · degree 4")
    assert "World" not in terminal.text()
    terminal.resize(120, 36)
    terminal.wait_for("World")


def find(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [])[1:] == [BVTUI, "--seed", marker]]


@pytest.mark.skipif(not SSHD, reason="needs OpenSSH's server and client (Debian: openssh-server)")
def test_through_ssh(tmp_path):
    with ssh_server(tmp_path, 32_000) as ssh, Terminal([*ssh, f"exec {BVTUI} --seed 2201"], 80, 24) as terminal:
        exercise(terminal)
        (remote,) = find("2201")
        terminal.process.kill()
        assert gone(remote)


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_inside_tmux(tmp_path):
    tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(tmp_path / "socket")]
    try:
        with Terminal([*tmux, "new", f"exec {BVTUI} --seed 2202"], 80, 25, answers=False) as terminal:
            exercise(terminal)
            (inner,) = find("2202")
            terminal.hang_up()
            assert not gone(inner, 0.3)  # tmux keeps it for the next attach
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)
    assert gone(inner)


STYLES = ["1", "38;5;9", "1;38;5;80;48;5;233", "38;5;1;48;5;233", "7;31", "97;107", "2", "38;2;1;2;3;40"]


@given(
    st.lists(
        st.one_of(
            st.sampled_from(STYLES).map(lambda s: f"\x1b[{s}mab\x1b[0m"), st.sampled_from(["c", "\x1b[2;3H", "\n"])
        )
    )
)
def test_squeezing_keeps_the_picture(pieces):
    def shown(data):
        screen = pyte.Screen(200, 60)
        pyte.Stream(screen).feed(data + "end")
        return {y: dict(row) for y, row in screen.buffer.items()}

    assert shown(squeeze("".join(pieces))) == shown("".join(pieces))
