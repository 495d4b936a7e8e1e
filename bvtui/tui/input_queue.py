"""Input, handled in the order in which it came.

Each Textual widget has its own queue. In a burst, a letter overtakes the Backspace before it, and the keys after Enter
go to a dialog that is about to close. So input waits in one queue, and each event is let in once the last is done with.
"""

import asyncio

from textual import events
from textual.app import App

# The kitty protocol reports these when they are pressed alone.
MODIFIER_ENDINGS = ("_shift", "_control", "_alt", "_super", "_hyper", "_meta", "_lock")
HOPS = 3  # rounds of messages that one key can cause: key → action → the widget's message → its list's message


class OrderlyApp(App[None]):
    def __init__(self) -> None:
        super().__init__(ansi_color=True)
        self.inputs: asyncio.Queue[events.Event] = asyncio.Queue()

    def on_mount(self) -> None:
        self.run_worker(self._let_in())

    async def on_event(self, event: events.Event) -> None:
        if event.is_forwarded or not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        elif not (isinstance(event, events.Key) and event.key.endswith(MODIFIER_ENDINGS)):
            self.inputs.put_nowait(event)

    async def handle_input(self, event: events.Event) -> None:
        screen = self.screen
        if isinstance(event, events.Key) and not event.is_printable:
            while any(worker.node is screen and not worker.is_finished for worker in self.workers):
                await asyncio.sleep(0.005)  # the palette is still searching for what was typed
        await super().on_event(event)
        to_a_widget = event.is_forwarded and not isinstance(event, events.MouseMove)
        if to_a_widget or self.screen is not screen:
            for _ in range(HOPS):
                await self._follow_messages_up()

    async def _let_in(self) -> None:
        while True:
            await self.handle_input(await self.inputs.get())
            self.inputs.task_done()

    async def _follow_messages_up(self) -> None:
        """Wait for each widget to empty its message queue, children first, since messages bubble up."""
        for node in [*self.screen.walk_children(reverse=True), self.screen, self]:
            handled = asyncio.Event()
            if node.call_later(handled.set):
                await handled.wait()
