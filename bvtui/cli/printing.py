"""The commands that print numbers."""

import sys
import textwrap
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import click

from bvtui.cli.console import advance, end_quietly_on_a_closed_pipe, progress, say, show, stop_early
from bvtui.cli.flags import experiment_flags, flag, flags, setup_from
from bvtui.cli.help import Command
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.loop import Simulation
from bvtui.engine.studies.remedy_comparison import try_remedies
from bvtui.engine.world.limits.search import limits
from bvtui.errors import InputError
from bvtui.files.setup import presets
from bvtui.options.kinds import Choice
from bvtui.options.option import Option
from bvtui.render.choices import format_choice
from bvtui.render.display import DISPLAY_OPTIONS
from bvtui.render.reports import FORMATS, format_result
from bvtui.render.trials import format_trial
from bvtui.views.choose.sentence import repeat_noun
from bvtui.views.common.heading import reading
from bvtui.views.common.scene import Scene
from bvtui.views.common.settings import SETTING_OPTIONS, ViewSettings
from bvtui.views.common.text import carries_unicode
from bvtui.views.headless import choice_scene, cross_validation

FORMAT = Option(name="format", kind=Choice(lambda: FORMATS), help="How to print; a table unless given.")


def _say_what_was_read(experiment: Experiment, format: str) -> None:
    """The other formats have a place for it."""
    if format == "csv":
        for line in reading(experiment):
            say(line)


@click.command(cls=Command)
@experiment_flags
@flags(flag(FORMAT), flag(SETTING_OPTIONS["scope"]), flag(SETTING_OPTIONS["chart"]), flag(DISPLAY_OPTIONS["glyphs"]))
@click.option("--plot", is_flag=True, help="Print the charts above the table.")
@click.option("--limit/--no-limit", default=True, help="Compute the value for endless datasets; takes up to a second.")
def run(plot: bool, limit: bool, **values: Any) -> None:
    """Print the decomposition, without a screen. Ctrl+C prints the result so far."""
    setup = setup_from(values)
    format = FORMAT.parse(values["format"] or "table")
    glyphs = values["glyphs"] and DISPLAY_OPTIONS["glyphs"].parse(values["glyphs"])
    if plot and format != "table":
        raise InputError(f"charts cannot go into {format}; leave out --format", "plot")
    simulation = Simulation(setup.experiment)
    total = setup.experiment.datasets
    finished = False
    with progress(total) as report:
        for _ in simulation.batches(total):
            report(simulation.count)
        if limit:
            limits(setup.experiment)  # here, while Ctrl+C is still being caught
        finished = True
    result = simulation.result()
    scope = setup.settings.scope
    limit = limit and finished
    ascii_only = glyphs == "ascii" or not carries_unicode(sys.stdout.encoding)
    if result.datasets and plot:
        from bvtui.render.cells.printout import print_charts

        end_quietly_on_a_closed_pipe()
        print_charts(
            replace(Scene.of(result, scope, limit), settings=ViewSettings(scope=scope, chart=setup.settings.chart)),
            glyphs,
        )
    if result.datasets:
        _say_what_was_read(setup.experiment, format)
        show(format_result(result, format, scope, limit, ascii_only))
    if not finished:
        stop_early(result.datasets, total)


@click.command(cls=Command, short_help="Try more data, fewer features and the other remedies.")
@experiment_flags
@flags(flag(FORMAT), flag(SETTING_OPTIONS["scope"]), flag(SETTING_OPTIONS["feature"]))
def remedies(**values: Any) -> None:
    """Diagnose the selected model, and try each textbook remedy on the same draws."""
    setup = setup_from(values)
    format = FORMAT.parse(values["format"] or "table")
    total = setup.experiment.datasets
    comparison = None
    simulation = Simulation(setup.experiment)
    trials = try_remedies(setup.experiment, setup.settings.scope, setup.settings.feature)
    with progress(total) as report:
        for _, latest in zip_longest(simulation.batches(total), trials):
            comparison = latest or comparison
            report(comparison.datasets if comparison else 0)
        limits(setup.experiment)
    if comparison:
        scene = replace(Scene.of(simulation.result(), setup.settings.scope, limit=False), comparison=comparison)
        _say_what_was_read(setup.experiment, format)
        show(format_trial(scene, format, ascii_only=not carries_unicode(sys.stdout.encoding)))
    if not comparison or comparison.datasets < total:
        stop_early(comparison.datasets if comparison else 0, total)


@click.command(cls=Command, short_help="Choose a model by cross-validation.")
@experiment_flags
@flags(flag(FORMAT), flag(SETTING_OPTIONS["folds"]))
def choose(**values: Any) -> None:
    """Print how often cross-validation picks each row, and what that costs. Ctrl+C prints the result so far."""
    setup = setup_from(values)
    format = FORMAT.parse(values["format"] or "table")
    total, noun = setup.experiment.datasets, repeat_noun(setup.experiment)
    choosing = cross_validation(setup.experiment, setup.settings.folds)
    advance(choosing, total, noun)
    if choosing.count:
        _say_what_was_read(setup.experiment, format)
        show(format_choice(choice_scene(choosing.result()), format, not carries_unicode(sys.stdout.encoding)))
    if choosing.count < total:
        stop_early(choosing.count, total, noun)


@click.command("presets", cls=Command)
def list_presets() -> None:
    """List the experiments that --preset can start from."""
    for preset in presets().values():
        lines = [preset.title, *textwrap.wrap(preset.notice, 62), *textwrap.wrap(preset.source, 62)]
        text = f"{preset.name:17}" + f"\n{'':17}".join(lines)
        show(f"{text}\n")
