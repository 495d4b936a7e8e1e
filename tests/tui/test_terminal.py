"""The installed command in a real pty, through SSH, and inside tmux."""

import base64
import os
import re
import shutil
import signal
import subprocess
import sys
import termios
from pathlib import Path

import psutil
import pytest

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


def wait_for_rest(terminal):
    """Until the limit has come too."""
    for _ in range(30):
        before = terminal.cpu_seconds()
        if terminal.read_for(0.6) == 0 and terminal.cpu_seconds() - before < 0.03:
            return
    raise AssertionError("it never rests")


def test_it_runs_rests_and_hands_over_its_command():
    with Terminal([BVTUI], 120, 36, {"COLUMNS": "20", "LINES": "5"}) as terminal:
        terminal.wait_for("Fits · degree 3")
        terminal.press("f")
        terminal.wait_for("(?s)4,000 / 4,000.*Degree 3 is best")
        wait_for_rest(terminal)
        before = terminal.cpu_seconds()
        assert terminal.read_for(1) == 0 and terminal.cpu_seconds() - before < 0.05
        (row,) = (y for y, line in enumerate(terminal.text().splitlines(), 1) if re.match(r"\W+6 .* = ", line))
        terminal.press(f"\x1b[<0;6;{row}M\x1b[<0;6;{row}m")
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
        ({"LC_ALL": "C"}, rb"38;5;", rb"[\x80-\xff]"),
        ({"LANG": "POSIX"}, rb"38;5;", rb"[\x80-\xff]"),
        ({"TERM": "linux"}, "▀".encode(), rb"\xe2[\xa0-\xa3]|[34]8;[25];|\xe2\x95\xad"),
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
        for key, word in (("?", "Help"), ("x\x10", "Commands"), ("view\r\r", "accept")):
            terminal.press(key)
            terminal.wait_for(word)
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
    script = (
        "import bvtui, bvtui.tui.commands.controller as c; "
        "c.Controller.step_candidate = lambda *_: len(1); bvtui.explore()"
    )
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
        terminal.wait_for("(?s)1 Explore.*Fits · degree 3.*q quit")
        terminal.press("]")
        terminal.wait_for("Fits · degree 4")


def test_ctrl_z_under_a_wrapper_script_returns_to_the_shell():
    Path("wrapper.sh").write_text(f"{BVTUI}\necho wrapper ended\n")
    with Terminal(["bash", "--norc", "-i"], env={"PS1": "ready> "}) as terminal:
        terminal.press("sh wrapper.sh\r")
        terminal.wait_for(BRAILLE)
        terminal.press("ctrl+z")
        terminal.wait_for(r"Stopped.*\nready> ")
        terminal.press("bg; sleep 0.3; clear; echo back$((1 + 1)); fg\r")
        terminal.wait_for("(?s)1 Explore.*Fits · degree 3.*q quit")
        terminal.press("q")
        terminal.wait_for("wrapper ended")


def test_ctrl_z_without_a_shell_goes_on():
    with Terminal([BVTUI]) as terminal:
        terminal.wait_for(BRAILLE)
        terminal.press("ctrl+z")
        while terminal.output.count(b"\x1b[?2004h") < 2:
            assert terminal.read_for(2)
        terminal.press("]")
        terminal.wait_for("Fits · degree 4")


def test_a_late_answer_does_not_reach_the_shell():
    with Terminal(["sh", "-c", f"{BVTUI}; echo ended; cat"], answers=False) as terminal:
        while b"\x1b[6n" not in terminal.output:
            terminal.read_for(0.01)
        terminal.press("q")
        terminal.read_for(0.7)
        terminal.press("\x1b[24;80R")
        terminal.wait_for("ended")
        terminal.read_for(0.2)
        assert b";80R" not in terminal.output


def test_stray_bytes_and_bare_modifiers_are_harmless():
    with Terminal([BVTUI, "--arrived", "5"]) as terminal:
        terminal.wait_for("Fits · degree 3")
        os.write(terminal.fd, b"\xe9]\x1b[M \xc8\xa0\xff]")  # Latin-1, and an old mouse report from far right
        terminal.wait_for("Fits · degree [45]")
        terminal.press("?")
        terminal.wait_for("Help")
        terminal.press("\x1b[57441;2u\x1b[57443;3u")  # Shift and Alt, as the kitty protocol sends them
        terminal.read_for(0.5)
        assert "Help" in terminal.text()


def test_quitting_waits_for_a_file_that_is_being_saved():
    with Terminal([BVTUI, "--arrived", "20"]) as terminal:
        terminal.wait_for(BRAILLE)
        terminal.press("epng\r\rq")
        assert terminal.wait_for_exit(60) == 0
    assert Path("bvtui.png").read_bytes().endswith(b"IEND\xaeB`\x82") and b"Saved" in terminal.output


def test_a_key_sends_little_more_than_what_it_changes():
    with Terminal([BVTUI, "--arrived", "4000"], 120, 36) as terminal:
        terminal.wait_for("Degree 3 is best")
        wait_for_rest(terminal)
        before, sent = terminal.text(), len(terminal.output)
        terminal.press("enter")
        terminal.wait_for("accept")
        wait_for_rest(terminal)  # no cursor blinks
        terminal.press("escape")
        wait_for_rest(terminal)
        assert terminal.text() == before
        assert len(terminal.output) - sent < 120 * 36  # Textual repainted every cell, twice


SCRIPT = """
import asyncio, gc, os, signal, sys, threading, time, bvtui

def traces():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    settings = signal.set_wakeup_fd(-1), sys.getswitchinterval(), gc.get_threshold(), dict(os.environ)
    return handlers, settings, sys.stdout, sys.stderr

for number in (signal.SIGTERM, signal.SIGWINCH, signal.SIGHUP):
    signal.signal(number, lambda *_: None)
asyncio.set_event_loop(loop := asyncio.new_event_loop())
before = traces()
bvtui.explore(datasets=5)
assert traces() == before and asyncio.get_event_loop() is loop and not loop.is_closed()
while threading.active_count() > 1:
    time.sleep(0.01)
print("no traces", flush=True)
time.sleep(1)
open("survived", "w")
"""


def test_a_script_is_left_as_it_was():
    with Terminal([sys.executable, "-c", SCRIPT], env={"COLUMNS": "20"}) as terminal:
        terminal.wait_for(BRAILLE)
        terminal.press("q")
        terminal.wait_for("no traces")
        terminal.hang_up()
        terminal.process.wait(10)
    assert Path("survived").exists()


def test_frames_are_dropped_while_the_terminal_lags():
    with Terminal([BVTUI, "--datasets", "1e6"]) as terminal:
        terminal.wait_for(r"\d\d / 1,000,000")
        terminal.answers = False
        asked = terminal.output.count(b"\x1b[6n")
        while terminal.read_for(0.5):
            assert terminal.output.count(b"\x1b[6n") < asked + 20
        assert terminal.read_for(1) == 0
        terminal.answers = True
        terminal.press("\x1b[1;1R" * (terminal.output.count(b"\x1b[6n") - asked))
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
