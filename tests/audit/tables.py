"""python -m tests.audit.tables [TABLES]: estimates from one table, against the world that it was drawn from."""

import sys

import numpy as np
from joblib import Parallel, delayed

import bvtui
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment

# (world, rows of each table)
WORLDS = [
    ({"truth": "sin(x)"}, 200),
    ({"truth": "abs(x) + step(x - 1)", "sigma": "0.2 + 0.1x^2", "noise": "uniform"}, 400),
    ({"truth": "x1 + sin(2 x2) + x3^2/4", "sigma": 0.6, "noise": "laplace"}, 300),
    ({"task": "classify", "truth": "sigmoid(3(x2 - sin(1.5 x1)))", "loss": "brier"}, 300),
]
MODELS = [
    {"model": "linear", "sweep": "lambda=0.01"},
    {"model": "knn", "sweep": "k=1,5,20"},
    {"model": "tree", "sweep": "depth=2,8"},
]
RESAMPLES = 100


def compare(world, rows, model, tables):
    """For each row of the sweep: the mean estimates over the true values, and how the intervals did."""
    known = bvtui.run(**world, **model, n=int(0.4 * rows), datasets=2000, jobs=1)
    source = change(Experiment(), world | {"n": rows, "seed": 2}).source
    task = {name: world[name] for name in ("task", "loss") if name in world}
    found = []
    for index in range(tables):
        x, y = source.points(index)
        found.append(
            [row.range for row in bvtui.run(data=(x.T, y), **task, **model, datasets=RESAMPLES, seed=index).rows]
        )
    lines = []
    for row, estimates in zip(known.rows, zip(*found, strict=True), strict=True):
        truth = row.range
        rest = np.mean([s.bias2_noise for s in estimates]) / (truth.bias2 + truth.noise)
        variance = np.mean([s.variance for s in estimates]) / truth.variance
        held = [abs(s.formula - truth.formula) <= 2 * s.formula_se for s in estimates if s.settled]
        name = f"{world['truth'][:22]:22} {model['model']:6} {row.value:<5}"
        lines.append(
            f"{name} bias² + noise {rest:.3f}, variance {variance:.3f}, {np.mean(held):.0%} of {len(held)} held"
        )
    return lines


if __name__ == "__main__":
    tables = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for lines in Parallel(-1)(delayed(compare)(*world, model, tables) for world in WORLDS for model in MODELS):
        print(*lines, sep="\n")
