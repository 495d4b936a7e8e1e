"""The command palette. It first lists a few commands and groups; typing searches inside the groups too."""

from dataclasses import replace
from functools import partial

from bvtui.engine.experiment.description import extras
from bvtui.engine.experiment.experiment import Experiment
from bvtui.files.setup import Preset, build_setup, presets
from bvtui.render.display import THEME_NAMES
from bvtui.tui.commands import opening, touring
from bvtui.tui.commands.controller import Controller
from bvtui.tui.commands.editing import type_value
from bvtui.tui.screens.menu import Entry
from bvtui.tui.state.controls import FOLDS, SWEEP
from bvtui.views import VIEWS


def _load(c: Controller, preset: Preset) -> None:
    setup = build_setup({"preset": preset.name})
    c.session.leave_lesson()
    c.session.adopt(setup.experiment)
    settings = replace(c.session.settings, wildest=False, feature=None, chart=setup.settings.chart)
    c.session.start(replace(setup, settings=replace(settings, **setup.settings.differences()), pin=c.session.pin))
    c.tell(preset.notice)


def _presets(c: Controller) -> list[Entry]:
    return [
        Entry(preset.title, f"preset {preset.name}", partial(_load, c, preset), f"{preset.notice} {preset.source}")
        for preset in presets().values()
    ]


def _other_task(c: Controller, experiment: Experiment) -> Entry:
    if experiment.source.classes:
        name, task, about = "Switch to a quantity", "regress", "Predict a number, and split its squared error."
    else:
        name, task, about = "Switch to classes", "classify", "Predict a class, and see how other losses split."
    return Entry(name, f"--task {task}", partial(c.change, {"task": task}), about)


def _options(c: Controller, experiment: Experiment) -> list[Entry]:
    """An entry to set each option, starting with the options that are not on screen."""
    names = [*extras(experiment), *c.names]
    options = [experiment.option(name) for name in names if name not in ("task", SWEEP, FOLDS, *opening.LISTS)]
    return [Entry(f"Set {one.label}…", one.flag, partial(type_value, c, one.name), one.help) for one in options]


def _views(c: Controller, experiment: Experiment) -> list[Entry]:
    return [
        Entry(f"View: {view.title}", str(number), partial(c.show_view, view.name), keywords=view.keywords)
        for number, view in enumerate(VIEWS.values(), 1)
        if view.applies(experiment)
    ]


def _looks(c: Controller) -> list[Entry]:
    themes = [Entry(f"Theme: {name}", "", partial(c.restyle, theme=name)) for name in THEME_NAMES]
    return themes + [Entry(f"Glyphs: {name}", "g", partial(c.restyle, glyphs=name)) for name in c.glyph_sets]


def _group(c: Controller, title: str, about: str, entries: list[Entry]) -> list[Entry]:
    if not entries:
        return []
    submenu = Entry(f"{title}…", str(len(entries)), partial(c.offer, title, entries), about)
    return [*(replace(entry, tucked=True) for entry in entries), submenu]


def open_palette(c: Controller, commands: list[Entry]) -> None:
    experiment = c.session.experiment
    entries = [
        *_group(c, "Presets", "Experiments from courses and books, each with something to notice.", _presets(c)),
        *_group(c, "Lessons", "The ideas, step by step.", touring.lesson_entries(c)),
        *opening.entries(c),
        _other_task(c, experiment),
        *_group(c, "More options", "Some stay off the screen until they are set.", _options(c, experiment)),
        *_group(c, "Appearance", "Colours, and the characters to draw with.", _looks(c)),
        *_group(c, "Views and keys", "Everything that a key can do.", _views(c, experiment) + commands),
    ]
    c.offer("Commands", entries)
