"""A lesson as pages: one for each step, with its question if it asks one."""

from collections.abc import Iterator

from bvtui.engine.studies.choice import Choice
from bvtui.engine.studies.decomposition import Result
from bvtui.lessons import captions
from bvtui.lessons.lesson import Lesson
from bvtui.views.common.scene import Scene
from bvtui.views.headless import headless_scene
from bvtui.views.page import Page

KEPT = 8  # runs


def scenes(lesson: Lesson) -> Iterator[Scene]:
    """One for each stop. Those that show the same run share it, if they are close together."""
    results: dict[object, Result] = {}
    choices: dict[object, Choice | None] = {}  # only the last
    for stop in lesson.stops:
        experiment, settings = stop.setup.experiment, stop.setup.settings
        run = experiment.key, settings.arrived
        earlier = results[run].selecting(experiment) if run in results else None
        scene = headless_scene(experiment, settings, stop.pin, earlier, choices.get((run, settings.folds)))
        choices = {(run, settings.folds): scene.choice}
        results[run] = scene.result
        results = dict(list(results.items())[-KEPT:])
        yield scene


def pages(lesson: Lesson) -> Iterator[Page]:
    question = ""
    for stop, scene in zip(lesson.stops, scenes(lesson), strict=True):
        text = captions.fill(stop.text, scene)
        if stop.asking:
            question = text
            continue
        yield Page(f"{stop.step}. {stop.title or lesson.title}", question, text, scene)
        question = ""
