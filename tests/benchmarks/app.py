"""What the explorer costs its terminal, at 120×40 in true colour, beside the same idea written the obvious way."""

import collections
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.ssh import SSHD, ssh_server
from tests.support.terminal import BVTUI, Terminal

WINDOW_SECONDS = 4
ENV = {"COLORTERM": "truecolor"}
PLAIN_VENV = Path(__file__).parents[2] / ".venv-plain"
MAP = ["--task", "classify", "--n", "100", "--degree", "3"]
HELD_KEYS, REPEAT = 45, 1 / 30


def plain_app():
    """It needs plotext 5, and so an environment of its own."""
    if not PLAIN_VENV.exists():
        subprocess.run([sys.executable, "-m", "venv", PLAIN_VENV], check=True)
        subprocess.run([PLAIN_VENV / "bin/pip", "install", "-q", "textual", "numpy", "textual-plotext"], check=True)
    return [str(PLAIN_VENV / "bin/python"), str(Path(__file__).with_name("plain_app.py"))]


def first_chart_ms(argv):
    with Terminal(argv, env=ENV) as terminal:
        terminal.read_for(1.5)
        return 1e3 * (terminal.first_showed("[\u2801-\u28ff]") - terminal.started)


def key_ms(terminal, key, degree, wait=0.4):
    terminal.text()
    terminal.read_for(random.uniform(0.05, 0.15))  # drain, and land anywhere in a frame
    sent = terminal.press(key)
    terminal.read_for(wait)
    shown = terminal.first_showed(rf"Fits.{{0,12}}degree {degree}\b")
    return 1e3 * (shown - sent if shown else wait)


def animating(argv):
    first = statistics.median(first_chart_ms(argv) for _ in range(7))
    with Terminal(argv, env=ENV) as terminal:
        terminal.read_for(2)
        start, cpu = time.perf_counter(), terminal.cpu_seconds()
        written = terminal.read_for(WINDOW_SECONDS)
        cpu, frames = terminal.cpu_seconds() - cpu, terminal.frames_since(start)
    with Terminal(argv, env=ENV) as terminal:
        terminal.read_for(1.5)
        keys = [key_ms(terminal, *step) for step in [("]", 4), ("[", 3)] * 6]
    return {
        "frames/s": frames / WINDOW_SECONDS,
        "kB/s": written / WINDOW_SECONDS / 1e3,
        "CPU %": 100 * cpu / WINDOW_SECONDS,
        "key to chart, ms": statistics.mean(keys),
        "first chart, ms": first,
    }


def held_key_ms(flags, ups, final):
    """From the last repeat of a held → to the finished screen for that value."""
    with Terminal([BVTUI, "--arrived", "4000", *flags], env=ENV) as terminal:
        terminal.wait_for("Degree")
        terminal.press("k" * ups)
        terminal.read_for(0.3)
        for _ in range(HELD_KEYS):
            sent = terminal.press("right")
            terminal.read_for(REPEAT)
        terminal.read_for(1)
        return 1e3 * (terminal.first_showed(rf"(?s)4,000 / 4,000.*‹{final}›") - sent)


def through_ssh():
    """Keys while a long animation runs, on a link of 256 kbit/s."""
    with tempfile.TemporaryDirectory() as folder, ssh_server(Path(folder), 32_000) as ssh:
        command = f"COLORTERM=truecolor {BVTUI} --datasets 100000"
        with Terminal([*ssh, command]) as terminal:
            terminal.wait_for("Fits")
            terminal.press("--")
            terminal.read_for(9)
            return [key_ms(terminal, *step, wait=1.2) for step in [("]", 4), ("[", 3)] * 10]


class SlowLink:
    """A far terminal, which gets each byte when the link would deliver it, and only then answers a cursor query."""

    def __init__(self, terminal, kbit):
        self.terminal, self.rate = terminal, kbit * 125
        self.packets, self.arrived, self.free_at = collections.deque(), bytearray(), 0.0

    def carry(self, seconds, until=None):
        """For this long, or until these bytes arrive. Gives the time taken."""
        start, seen = time.monotonic(), len(self.arrived)
        while time.monotonic() < start + seconds and not (until and until in self.arrived[seen:]):
            sent = len(self.terminal.output)
            self.terminal.read_for(0.005)
            for at in range(sent, len(self.terminal.output), 256):
                packet = self.terminal.output[at : at + 256]
                self.free_at = max(self.free_at, time.monotonic()) + len(packet) / self.rate
                self.packets.append((self.free_at, packet))
            while self.packets and self.packets[0][0] < time.monotonic():
                packet = self.packets.popleft()[1]
                self.terminal.press("\x1b[24;80R" * (self.arrived[-3:] + packet).count(b"\x1b[6n"))
                self.arrived += packet
        return time.monotonic() - start


def slow_link_seconds(kbit, multiplexer, flags=()):
    """From `?` to the word Help, eight seconds into the opening."""
    with tempfile.TemporaryDirectory() as folder:
        tmux, screen = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket"], ["screen", "-U", "-c", os.devnull]
        start = {"": [], "tmux": [*tmux, "new"], "screen": screen}[multiplexer]
        env = {"SSH_CONNECTION": "127.0.0.1 1 127.0.0.1 22", "SCREENDIR": folder}
        with Terminal([*start, BVTUI, *flags], env=env, answers=False) as terminal:
            link = SlowLink(terminal, kbit)
            link.carry(20, until=b"Explore")
            link.carry(8)
            terminal.press("?")
            seconds = link.carry(60, until=b"Help")
            terminal.press("ctrl+c")  # the multiplexer ends with its only window
            link.carry(2)
            return seconds


def measure():
    ours, plain, mapped = animating([BVTUI]), animating(plain_app()), animating([BVTUI, *MAP])
    targets = {
        "frames/s": "8 or more",
        "kB/s": "0.2×",
        "CPU %": "0.5×",
        "key to chart, ms": "0.5×",
        "first chart, ms": "1.5×",
    }
    for name, target in targets.items():
        print(
            f"{name:24} {ours[name]:7.1f}  plain {plain[name]:7.1f}",
            f"{ours[name] / plain[name]:5.2f}×  (target {target}); the map {mapped[name]:.1f}",
        )
    plain_key = plain["key to chart, ms"]
    for name, held in (("σ", (["--sigma", "0.08"], 4, "0.98")), ("n", (["--n", "5"], 5, "50"))):
        ms = statistics.median(held_key_ms(*held) for _ in range(5))
        print(f"{'held ' + name + ' to finished, ms':24} {ms:7.1f}  {ms / plain_key:.2f}× its key (target 2×)")
    if SSHD:
        keys = through_ssh()
        early, late = statistics.mean(keys[:10]), statistics.mean(keys[10:])
        print(
            f"key through SSH, ms      first ten {early:.0f}, last ten {late:.0f}, worst {max(keys):.0f}  (target 500)"
        )
    for multiplexer in ("", *filter(shutil.which, ("tmux", "screen"))):
        fast, slow = (statistics.median(slow_link_seconds(kbit, multiplexer) for _ in range(3)) for kbit in (256, 64))
        name = f"key, {multiplexer or 'directly'}, s"
        print(f"{name:24} {fast:7.2f} at 256 kbit/s (target 0.5), {slow:.2f} at 64 (target 1.5 directly)")
    fast, slow = (statistics.median(slow_link_seconds(kbit, "", MAP) for _ in range(3)) for kbit in (256, 64))
    print(f"{'key on the map, s':24} {fast:7.2f} at 256 kbit/s, {slow:.2f} at 64")
