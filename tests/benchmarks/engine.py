"""Datasets a second: `bvtui run` beside the alternatives, each in a process of its own."""

import json
import subprocess
import sys
import time

from tests.support.terminal import BVTUI

SECONDS = 10  # for each timed run of bvtui, which includes its start-up and the limit
# (label, bvtui's flags, n, top degree, {baseline: target ratio})
POLYNOMIAL = [
    ("default", [], 40, 8, {"batched": 2, "loop": 50, "mlxtend": 1000}),
    ("n = 200, degrees 1..20", ["--n", "200", "--sweep", "degree=1..20"], 200, 20, {"batched": 4}),
    ("n = 10", ["--n", "10"], 10, 8, {"batched": 2}),
    ("n = 2000", ["--n", "2000"], 2000, 8, {"batched": 2}),
]
OTHERS = {
    "λ sweep": {"sweep": "lambda=1e-3..1e2"},
    "n sweep": {"sweep": "n=10..1000"},
    "rbf": {"model": "rbf"},
    "features": {"model": "features"},
    "knn": {"model": "knn"},
}


def run_seconds(flags, datasets, prefix=(), command="run"):
    start = time.perf_counter()
    words = [*prefix, BVTUI, command, *flags, "--datasets", str(datasets), "--format", "json"]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def rates(flags, pilot=32_768, command="run"):
    """The whole command's rate over a long run, and that rate on one core. `pilot` datasets take a second or so."""
    first, second = (run_seconds(flags, count, command=command) for count in (pilot, 3 * pilot))
    count = int(SECONDS * 2 * pilot / max(second - first, 0.05))
    both, one = run_seconds(flags, count, (), command), run_seconds(flags, count // 2, ("taskset", "-c", "0"), command)
    return count / both, count / 2 / one


def as_flags(options):
    return [word for name, value in options.items() for word in (f"--{name}", str(value))]


def baseline(module, *arguments):
    command = [sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, arguments)]
    return max(float(subprocess.run(command, check=True, capture_output=True).stdout) for _ in range(2))


def report(label, ours, name, theirs, target):
    both, one = ours
    ratios = f"{both / theirs:7.1f}×  (one core {one / theirs:.1f}×{f'; target {target}×' if target else ''})"
    print(f"{label:24} {both:9,.0f}/s  {name:12} {theirs:8,.1f}/s  {ratios}", flush=True)


def measure():
    for label, flags, n, top, targets in POLYNOMIAL:
        ours = rates(flags, pilot=65_536 if n <= 40 else 8192)
        for name, target in targets.items():
            report(label, ours, name, baseline("baseline_engines", name, n, top), target)
    for label, options in OTHERS.items():
        ours = rates(as_flags(options), pilot=8192)
        report(label, ours, "scikit-learn", baseline("sklearn_loop", json.dumps(options)), 50)
