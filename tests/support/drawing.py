"""Experiments drawn at random, over every source, model and loss."""

import numpy as np
import pandas as pd

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.errors import InputError

ODD_NAMES = ["[bold]größe[/]", "=1+1", "<b>$x_1$", "面積 (平方メートル) " * 5]
SMALL_MODELS = [
    {"model": "poly", "sweep": "degree=0,1,3"},
    {"model": "poly", "sweep": "lambda=0.01,1,100", "degree": 2},
    {"model": "linear"},
    {"model": "knn", "sweep": "k=1,3,9"},
    {"model": "knn", "sweep": "k=7"},
    {"model": "spline", "sweep": "df=2,5"},
    {"model": "lasso", "sweep": "lambda=0.1,10", "degree": 2},
    {"model": "tree", "sweep": "depth=1,4"},
    {"model": "bagging", "sweep": "trees=1,3", "depth": 2},
    {"model": "forest", "sweep": "trees=2", "depth": 2},
    {"model": "boosting", "sweep": "rounds=1,4"},
    {"model": "net", "sweep": "units=2"},
    {"model": "knn", "k": 3, "sweep": "n=12,20,40"},
    {"model": "linear", "sweep": "sigma=0,0.3"},
    {"model": "linear", "sweep": "inputs=1,2,4"},
    {"sweep": "model=linear,knn"},
]
QUANTITIES = [
    {},
    {"sigma": 0},
    {"sigma": "0.1 + x^2/8"},
    {"outliers": 0.1},
    {"design": "normal"},
    {"test_range": (2, 4)},
    {"x0": 4.5},
    {"n": 9},
    {"truth": "sin(x1) + x2", "x0": (0.5, -1)},
    {"truth": "sum(x)", "inputs": 5, "slice": 3},
]
CLASSES = [
    {"truth": "sigmoid(2x)"},
    {"truth": "step(x)"},
    {"truth": "0.5"},
    {"truth": "sigmoid(3 sin(2x))", "x0": 0.3, "test_range": (0, 4)},
    {"truth": "sigmoid(3 (x2 - sin(x1)))"},
    {"truth": "sigmoid(x1 - x3)"},
]


def pick(generator, choices):
    return choices[generator.integers(len(choices))]


def odd_table(generator, rows, inputs, classes=0, unit=1.0):
    x = generator.normal(size=(rows, inputs))
    y = np.sin(2 * x[:, 0]) + x[:, -1] + generator.normal(0, 0.4, rows)
    frame = pd.DataFrame(x, columns=ODD_NAMES[:inputs])
    if classes:
        codes = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
        return frame.assign(kind=[f"{ODD_NAMES[code % 4]}{code}" for code in codes])
    return frame.assign(**{"<price> $": y * unit})


def draw_source(generator, kind):
    loss = {"loss": pick(generator, ["zero-one", "log", "brier"])}
    if kind == "quantities":
        return pick(generator, QUANTITIES)
    if kind == "classes":
        return {"task": "classify"} | pick(generator, CLASSES) | loss
    rows, inputs = pick(generator, [48, 150]), pick(generator, [1, 2, 4])
    more = pick(generator, [{}, {}, {"resample": "bootstrap"}, {"n": 40}])
    if kind == "table":
        data = odd_table(generator, rows, inputs, unit=pick(generator, [1, 1e5]))
        return {"data": data} | more | pick(generator, [{}, {}, {}, {"sigma": 0.4}, {"sigma": 2}])
    return {"data": odd_table(generator, rows, inputs, pick(generator, [2, 3, 7]))} | more | loss


def draw_experiment(generator, kind, counts=(1, 2, 5, 40, 120)):
    """`kind` is quantities, classes, table or table of classes. Draws that the engine refuses are made again."""
    while True:
        options = draw_source(generator, kind) | pick(generator, SMALL_MODELS)
        try:
            experiment = change(Experiment(), options | {"datasets": pick(generator, counts)})
        except InputError:
            continue
        if experiment.plan.slow:
            experiment = change(experiment, {"datasets": min(experiment.datasets, 5)})
        return experiment.select(int(generator.integers(len(experiment.candidates))))
