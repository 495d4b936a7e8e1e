"""Lessons in the explorer."""

import asyncio

import bvtui
from bvtui.lessons.lesson import parse_lesson
from bvtui.views.common.text import number
from tests.support.driving import explorer


async def test_going_back_in_a_tour_shows_what_was_shown():
    async with explorer((80, 24)) as app:
        await app.press("t", *["pagedown"] * 5)
        before = app.screen
        await app.press("pagedown")
        assert app.screen != before
        await app.press("pagedown")
        await app.press("s", "4", "x")
        assert "changed from the lesson" in app.screen
        await app.press("pageup", "pageup")
        assert app.screen == before
        await app.press("t", *"leave", "enter")
        assert "q quit" in app.screen


async def test_a_caption_keeps_its_numbers_when_the_screen_is_changed():
    text = "[[step]]\ntitle = 'One'\n[[step]]\ntitle = 'Two'\ncaption = 'It is {variance}.'\n[[step]]\ntitle = 'Three'"
    async with explorer(app_options={"lesson": parse_lesson(text, "mine")}) as app:
        await app.press("t", *"two", "enter")
        words = f"It is {number(bvtui.run().rows[2].range.variance)}."
        assert words in app.screen
        await app.press("s")
        assert words in app.screen and "changed from the lesson" in app.screen
        await app.press("t", "down", "enter")  # the list opens at the present step
        assert "Three · 3 of 3" in app.screen


async def test_a_lesson_plays_unattended_in_any_language():
    lesson = parse_lesson("[[step]]\ncaption = '[b]一'\n[[step]]\ncaption = 'Смещение 偏差 {n}'", "mine")
    async with explorer(app_options={"lesson": lesson, "auto": 0.5}) as app:
        await app.until(lambda: "Смещение 偏差 40" in app.screen)
        await app.until(lambda: "[b]一" in app.screen)
        await app.press("x")
        held = app.session.position
        await asyncio.sleep(0.7)
        assert app.session.position == held
        await app.press("pagedown")
        await app.until(lambda: "[b]一" in app.screen)
