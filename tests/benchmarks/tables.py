"""Resamples a second on a table, beside mlxtend over the same sweep; and a large table in the explorer."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from mlxtend.evaluate import bias_variance_decomp
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from tests.benchmarks.engine import as_flags, rates, report, run_seconds
from tests.benchmarks.sklearn_loop import rate
from tests.support.terminal import BVTUI, Terminal

FOREST = ["--estimator", "sklearn.ensemble:RandomForestRegressor", "--sweep", "n=200"]
FORESTS = {10: 2000, 100: 300}  # trees: resamples, for a run long enough to repay starting the processes
# label: (flags, resamples for about a second, mlxtend's (estimator, columns) for each row, target ratio)
# For a value of each model's default sweep: an estimator, and how many of the columns it gets.
THEIRS = {
    "linear": lambda terms: (LinearRegression(), terms),
    "knn": lambda k: (KNeighborsRegressor(k), None),
    "tree": lambda depth: (DecisionTreeRegressor(max_depth=depth), None),
}
ROUNDS = 10


def write_table(path, rows, inputs):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(rows, inputs))
    table = np.column_stack([x, np.sin(x[:, 0]) + x @ generator.normal(size=inputs) + generator.normal(size=rows)])
    np.savetxt(path, table, "%.6g", ",", header=",".join([*(f"c{i}" for i in range(inputs)), "y"]), comments="")
    return table


def mlxtend_rate(x, y, estimators):
    """It trains on two fifths of the rows and tests on one fifth, as a pair does."""
    n = int(0.4 * len(y))

    def sweep():
        for estimator, columns in estimators:
            bias_variance_decomp(estimator, x[:n, :columns], y[:n], x[2 * n :, :columns], y[2 * n :], "mse", ROUNDS)

    return ROUNDS * max(rate(sweep) for _ in range(2))


def write_categories(path, rows, columns, levels):
    generator = np.random.default_rng(0)
    kinds = generator.integers(levels, size=(rows, columns))
    frame = pd.DataFrame(np.char.add("k", kinds.astype(str))).add_prefix("kind")
    frame.assign(y=generator.normal(size=levels)[kinds].sum(axis=1) + generator.normal(size=rows)).to_csv(
        path, index=False
    )


def write_correlated(path, rows, inputs):
    """Like a spectrum: each input is nearly its neighbour."""
    generator = np.random.default_rng(0)
    x = generator.normal(size=(rows, inputs)).cumsum(axis=1)
    pd.DataFrame(x).add_prefix("c").assign(y=np.sin(x[:, 9]) + x[:, -1] / 5 + generator.normal(size=rows)).to_csv(
        path, index=False
    )


def compare(label, options, targets=(None, None, None)):
    """mlxtend is handed the table already encoded, and is spared the training error."""
    for model, target in zip(THEIRS, targets, strict=True):
        experiment = change(Experiment(), options | {"model": model})
        encoded = experiment.source.encoded
        x, y = encoded.encode(slice(None)), encoded.y
        estimators = [THEIRS[model](value) for value in experiment.sweep.values if value]
        pilot = max(int(5e5 / experiment.plan.cost), 4)
        ours = rates(as_flags(options | {"model": model}), pilot)
        report(f"{label}, {model}", ours, "mlxtend", mlxtend_rate(x, y, estimators), target)


def long_table(path):
    """One tree and one forest on 100,000 rows, as whole commands."""
    for flags, count in ((["--model", "tree", "--depth", "none"], 20), (["--model", "forest", "--depth", "none"], 4)):
        with Terminal([BVTUI, "run", "--data", str(path), *flags, "--datasets", str(count)]) as terminal:
            peak = 0
            while "held-out" not in terminal.text():
                terminal.read_for(0.05)
                with suppress(psutil.Error):
                    peak = max(peak, sum(member.memory_info().rss for member in terminal.family()))
            seconds = time.perf_counter() - terminal.started
        print(f"{flags[1]} on 100,000 rows, {count} datasets: {seconds:.1f} s, {peak / 2**20:.0f} MB", flush=True)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        real = {"data": "sklearn:breast_cancer", "target": "mean radius"}
        compare("breast cancer", real, (60, 25, 8))
        write_categories(path, 3000, 40, 8)
        compare("40 categories", {"data": str(path)}, (10, None, None))
        write_correlated(path, 1000, 200)
        compare("200 correlated", {"data": str(path)})
        table = write_table(path, 500, 10)
        compare("10 Gaussian", {"data": str(path)})
        for trees, count in FORESTS.items():
            flags = ["--data", str(path), *FOREST, "--param", f"n_estimators={trees}"]
            starting, whole = run_seconds(flags, 2), run_seconds(flags, count)
            ours, theirs = (
                count / whole,
                mlxtend_rate(table[:, :-1], table[:, -1], [(RandomForestRegressor(trees), 10)]),
            )
            warm = f"{(count - 2) / (whole - starting) / theirs:.2f}× after a start of {starting:.1f} s"
            print(f"own forest of {trees}: {ours:.1f}/s, mlxtend {theirs:.1f}/s, {ours / theirs:.2f}×; {warm}")
        for rows in (100_000, 1_000_000):
            write_table(path, rows, 19)
            if rows == 100_000:
                long_table(path)
            with Terminal([BVTUI, "--data", str(path), "--model", "linear"]) as terminal:
                peak = 0
                for _ in range(40 if rows == 100_000 else 100):
                    terminal.read_for(0.2)
                    peak = max(peak, sum(member.memory_info().rss for member in terminal.family()))
                shown = terminal.first_showed(r"(?<![0-9,])[1-9][0-9,]* / [0-9]") - terminal.started
            print(f"{rows:,} rows by 20 columns: first picture {shown:.1f} s, {peak / 2**20:.0f} MB", flush=True)
