"""Typed values, pastes and bursts of keys."""

import re
import shlex

from pytest import approx
from textual import events

import bvtui
from bvtui.tui.state.controls import names
from tests.support.driving import explorer


async def test_no_key_is_dropped_and_undo_goes_back():
    async with explorer() as app:
        await app.type("n", "10")
        await app.press(*["right"] * 25, *[";"] * 3, "]")
        assert "‹35›" in app.screen and "Fits · degree 4" in app.screen and "4,000 / 4,000" in app.screen
        assert app.session.scene().selected.x0.formula == approx(bvtui.run(n=35, x0=2.3).rows[3].x0.formula)
        await app.press(*"u" * 31)
        assert "‹40›" in app.screen and "nothing to undo" in app.screen


async def test_a_bad_value_is_explained_and_the_experiment_kept():
    async with explorer() as app:
        await app.type("f(x)", "sqrt(x)")
        assert "is not finite" in app.prose and "‹sin(x)›" in app.screen
        await app.press("home", *"abs(", "end", ")", "ctrl+a", *["delete"] * 9, *"sqrt(abs(", "enter")
        assert "‹sqrt(abs(x))›" in app.screen and "accept" not in app.screen
        await app.type("n", "2")
        await app.press("up", "up", "enter", *"[b]q", "escape")
        assert re.search(r" n +2 ", app.screen) and app.app.is_running
        await app.type("σ", "0")
        await app.press("left")
        assert "‹0›" in app.screen


async def test_a_burst_keeps_its_order_through_dialogs():
    async with explorer(datasets=20) as app:
        await app.choose("f(x)")
        typing = ["enter", *"cox", "backspace", *"s()", "left", "x", "enter"]
        palette = ["ctrl+p", *"view trx", "backspace", *"ain", "enter"]
        model = [
            "ctrl+p",
            *"next seed",
            "enter",
            *["down"] * names(app.session.experiment, app.session.settings).index("model"),
        ]
        await app.press(
            *typing, "]", *palette, "?", "escape", *model, "enter", *"knn", "enter", "down", "enter", "7", "enter", "y"
        )
        assert shlex.split(app.app.clipboard)[1:] == [
            *(
                "--truth",
                "cos(x)",
                "--model",
                "knn",
                "--k",
                "7",
                "--datasets",
                "20",
                "--seed",
                "1",
                "--view",
                "traintest",
            )
        ]


async def test_in_a_burst_enter_waits_for_the_search():
    async with explorer(datasets=20) as app:
        await app.press("ctrl+p", *"quitz", "enter")  # until the z, this would quit
        assert "Commands" in app.screen


async def test_a_paste_is_one_line_of_text():
    async with explorer(datasets=20) as app:
        await app.choose("f(x)")
        app.send("enter")
        app.app.post_message(events.Paste("\n x^2\n + 1\n"))
        await app.press("enter")
        assert "‹x^2 + 1›" in app.screen
        app.app.post_message(events.Paste("q"))  # with nowhere to go
        await app.settle()
        assert app.app.is_running


async def test_a_modifier_alone_is_not_a_key():
    async with explorer(datasets=20) as app:
        await app.press("?", "left_shift", "right_alt", "caps_lock", "down", "pagedown")
        assert "Help" in app.screen
        await app.press("]")  # any other key closes it, and does no more
        assert "Help" not in app.screen and "Fits · degree 3" in app.screen
