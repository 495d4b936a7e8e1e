"""What keys and clicks do to the session, and the state of the interface itself: its look, cursor and notice."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from rich.segment import Segment
from textual.geometry import Offset
from textual.screen import Screen

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.experiment.stepping import move_probe, nudge
from bvtui.engine.experiment.switching import READING
from bvtui.engine.studies.remedies import REMEDIES, check_feature, usual_feature
from bvtui.engine.table.column_names import first_square, with_names
from bvtui.errors import InputError
from bvtui.render.theme import Look
from bvtui.tui.commands.background_io import BackgroundIO, Reading
from bvtui.tui.screens.dialogs import Prompt
from bvtui.tui.screens.menu import Entry, Menu
from bvtui.tui.state import controls
from bvtui.tui.state.session import Session
from bvtui.views import VIEWS
from bvtui.views.common.heading import reading
from bvtui.views.common.settings import SETTING_OPTIONS, Folds
from bvtui.views.common.text import Span
from bvtui.views.headless import points_in, usual_folds


class Host(Protocol):
    """What only the running app can do."""

    background_io: BackgroundIO

    def push_screen(self, screen: Screen[None]) -> object: ...
    def changed(self) -> None: ...
    def exit(self) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...
    def place_of(self, field: str) -> Offset: ...
    def picture(self) -> list[list[Segment]]: ...


class Controller:
    def __init__(self, session: Session, host: Host, look: Look, glyph_sets: tuple[str, ...]) -> None:
        self.session, self.host = session, host
        self.look, self.glyph_sets = look, glyph_sets
        self.notice: Span | None = None  # stands in for the sentence until the next key
        self.lesson_file = "lesson.toml"  # the last that a step was added to
        self.lists: Mapping[str, Callable[[Controller], None]] = {}  # by parameter, what opens in place of a prompt
        self.cramped = False  # the screen has room for one panel only
        self._field = ""
        self._remedy: int | None = 0  # its place in the ranking; None while the keys are on the parameters

    def do(self, action: Callable[..., object], *arguments: object) -> None:
        """Every change comes through here, so that a refusal is explained and the screen follows."""
        self.notice = None
        try:
            action(*arguments)
        except InputError as error:
            self.notice = str(error), "bad"
        self.host.changed()

    def tell(self, notice: str) -> None:
        self.notice = (notice, "accent") if notice else None

    def restyle(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)

    def offer(self, title: str, entries: Sequence[Entry], chosen: int = 0) -> None:
        entries = [replace(entry, run=partial(self.do, entry.run)) for entry in entries]
        self.host.push_screen(Menu(title, entries, self.look, chosen))

    def ask(self, title: str, text: str, help: str, submit: Callable[[str], None], field: str | None = None) -> None:
        def accept(text: str) -> None:
            submit(text)
            self.host.changed()

        prompt = Prompt(title, text, help, accept, self.look)
        self.host.push_screen(prompt.beside(field, self.host.place_of(field)) if field else prompt)

    # Parameters

    @property
    def field(self) -> str:
        return self._field if self._field in self.names else self.session.experiment.sweep.knob

    @property
    def names(self) -> list[str]:
        return controls.names(self.session.experiment, self.session.settings)

    @property
    def remedy(self) -> int | None:
        return self._remedy if self.session.view.tries_remedies else None

    def choose(self, by: int) -> None:
        """Step through the parameters, and in their view the remedies too."""
        names = self.names
        remedies = len(REMEDIES) if self.session.view.tries_remedies else 0
        here = names.index(self.field) if self.remedy is None else len(names) + self.remedy
        there = (here + by) % (len(names) + remedies)
        if there < len(names):
            self._field, self._remedy = names[there], None
        else:
            self._remedy = there - len(names)

    def switch_focus(self, by: int) -> None:
        if self.session.view.tries_remedies:
            self._remedy = 0 if self._remedy is None else None
        else:
            self.choose(by)

    def nudge(self, by: int, name: str | None = None) -> None:
        session, name = self.session, name or self.field
        if name == controls.FOLDS:
            most = points_in(session.experiment)
            session.change_settings(
                folds=Folds().nudge(session.settings.folds or usual_folds(session.experiment), by, most)
            )
        elif name in self.lists and name != "target":  # arrows can step through the targets, but not through files
            self.type_value(name)
        elif name in READING and not session.experiment.knows_truth:
            self.read(partial(nudge, name=name, by=by))
        else:
            session.adopt(nudge(session.experiment, name, by))

    def change(self, changes: Mapping[str, Any]) -> None:
        if self.session.experiment.knows_truth or changes.keys().isdisjoint(READING):
            self.session.adopt(change(self.session.experiment, changes))
        else:
            self.read(partial(change, changes=changes))

    def read(self, job: Reading, refused: Callable[[InputError], None] | None = None) -> None:
        """A large table takes seconds, so the keys go on working meanwhile."""

        def then(outcome: Experiment | InputError) -> None:
            if isinstance(outcome, Experiment):
                self.session.adopt(outcome)
                self.tell(" ".join(reading(outcome)))
            elif refused:
                refused(outcome)
            else:
                raise outcome

        self.tell("Reading the table …")
        self.host.background_io.read(job, partial(self.do, then))

    def save(self, job: Callable[[], str]) -> None:
        """Off the event loop. What the job returns is told, as is why it refused."""
        self.host.background_io.save(job, lambda saved: self.do(lambda: self.tell(saved.result())))

    def step_row(self, by: int) -> None:
        experiment = self.session.experiment
        self.session.adopt(experiment.select(experiment.selected + by))

    def enter(self) -> None:
        if self.remedy is not None:
            self._apply_remedy(self.remedy)
        else:
            self.type_value(self.field)

    def type_value(self, name: str) -> None:
        if name in self.lists:
            self.lists[name](self)
            return
        control = controls.control(self.session.experiment, self.session.settings, name)

        def submit(text: str) -> None:
            if text == control.typed:
                return
            if name == controls.FOLDS:
                self.session.change_settings(folds=SETTING_OPTIONS[name].parse(text))
            else:
                self.change({name: text})
            self._field = name

        self.ask(control.label, control.typed, control.about, submit, name)

    def click_field(self, name: str, by: int) -> None:
        """A click chooses a parameter, a second click types its value, and a click on an arrow changes it."""
        if name != self.field or self.remedy is not None:
            self._field, self._remedy = name, None
        elif by:
            self.nudge(by)
        else:
            self.enter()

    # Remedies

    def _apply_remedy(self, place: int) -> None:
        comparison, experiment = self.session.scene().comparison, self.session.experiment
        if not comparison or comparison.experiment != experiment:
            self.tell("The remedies are still being ranked.")
            return
        outcome = comparison.outcomes[place]
        if outcome.changes is None:
            self.tell(f"That does not apply: {outcome.detail}.")
            return
        self.session.adopt(change(experiment, outcome.changes))
        self.tell(f"Applied {outcome.name} ({outcome.detail}). Press u to undo it.")

    def type_feature(self) -> None:
        session, source = self.session, self.session.experiment.source

        def submit(text: str) -> None:
            feature = session.settings.change({"feature": text}, source).feature if text.strip() else None
            check_feature(session.experiment, feature)
            self.show_view(next(name for name, view in VIEWS.items() if view.tries_remedies))
            session.change_settings(feature=feature)

        present = session.settings.feature or (None if source.dimension > 1 else usual_feature(session.experiment))
        hint = f"An expression for the remedies to try, such as {first_square(source)}."
        self.ask("Additional feature", with_names(present.text, source) if present else "", hint, submit)

    # Views

    def show_view(self, view: str) -> None:
        self._remedy = 0
        self.session.change_settings(view=view, zoom=None)

    def zoom(self) -> None:
        panels = self.session.view.panels
        order: list[str | None] = [*panels] if self.cramped else [None, *panels]
        here = order.index(self.session.settings.zoom or order[0])
        self.session.change_settings(zoom=order[(here + 1) % len(order)])

    def click_panel(self, what: str, value: float, up: float | None) -> None:
        if what == "probe":
            if self.session.experiment.knows_truth:
                self.session.adopt(move_probe(self.session.experiment, value, up))
        elif what == "row":
            self.session.adopt(self.session.experiment.select(int(value)))
        elif value == self.remedy:
            self.enter()
        else:
            self._remedy = int(value)
