"""The commands that can write a file: a figure, and a lesson with its handout."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bvtui.cli.console import compute, say, show, stop_early
from bvtui.cli.flags import display_flags, experiment_flags, flag, flags, setting_flags, setup_from, typed
from bvtui.cli.help import Command
from bvtui.errors import InputError, quote
from bvtui.files import saving
from bvtui.files.setup import Setup
from bvtui.lessons.handout import pages
from bvtui.lessons.lesson import LESSONS, load_lesson
from bvtui.options.kinds import Number
from bvtui.options.option import Option
from bvtui.render import export
from bvtui.render.display import DISPLAY_OPTIONS
from bvtui.views import VIEWS
from bvtui.views.common.text import counted
from bvtui.views.headless import Computation

AUTO = Option(name="auto", kind=Number(0.1, 3600), help="Play unattended, this many seconds a step.")
force_flag = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def destination(name: str, suffixes: tuple[str, ...], force: bool, setups: list[Setup]) -> Path:
    """Check a figure's file before the work is done."""
    path = Path(name).expanduser()
    if path.suffix.lower().removeprefix(".") not in suffixes:
        raise InputError(f"{quote(name)} must end in {' or '.join(f'.{suffix}' for suffix in suffixes)}")
    saving.spare_tables(path, setups)
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists; choose another name, or add --force to replace it")
    if not os.path.isdir(path.parent):  # noqa: PTH112  (Path.is_dir raises on a name that is too long)
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    export.need_matplotlib()
    return path


def save(path: Path, data: bytes, force: bool) -> None:
    try:
        saving.write(path, data, replace=force)
    except FileExistsError:
        raise InputError(f"{path} has just been made by something else, and is left as it is") from None
    say(f"Saved {path}")


@click.command(cls=Command, short_help="Draw a view as a figure for slides or print.")
@click.argument("out", metavar="OUT.png|svg|pdf")
@experiment_flags
@setting_flags
@force_flag
def figure(out: str, force: bool, **values: Any) -> None:
    """Draw the view's charts, or one panel with --zoom, as a figure for slides or print."""
    setup = setup_from(values)
    path = destination(out, export.FIGURE_SUFFIXES, force, [setup])
    computation, limit = Computation(setup.experiment, setup.settings), VIEWS[setup.settings.view].study.shows_limit
    if not compute(computation, limit):
        stop_early(computation)
    scene = computation.scene(setup.pin, limit)
    save(path, export.figure_bytes(scene, path.suffix.lower().removeprefix(".")), force)


@click.command(cls=Command, short_help="Step through a lesson.", epilog=f"Lessons: {', '.join(LESSONS)}.")
@click.argument("lesson", metavar="[NAME | FILE]", default="story")
@click.option("--check", is_flag=True, help="Validate the lesson, without a screen.")
@click.option("--handout", metavar="OUT.pdf", help="Save each step's figure and caption, without a screen.")
@force_flag
@flags(flag(AUTO))
@display_flags
def tour(lesson: str, check: bool, handout: str | None, force: bool, auto: str | None, **values: Any) -> None:
    """Step through a lesson with PageDown and PageUp: one that is built in, or your own file."""
    loaded = load_lesson(lesson)
    seconds = AUTO.parse(auto) if auto else None
    if check:
        show(f"{lesson}: {counted(loaded.steps, 'step')}, no mistakes")
    if handout is not None:
        path = destination(handout, ("pdf",), force, [replace(stop.setup, pin=stop.pin) for stop in loaded.stops])
        save(path, export.handout_bytes(loaded.title, pages(loaded)), force)
    if check or handout is not None:
        return
    from bvtui.tui.launch import launch

    launch(Setup(), lesson=loaded, auto=seconds, **typed(values, DISPLAY_OPTIONS))
