"""A lesson as pages: one for each step, with its question if it asks one."""

from collections.abc import Iterator

from bvtui.engine.studies.choice import Choice
from bvtui.engine.studies.decomposition import Result
from bvtui.lessons import captions
from bvtui.lessons.lesson import Lesson
from bvtui.views.common.scene import Scene
from bvtui.views.headless import headless_scene
from bvtui.views.page import Page

KEPT = 8  # recent results that are kept for later stops to reuse


def scenes(lesson: Lesson) -> Iterator[Scene]:
    """A scene for each stop. Stops that show the same run reuse its result, if it is among the last `KEPT`."""
    results: dict[object, Result] = {}
    choices: dict[object, Choice | None] = {}  # only the previous stop's cross-validation is kept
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
