"""Datasets a second for several inputs, the slower models, classes and choosing, beside a loop over the rows."""

import json

from tests.benchmarks.engine import as_flags, baseline, rates, report, run_seconds

TWENTY = {"truth": "sum(x)/sqrt(20)", "inputs": 20}
# label: (options, datasets for about a second, target ratio)
CASES = {
    "linear, 20 inputs": (TWENTY | {"model": "linear"}, 2048, 20),
    "knn, 20 inputs": (TWENTY | {"model": "knn"}, 2048, 20),
    "spline": ({"model": "spline"}, 4096, 20),
    "spline, n = 2000": ({"model": "spline", "n": 2000}, 80, 2),
    "loess": ({"model": "loess"}, 2048, 20),
    "bagging": ({"model": "bagging"}, 2048, 40),
    "forest, 6 inputs": ({"truth": "sum(x)", "inputs": 6, "n": 50, "model": "forest"}, 1024, 25),
    "boosting": ({"model": "boosting"}, 1024, 40),
    "net": ({"model": "net"}, 256, 12),
    "lasso": ({"model": "lasso"}, 8192, 4),
    "knn, classes": ({"task": "classify", "model": "knn", "n": 100}, 1024, 20),
}
SLOW_ESTIMATOR = ["--estimator", "sklearn.ensemble:BaggingRegressor", "--param", "n_estimators=3", "--sweep", "n=40"]


def measure():
    for label, (options, pilot, target) in CASES.items():
        report(label, rates(as_flags(options), pilot), "loop", baseline("sklearn_loop", json.dumps(options)), target)
    report("choose", rates([], 16_384, "choose"), "loop", baseline("sklearn_loop", "{}", "choose"), 100)
    one, two = (run_seconds([*SLOW_ESTIMATOR, "--jobs", str(jobs)], 6000) for jobs in (1, 2))
    print(f"an estimator of {1e3 * one / 6000:.1f} ms a fit: two processes are {one / two:.2f}× one  (target 1.7×)")
