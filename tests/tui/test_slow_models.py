"""Models that take their time, or fail."""

import time

import numpy as np

from tests.support.driving import explorer


class Fragile:
    def fit(self, x, y):
        if len(y) > 30:
            raise ValueError("too [bold]many")
        time.sleep(0.01)

    def predict(self, x):
        return np.zeros(len(x))


async def test_a_failing_estimator_leaves_the_app_alive():
    async with explorer(model=Fragile(), sweep="sigma=0.3", datasets=5) as app:
        assert "Fragile raised ValueError: too [bold]many" in app.screen
        await app.type("n", "20")
        assert "5 / 5" in app.screen and "raised" not in app.screen


async def test_a_slow_model_streams_and_stops_on_a_change():
    async with explorer(settings={"arrived": 1}, model=Fragile(), n=20, sweep="sigma=0.3", datasets=10**6) as app:
        app.send("f")
        await app.until(lambda: app.session.arrived > 20)
        assert app.session.setup().settings.arrived is None  # what is saved now is the finished picture
        await app.press(" ")
        assert 20 < app.session.arrived < 5000
        app.send("f")
        app.send("s")
        await app.until(lambda: app.session.worker.progress.result.experiment.source.seed == 1)
