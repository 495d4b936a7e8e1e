"""Every preset, model, view and export, at the usual size and at ten times it."""

import asyncio
import time
from functools import partial

import bvtui
from bvtui.engine.models import MODELS
from bvtui.files.setup import presets
from bvtui.files.sharing import command
from bvtui.render.cells.printout import to_svg
from bvtui.render.export import table_bytes
from bvtui.views import VIEWS
from tests.support.driving import explorer

CASES = {
    "usual": ({}, (120, 36)),
    "n = 400": ({"n": 400}, (120, 36)),
    "80 rows": ({"sweep": "lambda=1e-4..1e3:80"}, (120, 36)),
    "380×114": ({}, (380, 114)),
}
SLOW = {"bagging": 100, "forest": 100, "boosting": 20, "net": 5}  # datasets


def ms(action):
    start = time.perf_counter()
    action()
    return f"{1e3 * (time.perf_counter() - start):8.0f}"


async def screens(options, size):
    """A whole frame of each view, once its numbers are known, and then each export."""
    times = {}
    async with explorer(size, limits=True, **options) as app:
        for key, view in enumerate(VIEWS, 1):
            await app.press(str(key))
            await app.until(lambda: app.session.scene().limits)
            start = time.perf_counter()
            await app.app.main.show(app.session.scene())
            app.app.picture()
            times[f"view {view}"] = f"{1e3 * (time.perf_counter() - start):8.0f}"
        times["export svg"] = ms(lambda: to_svg(app.app.picture()))
        times["export json"] = ms(partial(table_bytes, app.session.scene(), "json"))
        times["copy the command"] = ms(partial(command, app.session.setup()))
    return times


def measure():
    bvtui.run(model="tree", datasets=1)  # so that importing scikit-learn is not timed
    for name in presets():
        print(f"preset {name:17}{ms(partial(bvtui.run, preset=name))} ms")
    print(f"{'ms for each dataset':24}{'n = 40':>8}{'n = 400':>8}")
    for model in MODELS:
        count = SLOW.get(model, 1000)
        times = [float(ms(partial(bvtui.run, model=model, n=n, datasets=count, jobs=1))) / count for n in (40, 400)]
        print(f"{model:24}{times[0]:8.3g}{times[1]:8.3g}")
    columns = [asyncio.run(screens(*case)) for case in CASES.values()]
    print(f"{'ms':24}", *(f"{name:>8}" for name in CASES), sep="")
    for name in columns[0]:
        print(f"{name:24}", *(column[name] for column in columns), sep="")
