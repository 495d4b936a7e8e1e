"""Data goes to stdout, and progress and messages to stderr."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from bvtui.engine.run.loop import Run
from bvtui.views.common.text import spelling_for

INTERRUPTED = 130


def show(text: str) -> None:
    end_quietly_on_a_closed_pipe()
    click.echo(spelling_for(sys.stdout.encoding)(text))


def end_quietly_on_a_closed_pipe() -> None:
    """As any tool does before `| head`. Not while fitting, when the pipe could be that of a process that has died."""
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)


def say(message: str) -> None:
    click.echo(spelling_for(sys.stderr.encoding)(message), err=True)


@contextmanager
def progress(total: int, noun: str = "dataset") -> Iterator[Callable[[int], None]]:
    """Show a bar on stderr once a run turns out to be long. Ctrl+C ends the block, and the caller goes on."""
    started = shown = time.monotonic()

    def report(count: int) -> None:
        nonlocal shown
        now = time.monotonic()
        if now - started > 0.5 and now - shown > 0.1 and sys.stderr.isatty():
            shown = now
            filled = 24 * count // total
            left = (now - started) * (total - count) / max(count, 1)
            bar = f"{'█' * filled}{'░' * (24 - filled)} {count:,} / {total:,} {noun}s, {left:,.0f} s left  "
            click.echo(f"\r{spelling_for(sys.stderr.encoding)(bar)}", err=True, nl=False)

    try:
        yield report
    except KeyboardInterrupt:
        pass
    finally:
        if shown > started:
            click.echo(f"\r{' ' * 79}\r", err=True, nl=False)


def advance(run: Run[Any], total: int, noun: str = "dataset") -> None:
    """Go on to the total, or until Ctrl+C."""
    with progress(total, noun) as report:
        for _ in run.batches(total):
            report(run.count)


def stop_early(count: int, total: int, noun: str = "dataset") -> None:
    say(f"bvtui: stopped after {count:,} of {total:,} {noun}s")
    sys.exit(INTERRUPTED)
