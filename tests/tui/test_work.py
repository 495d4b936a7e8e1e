"""The worker's requests, without the app."""

import threading
from itertools import islice

from pytest import approx

import bvtui
from bvtui.engine.world.limits.search import known_limits
from bvtui.files.setup import build_setup
from bvtui.tui.state.work import Request, Work
from bvtui.views.choose.report import CROSS_VALIDATION


def serve(work, request):
    return [progress for progress in work.serve(request, threading.Event()) if progress][-1]


def test_the_search_for_the_limit_outlasts_a_request():
    work, experiment = Work(), build_setup({"n": 43, "sigma": 0.21}).experiment
    steps = work.serve(Request(experiment, 5), threading.Event())
    assert list(islice(steps, 2))[-1] is None and not known_limits(experiment.plan)
    steps.close()
    serve(work, Request(experiment, 6))
    assert known_limits(experiment.plan)


def test_every_run_follows_the_count_backwards():
    work, experiment, pin = Work(), *(build_setup({"model": "knn", "n": n}).experiment for n in (40, 30))
    for count in (30, 50, 30, 7):
        progress = serve(work, Request(experiment, count, pin, CROSS_VALIDATION, (None,)))
        assert progress.outcome.datasets == count
        for found, n in ((progress.result, 40), (progress.pinned, 30)):
            assert found.plots.on_grid.variance == approx(bvtui.run(model="knn", n=n, datasets=count).variance)
