"""Resamples a second on a table, beside mlxtend over the same sweep; and a large table in the explorer."""

import tempfile
from pathlib import Path

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from tests.benchmarks.engine import rates, report, run_seconds
from tests.benchmarks.sklearn_loop import rate
from tests.support.terminal import BVTUI, Terminal

FOREST = ["--estimator", "sklearn.ensemble:RandomForestRegressor", "--sweep", "n=200"]
FORESTS = {10: 2000, 100: 300}  # trees: resamples, for a run long enough to repay starting the processes
# label: (flags, resamples for about a second, mlxtend's (estimator, columns) for each row, target ratio)
CASES = {
    "linear": (["--model", "linear"], 8192, [(LinearRegression(), terms) for terms in range(1, 11)], 30),
    "knn": (["--model", "knn"], 2048, [(KNeighborsRegressor(k), 10) for k in (1, 2, 3, 5, 8, 12, 18, 25)], 15),
    "tree": (["--model", "tree"], 1024, [(DecisionTreeRegressor(max_depth=depth), 10) for depth in range(1, 9)], 4),
}
ROUNDS = 10


def write_table(path, rows, inputs):
    generator = np.random.default_rng(0)
    x = generator.normal(size=(rows, inputs))
    table = np.column_stack([x, np.sin(x[:, 0]) + x @ generator.normal(size=inputs) + generator.normal(size=rows)])
    np.savetxt(path, table, "%.6g", ",", header=",".join([*(f"c{i}" for i in range(inputs)), "y"]), comments="")
    return table


def mlxtend_rate(table, rows):
    """It trains on 200 rows and tests on 100, as a pair does."""
    train, test = table[:200], table[400:]

    def sweep():
        for estimator, columns in rows:
            bias_variance_decomp(
                estimator, train[:, :columns], train[:, -1], test[:, :columns], test[:, -1], "mse", ROUNDS
            )

    return ROUNDS * max(rate(sweep) for _ in range(2))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        table = write_table(path, 500, 10)
        for label, (flags, comparison, rows, target) in CASES.items():
            report(
                label, rates(["--data", str(path), *flags], comparison), "mlxtend", mlxtend_rate(table, rows), target
            )
        for trees, count in FORESTS.items():
            flags = ["--data", str(path), *FOREST, "--param", f"n_estimators={trees}"]
            starting, whole = run_seconds(flags, 2), run_seconds(flags, count)
            ours, theirs = count / whole, mlxtend_rate(table, [(RandomForestRegressor(trees), 10)])
            warm = f"{(count - 2) / (whole - starting) / theirs:.2f}× after a start of {starting:.1f} s"
            print(f"own forest of {trees}: {ours:.1f}/s, mlxtend {theirs:.1f}/s, {ours / theirs:.2f}×; {warm}")
        for rows in (100_000, 1_000_000):
            write_table(path, rows, 19)
            with Terminal([BVTUI, "--data", str(path), "--model", "linear"]) as terminal:
                peak = 0
                for _ in range(40 if rows == 100_000 else 100):
                    terminal.read_for(0.2)
                    peak = max(peak, sum(member.memory_info().rss for member in terminal.family()))
                shown = terminal.first_showed(r"(?<![0-9,])[1-9][0-9,]* / [0-9]") - terminal.started
            print(f"{rows:,} rows by 20 columns: first picture {shown:.1f} s, {peak / 2**20:.0f} MB", flush=True)
