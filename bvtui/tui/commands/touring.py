"""Moving through a lesson."""

from functools import cache, partial

from bvtui.lessons.lesson import LESSONS, lesson_title, load_lesson
from bvtui.tui.commands.controller import Controller
from bvtui.tui.screens.menu import Entry

_built_in = cache(load_lesson)


def step(controller: Controller, by: int) -> None:
    """Going back shows a step as it was left: complete, and not animated again."""
    session = controller.session
    if session.lesson is None:
        controller.tell("Press t to start the tour.")
        return
    last = session.position + by >= len(session.lesson.stops)
    session.go_to(session.lesson, session.position + by, animate=by > 0 and not last)


def _begin(controller: Controller, name: str) -> None:
    controller.session.go_to(_built_in(name), 0)


def lesson_entries(controller: Controller) -> list[Entry]:
    return [Entry(lesson_title(name), f"tour {name}", partial(_begin, controller, name)) for name in LESSONS]


def begin_or_list(controller: Controller) -> None:
    session = controller.session
    if session.lesson is None or session.stop is None:
        _begin(controller, LESSONS[0])
        return
    lesson = session.lesson
    entries = [
        Entry(f"{stop.step:2}  {stop.title or stop.text[:60]}", "", partial(session.go_to, lesson, position))
        for position, stop in enumerate(lesson.stops)
        if position == 0 or lesson.stops[position - 1].step != stop.step
    ]
    entries += [*lesson_entries(controller), Entry("Leave the tour", "", session.leave_lesson)]
    controller.offer(lesson.title, entries, session.stop.step - 1)
