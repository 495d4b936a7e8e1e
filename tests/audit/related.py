"""python -m tests.audit.related [TABLES]: tables whose rows are related, gappy or heavy-tailed, with default options.

The true error of each is found apart from bvtui: scikit-learn is fitted to a fresh table of the same kind and of the
training set's size, and tested on new groups, on the rows that follow, or on new rows.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.signal import lfilter
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bvtui

ROWS = 400


def frame(x, noise, **others):
    return pd.DataFrame(others | {"a": x[:, 0], "b": x[:, 1], "y": x[:, 0] + np.sin(2 * x[:, 1]) + noise})


def plain(rng, rows, noise=None):
    return frame(rng.normal(size=(rows, 2)), rng.normal(size=rows) if noise is None else noise)


def grouped(rng, rows):
    who = np.repeat(np.arange(rows), rng.integers(1, 10, rows))[:rows]
    x = rng.normal(size=(rows, 2))[who] + rng.normal(0, 0.1, (rows, 2))
    return frame(x, rng.normal(size=rows)[who] + rng.normal(0, 0.5, rows), patient_id=who)


def series(rng, rows, memory=0.5):
    drift = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=(rows + 100, 3)), axis=0)[100:]
    return frame(drift, drift[:, 2], date=pd.date_range("2020-01-01", periods=rows))


def slow_series(rng, rows):
    return series(rng, rows, 0.9)


def copied(rng, rows):
    return plain(rng, rows).iloc[np.repeat(np.arange(rows), rng.integers(1, 4, rows))[:rows]]


def gappy(rng, rows):
    table = plain(rng, rows)
    return table.assign(a=table.a.mask(rng.random(rows) < 0.3))


def skewed(rng, rows):
    return plain(rng, rows, rng.lognormal(0, 0.8, rows))


def heavy(rng, rows):
    return plain(rng, rows, rng.standard_t(3, rows))


def independent(rng, rows):
    """With every sort of column that could raise a false alarm."""
    others = {"date": pd.date_range("2020-01-01", periods=rows), "zip": rng.integers(100, size=rows)}
    others |= {"age": rng.integers(20, 70, rows), "town": rng.choice(list("abcdefghijklmnopqrst"), rows)}
    table = plain(rng, rows).round(1)
    return pd.DataFrame(others).join(table.assign(y=table.y + (others["age"] / 30) ** 2))


KINDS = (plain, grouped, series, slow_series, copied, gappy, skewed, heavy)
MODELS = {
    "linear": ({"model": "linear", "sweep": "lambda=0"}, LinearRegression()),
    "knn": ({"model": "knn", "sweep": "k=3"}, KNeighborsRegressor(3)),
}


def true_error(kind, estimator, n, repeats=1500):
    rng, errors = np.random.default_rng(1), []
    model = make_pipeline(SimpleImputer(), StandardScaler(), estimator)
    for _ in range(repeats):
        if kind in (series, slow_series):
            rows = kind(rng, n + ROWS // 5)[["a", "b", "y"]].to_numpy()
            train, test = rows[:n], rows[n:]
        else:
            train, test = (kind(rng, size)[["a", "b", "y"]].to_numpy() for size in (n, 1000))
        errors.append(np.mean((model.fit(train[:, :2], train[:, 2]).predict(test[:, :2]) - test[:, 2]) ** 2))
    return np.mean(errors)


def compare(kind, model, tables):
    options, estimator = MODELS[model]
    results = [
        bvtui.run(data=kind(np.random.default_rng([2, i]), ROWS), datasets=100, **options) for i in range(tables)
    ]
    truth, splits = true_error(kind, estimator, results[0].experiment.source.n), [one.rows[0].range for one in results]
    held = [abs(split.formula - truth) <= 2 * split.formula_se for split in splits if split.settled]
    ratio = np.mean([split.formula for split in splits]) / truth
    return f"{kind.__name__:12} {model:7} estimate / truth {ratio:.3f}; {sum(held)} of {len(held)} intervals held"


def false_alarms(tables):
    read = (bvtui.run(data=independent(np.random.default_rng([3, i]), 100 + 5 * i), datasets=1) for i in range(tables))
    found = [result.experiment.source.encoded.clean for result in read]
    split, coded = sum(bool(one.relation.kind) for one in found), sum(bool(one.codes or one.leaks) for one in found)
    return f"of {tables} independent tables, {split} were split by group or time, and {coded} had a code or a leak"


if __name__ == "__main__":
    tables = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    jobs = [
        delayed(false_alarms)(tables),
        *(delayed(compare)(kind, model, tables) for kind in KINDS for model in MODELS),
    ]
    print(*Parallel(-1)(jobs), sep="\n")
