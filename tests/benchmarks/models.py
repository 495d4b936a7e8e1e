"""Datasets a second for several inputs, the slower models, classes and choosing, beside a loop over the rows."""

import json
import time

from tests.benchmarks.engine import as_flags, baseline, rates, report, run_seconds
from tests.support.terminal import BVTUI, Terminal

TWENTY = {"truth": "sum(x)/sqrt(20)", "inputs": 20}
# label: (options, datasets for about a second, target ratio)
CASES = {
    "linear, 20 inputs": (TWENTY | {"model": "linear"}, 2048, 20),
    "knn, 20 inputs": (TWENTY | {"model": "knn"}, 2048, 20),
    "spline": ({"model": "spline"}, 4096, 20),
    "spline, n = 2000": ({"model": "spline", "n": 2000}, 80, 2),
    "forest, 5 inputs": ({"truth": "sum(x)", "inputs": 5, "model": "forest"}, 320, 4),
    "boosting": ({"model": "boosting"}, 100, 4),
    "lasso": ({"model": "lasso"}, 8192, 4),
    "knn, classes": ({"task": "classify", "model": "knn", "n": 100}, 1024, 20),
}
SLOW_ESTIMATOR = ["--estimator", "sklearn.ensemble:BaggingRegressor", "--param", "n_estimators=3", "--sweep", "n=40"]


def first_picture(preset):
    """Seconds until a dataset has been fitted and shown, and then until a key is answered."""
    with Terminal([BVTUI, "--preset", preset]) as terminal:
        terminal.read_for(3.5)
        shown = terminal.first_showed(r"(?<![0-9,])[1-9][0-9,]* / [0-9]")
        terminal.press("f")
        terminal.read_for(0.5)
        terminal.text()
        sent = terminal.press("?")
        terminal.read_for(0.6)
        return shown - terminal.started, terminal.first_showed("Help") - sent


def measure():
    from bvtui.files.setup import presets

    for label, (options, comparison, target) in CASES.items():
        report(
            label, rates(as_flags(options), comparison), "loop", baseline("sklearn_loop", json.dumps(options)), target
        )
    report("choose", rates([], 16_384, "choose"), "loop", baseline("sklearn_loop", "{}", "choose"), 100)
    one, two = (run_seconds([*SLOW_ESTIMATOR, "--jobs", str(jobs)], 6000) for jobs in (1, 2))
    print(f"an estimator of {1e3 * one / 6000:.1f} ms a fit: two processes are {one / two:.2f}× one  (target 1.7×)")
    for name in presets():
        print(
            f"preset {name:24} first picture {{:.2f}} s, then a key {{:.3f}} s".format(*first_picture(name)), flush=True
        )
        time.sleep(0.2)
