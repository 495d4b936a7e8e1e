"""Random experiments, each a function of its number alone."""

import random

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.world.oracle import oracle_of
from bvtui.errors import InputError

RANGES = [(-3, 3), (-1, 1), (0, 1), (0, 10), (-2, 5)]


def _truth(chance, u):
    """`u` runs from −1 to 1 over the range."""
    a, b = round(chance.uniform(1, 7), 1), round(chance.uniform(-0.6, 0.6), 2)
    smooth = [f"sin({a}*{u})", f"sin({a}*{u} + 1)", f"exp(-{3 * a:.1f}*({u} - {b})^2)", f"{u}^3 - {b}*{u}"]
    smooth += [f"1/(1 + {a}*{u}^2)", u, f"exp({b}*{a}*{u})", f"tanh({a}*{u})"]
    return chance.choice([*smooth, f"abs({u} - {b})", f"step({u} - {b})"])


def _poly(chance, n, u):
    return chance.choice(
        [{}, {"sweep": "degree=0..5"}, {"sweep": "degree=1,2,4,7,11"}, {"lambda": chance.choice([0.01, 1])},
         {"degree": chance.choice([4, 9, 15]), "sweep": "lambda=0.001,0.1,1,10,100"},
         {"degree": chance.randint(1, 6), "sweep": f"n={n},{2 * n},{4 * n}"}]
    )  # fmt: skip


def _rbf(chance, n, u):
    return chance.choice([{}, {"lambda": 0.01}, {"centres": 12, "sweep": "lambda=1e-4,0.01,1,30"}])


def _features(chance, n, u):
    terms = [u, f"{u}^2", f"sin(3*{u})", f"cos(3*{u})", f"exp({u})", f"{u}^3", f"relu({u})"]
    return {"features": ", ".join(["1", *chance.sample(terms, 4)]), "lambda": chance.choice([0, 0, 0.05])}


def _knn(chance, n, u):
    return chance.choice(
        [{"k": 1}, {"k": 1, "sweep": f"k=1,{n // 4},{n // 2},{n}"}, {"k": 3, "sweep": f"n={n},{3 * n}"}]
    )


def _tree(chance, n, u):
    return {"sweep": chance.choice(["depth=1..6", "depth=1,3,12"])}


def _bagging(chance, n, u):
    return chance.choice(
        [{"sweep": "trees=1,3", "depth": chance.choice([2, "none"])}, {"trees": 3, "sweep": "depth=1,2,4,8"}]
    )


def _linear(chance, n, u):
    return chance.choice([{}, {"lambda": 1}, {"sweep": "lambda=0.1,3,30,300"}])


def _spline(chance, n, u):
    return chance.choice([{"df": 3}, {"df": 4, "sweep": f"n={n},{2 * n}"}])


def _lasso(chance, n, u):
    return chance.choice([{}, {"degree": 4}, {"lambda": 0.3, "sweep": "degree=1,3,6"}])


def _forest(chance, n, u):
    return _bagging(chance, n, u)


def _boosting(chance, n, u):
    knobs = {"rate": chance.choice([0.3, 0.8]), "depth": chance.choice([1, 3]), "subsample": chance.choice([1, 0.5])}
    return {"sweep": "rounds=1,3,8,30"} | knobs


def _net(chance, n, u):
    return {"sweep": chance.choice(["units=1,3,6", "steps=2,10,100"]), "lambda": chance.choice([0.01, 0.3, 2])}


def _loess(chance, n, u):
    return chance.choice([{}, {"sweep": f"n={n},{2 * n}"}])


def _mean(chance, n, u):
    return {"sweep": f"n={n},{2 * n}"}


KNOBS = {
    "poly": _poly,
    "rbf": _rbf,
    "features": _features,
    "linear": _linear,
    "lasso": _lasso,
    "spline": _spline,
    "knn": _knn,
    "tree": _tree,
    "bagging": _bagging,
    "forest": _forest,
    "boosting": _boosting,
    "net": _net,
    "loess": _loess,
    "mean": _mean,
}
KINDS = (
    "plain",
    "plain",
    "plain",
    "varying",
    "outliers",
    "normal",
    "extrapolating",
    "several",
    "several",
    "classes",
    "classes",
)


def _vary(chance, kind, world):
    """What makes a world of another kind."""
    low, high = world["range"]
    u = _window("x", low, high)
    if kind == "varying":
        return {"sigma": chance.choice([f"0.05 + 0.3*{u}^2", f"0.2*exp({u})"])}
    if kind == "outliers":
        return {"outliers": chance.choice([0.01, 0.05, 0.2]), "sigma": chance.choice([0.05, 0.3])}
    if kind == "normal":
        return {"design": "normal"}
    if kind == "extrapolating":
        return {"test_range": (low + 0.4 * (high - low), high + chance.choice([0, 0.1, 0.4]) * (high - low))}
    inputs = chance.choice([2, 3, 6] if kind == "several" else [1, 1, 2])
    changes = {}
    if inputs > 1:
        truth = f"{_truth(chance, _window('x1', low, high))} + {_window('x2', low, high)}/2"
        changes = {"truth": truth, "inputs": inputs, "design": chance.choice(["uniform", "normal"])}
    if kind == "classes":
        chance_of_one = f"sigmoid({chance.choice([2, 6])}*({(world | changes)['truth']} - 0.2))"
        changes |= {"task": "classify", "truth": chance_of_one, "loss": chance.choice(["zero-one", "log", "brier"])}
    return changes


def _window(x, low, high):
    return f"(({x} - {(low + high) / 2})/{(high - low) / 2})"


def _options(chance, model):
    low, high = chance.choice(RANGES)
    u, n = _window("x", low, high), chance.choice([8, 12, 20, 30, 50, 80, 150, 400][: 6 if model == "spline" else 8])
    world = {
        "truth": _truth(chance, u),
        "range": (low, high),
        "n": n,
        "sigma": chance.choice([0, 0.02, 0.1, 0.1, 0.3, 0.3, 1]),
        "noise": chance.choice(["gaussian", "gaussian", "uniform", "laplace"]),
        "design": chance.choice(["uniform", "uniform", "grid"]),
        "x0": round(chance.uniform(low, high), 2),
        "seed": chance.randrange(10**6),
    }
    kind = chance.choice(KINDS)
    world |= _vary(chance, kind, world)
    if kind == "classes":
        del world["sigma"], world["noise"]
    return world | {"model": model} | KNOBS[model](chance, n, u)


def experiment(number, models=tuple(KNOBS)):
    """Slow ones get fewer datasets."""
    chance, model = random.Random(number), models[number % len(models)]
    while True:
        try:
            made = change(Experiment(), _options(chance, model))
        except InputError:
            continue
        cost = made.plan.cost + len(made.candidates) * len(oracle_of(made.plan).test_points) / 100
        sizes = [size for size in (40, 100, 100, 300, 1000, 4000) if size * cost < 100_000 or size <= 100]
        made = change(made, {"datasets": chance.choice(sizes), "jobs": 1})
        return made.select(chance.randrange(len(made.candidates)))
