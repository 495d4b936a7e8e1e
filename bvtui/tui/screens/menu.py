"""Textual's command palette, for every list that there is to choose from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.command import Command, CommandPalette, Hit, Hits, Provider
from textual.widgets import Input, OptionList

from bvtui.render.theme import Look
from bvtui.tui.themes import styled
from bvtui.tui.widgets.words import Words, hints


@dataclass(frozen=True)
class Entry:
    name: str
    detail: str
    run: Callable[[], object]
    about: str = ""
    tucked: bool = False  # it is listed only once something has been typed
    keywords: str = ""  # other words that find it


class Menu(CommandPalette):
    # OptionList's own paging raises KeyError while the list has not been laid out, or has no room.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("pageup", "skip(-8)"), Binding("pagedown", "skip(8)")]

    def __init__(self, title: str, entries: Sequence[Entry], look: Look, chosen: int = 0) -> None:
        class Entries(Provider):
            def discover(self) -> Hits:
                return self.search("")

            async def search(self, query: str) -> Hits:
                """Entries that contain every word of the query. Those that match in the name rank first."""
                words = query.lower().split()
                for entry in entries:
                    if entry.tucked and not words:
                        continue
                    if all(word in f"{entry.name} {entry.detail} {entry.keywords}".lower() for word in words):
                        in_name = all(word in entry.name.lower() for word in words)
                        line = styled([(entry.name, "text"), (f"  {entry.detail}", "dim")], look)
                        yield Hit(1 if in_name else 0.5, line, entry.run, entry.name)

        super().__init__([Entries], placeholder="type to search")
        self._title, self._look, self._chosen = title, look, chosen
        self._about = {entry.name: entry.about for entry in entries}

    async def on_mount(self) -> None:
        box = self.query_one("#--container").add_class("box")
        box.border_title = styled([(self._title, "title")], self._look)
        box.border_subtitle = styled(hints(("↑↓", "choose"), ("Enter", "go"), ("Esc", "close")), self._look)
        self.query_one(Input).cursor_blink = False
        self.set_class(any(self._about.values()), "-explained")
        await box.mount(Words())

    def action_skip(self, rows: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = (options.highlighted or 0) + rows

    def on_input_changed(self) -> None:
        self.query_one(Words).say([], self._look)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if self._chosen:
            event.option_list.highlighted, self._chosen = self._chosen, 0
        elif isinstance(event.option, Command):
            self.query_one(Words).say([(self._about[str(event.option.hit.text)], "dim")], self._look)
