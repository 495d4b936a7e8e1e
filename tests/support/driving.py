"""The real app, headless, driven by key presses."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from bvtui.lessons.files import build_setup
from bvtui.tui.app import Explorer


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.session = app, pilot, app.session

    def send(self, key):
        """Without Pilot's wait for an idle CPU, which a busy worker would drag out."""
        self.app.post_message(events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None))

    def click(self, x, y):
        self.app.post_message(events.MouseDown(None, x, y, 0, 0, 1, False, False, False, x, y))

    def resize(self, width, height):
        self.app.post_message(events.Resize(Size(width, height), Size(width, height)))

    async def press(self, *keys):
        for key in keys:
            self.send(key)
        await self.settle()

    async def type(self, field, text):
        while self.app.controller.field != field:
            await self.press("down")
        await self.press("enter", *text, "enter")

    async def until(self, condition, seconds=30):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, self.screen
            await asyncio.sleep(0.01)

    async def settle(self):
        await self.pilot.pause(0.01)
        await self.until(lambda: self.session.settled and self.app.up_to_date)
        await self.pilot.pause(0.02)

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def prose(self):
        """The screen with its line breaks and borders taken out."""
        return " ".join(self.screen.replace("│", " ").split())


@asynccontextmanager
async def explorer(size=(120, 36), stage=None, app_options=None, **options):
    setup = build_setup(options, {"arrived": build_setup(options).experiment.datasets} if stage is None else stage)
    app = Explorer(setup, **app_options or {})
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
