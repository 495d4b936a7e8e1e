"""A list to tick. Textual's SelectionList tells ticked from unticked by colour alone."""

from collections.abc import Callable, Collection, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import OptionList

from bvtui.render.theme import Look
from bvtui.tui.screens.dialogs import Dialog
from bvtui.tui.themes import styled
from bvtui.tui.widgets.words import Words, hints


class Checklist(Dialog):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick"),
        Binding("a,A", "tick_all"),
        Binding("enter", "accept", priority=True),
        Binding("k,K", "skip(-1)"),
        Binding("j,J", "skip(1)"),
        Binding("pageup", "skip(-8)", priority=True),  # OptionList's paging can raise KeyError before layout
        Binding("pagedown", "skip(8)", priority=True),
    ]

    def __init__(
        self,
        title: str,
        names: Sequence[str],
        ticked: Collection[str],
        help: str,
        submit: Callable[[list[str]], None],
        look: Look,
        may_be_empty: bool = False,
    ) -> None:
        super().__init__(title, look)
        self._names, self._help, self._submit = names, help, submit
        self._ticked, self._may_be_empty = set(ticked) & set(names), may_be_empty

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = self.heading
            keys = hints(("Space", "tick"), ("a", "all"), ("Enter", "accept"), ("Esc", "cancel"))
            box.border_subtitle = styled(keys, self.look)
            yield OptionList(*map(self._line, self._names), compact=True)
            words = Words(styled([(self._help, "dim")], self.look))
            words.display = bool(self._help)
            yield words

    def _line(self, name: str) -> Text:
        line = [("[x] ", "accent"), (name, "text")] if name in self._ticked else [(f"[ ] {name}", "dim")]
        return styled(line, self.look)

    def _set(self, ticked: set[str]) -> None:
        changed, self._ticked = ticked ^ self._ticked, ticked
        for index, name in enumerate(self._names):
            if name in changed:
                self.query_one(OptionList).replace_option_prompt_at_index(index, self._line(name))

    def action_skip(self, rows: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = (options.highlighted or 0) + rows

    def action_tick(self) -> None:
        self._set(self._ticked ^ {self._names[self.query_one(OptionList).highlighted or 0]})

    def action_tick_all(self) -> None:
        """Tick every name, or untick them all if all are ticked."""
        self._set(set() if len(self._ticked) == len(self._names) else set(self._names))

    def on_option_list_option_selected(self) -> None:
        self.action_tick()

    def action_accept(self) -> None:
        if self._ticked or self._may_be_empty:
            self.dismiss()
            self._submit([name for name in self._names if name in self._ticked])
        else:
            self.query_one(Words).display = True
            self.query_one(Words).update(styled([("Tick at least one.", "bad")], self.look))
