"""The batched trees against scikit-learn's: the same predictions without ties, and otherwise the same distribution."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import bvtui
from bvtui.engine.batches import Fits
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.run.fitting import fit
from tests.support.fitting import fitted, same_distribution


def sample(n, inputs, seed=0, classes=0):
    """On a grid of 32-bit floats, since scikit-learn's trees round x to those."""
    generator = np.random.default_rng(seed)
    x, at = (generator.uniform(-3, 3, (count, inputs)).astype(np.float32) * 1.0 for count in (n, 60))
    y = np.sin(x[:, 0]) + x[:, -1] / 2 + generator.normal(0, 0.5, n)
    labels = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)) * 1.0 if classes else y
    return x.astype(float), labels, at.astype(float)


@pytest.mark.parametrize(
    ("n", "inputs", "depth"), [(2, 1, "none"), (40, 1, "none"), (3000, 1, "none"), (400, 5, 3), (30_000, 4, 6)]
)
def test_a_tree_is_scikit_learns(n, inputs, depth):
    x, y, at = sample(n, inputs)
    theirs = DecisionTreeRegressor(max_depth=None if depth == "none" else depth).fit(x, y)
    assert fitted("tree", x, y, at, depth=depth)[0] == approx(theirs.predict(at))


@pytest.mark.parametrize("classes", [2, 4])
def test_a_tree_of_classes_cuts_by_gini(classes):
    x, y, at = sample(900, 3, classes=classes)
    theirs = DecisionTreeClassifier(max_depth=3).fit(x, y).predict_proba(at)
    assert fitted("tree", x, y, at, classes=classes, depth=3)[0] == approx(theirs.T)


def test_tied_x_stays_together_and_a_midpoint_goes_left():
    x, y, _ = sample(200, 1)
    x, at = 2 * x.round(), np.arange(-8.0, 9)[:, None]
    assert fitted("tree", x, y, at, depth="none")[0] == approx(DecisionTreeRegressor().fit(x, y).predict(at))


def test_neighbouring_floats_can_be_parted():
    x = np.array([[np.nextafter(1, 0)], [1.0], [np.nextafter(1, 2)]])
    assert fitted("tree", x, np.array([1.0, 2, 4]), x)[0] == approx([1, 2, 4])


@pytest.mark.parametrize("model", ["tree", "bagging", "forest", "boosting"])
def test_constant_inputs_or_labels_give_a_constant(model):
    x, y, at = sample(30, 3)
    assert fitted(model, x, np.full(30, 0.1), at) == approx(0.1)
    flat = fitted(model, 0 * x, y, at, repeats=50)
    assert np.ptp(flat, axis=1) == approx(0) and flat.mean() == approx(y.mean(), abs=0.05)


def test_a_cut_that_gains_nothing_is_still_made():
    """The first cut of an exclusive-or gains nothing, and the second everything."""
    x = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    assert fitted("tree", x, np.array([0.0, 1, 1, 0]), x)[0] == approx([0, 1, 1, 0])


def test_a_pure_node_is_not_cut():
    """Under log loss each class gets half a vote more, which shows the size of a leaf."""
    x, y = np.arange(10.0)[:, None], (np.arange(10) >= 7) * 1.0
    chances = fitted("tree", x, y, x[[0, 9]], classes=2, loss="log", depth="none")[0]
    assert chances[1] == approx([0.5 / 8, 3.5 / 4])


@pytest.mark.parametrize("model", ["tree", "bagging", "boosting"])
@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-20), (0, 1e20)])
def test_the_units_of_y_do_not_matter(model, offset, scale):
    x, y, at = sample(60, 1)
    assert (fitted(model, x, offset + scale * y, at) - offset) / scale == approx(fitted(model, x, y, at), abs=1e-4)


def test_one_huge_label_leaves_the_other_cuts_alone():
    x, y, at = sample(60, 1)
    y[x.argmax()] = 1e15
    below = at[:, 0] < np.sort(x[:, 0])[-2]
    nearest = y[abs(at - x.T).argmin(axis=1)]
    assert fitted("tree", x, y, at, depth="none")[0, below] == approx(nearest[below])


@pytest.mark.parametrize("model", ["tree", "forest", "boosting", "net", "mean"])
def test_a_missing_class_gets_no_probability(model):
    x, y, at = sample(40, 2, classes=2)
    chances = fitted(model, x, 2 * y, at, classes=3)[0]
    assert not chances[1].any() and chances.sum(axis=0) == approx(1)
    assert fitted(model, x, 0 * y + 1, at, classes=3)[0, 1] == approx(1)


def _with_constant_columns(x):
    return np.column_stack([x.round(), np.ones((len(x), 3))])


@pytest.mark.parametrize(
    ("knobs", "theirs", "prepare"),
    [
        ({"model": "tree", "depth": "none"}, DecisionTreeRegressor(), np.array),
        ({"model": "tree", "depth": "none"}, DecisionTreeRegressor(), np.round),
        ({"model": "bagging", "trees": 2}, RandomForestRegressor(2), np.array),
        ({"model": "forest", "trees": 2, "tries": 2}, RandomForestRegressor(2, max_features=2), np.array),
        ({"model": "forest", "trees": 1, "tries": 1}, RandomForestRegressor(1, max_features=1), _with_constant_columns),
        ({"model": "forest", "trees": 2, "classes": 3}, RandomForestClassifier(2, max_features=1), np.array),
        (
            {"model": "boosting", "rounds": 5, "subsample": 0.5},
            GradientBoostingRegressor(n_estimators=5, max_depth=2, learning_rate=0.2, subsample=0.5),
            np.array,
        ),
    ],
    ids=["tree", "tied", "bagging", "forest", "constant", "classes", "subsample"],
)
def test_random_choices_have_scikit_learns_distribution(knobs, theirs, prepare):
    x, y, at = sample(30, 4, classes=knobs.get("classes", 0))
    x, y, at = prepare(x), np.round(1024 * y) / 1024, prepare(at)  # so that rounding breaks no tie in scikit-learn
    method = "predict_proba" if "classes" in knobs else "predict"
    fits = [getattr(theirs.set_params(random_state=seed).fit(x, y), method)(at).T for seed in range(300)]
    same_distribution(fitted(x=x, y=y, at=at, repeats=3000, **knobs), np.array(fits))


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosting_is_scikit_learns(classes):
    x, y, at = sample(500, 1, classes=classes)
    kind = GradientBoostingClassifier if classes else GradientBoostingRegressor
    model = kind(n_estimators=15, max_depth=2, learning_rate=0.2).fit(x, y)
    theirs = model.predict_proba(at).T if classes else model.predict(at)
    assert fitted("boosting", x, y, at, classes=classes, rounds=15)[0] == approx(theirs)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "tree"},
        {"model": "forest", "tries": 2},
        {"model": "bagging", "sweep": "depth=2,none"},
        {"model": "boosting", "subsample": 0.6, "sweep": "rounds=1,9"},
        {"model": "boosting", "task": "classify", "truth": "sigmoid(x1 - x3)", "loss": "log", "sweep": "rounds=9"},
        {"model": "net", "sweep": "units=1,4"},
    ],
    ids=str,
)
def test_no_fit_depends_on_its_batch(options):
    experiment = change(Experiment(), {"truth": "x1 + x3", "n": 25} | options)
    study = experiment.study_type(experiment.plan)
    whole, *parts = (fit(study.jobs(study.draw(*span)))[0] for span in [(0, 70), (0, 1), (1, 6), (6, 70)])
    assert Fits.join(parts, axis=-1).predictions == approx(whole.predictions, rel=1e-11, abs=1e-13)


def test_a_sweep_gives_what_each_candidate_gives_alone():
    common = {"truth": "x1 + x3", "datasets": 20}
    for model, knob, values in [("forest", "trees", (1, 7)), ("forest", "depth", (2, 9)), ("tree", "depth", (1, 6))]:
        together = bvtui.run(model=model, sweep=(knob, values), **common).rows
        alone = [bvtui.run(model=model, sweep=(knob, [value]), **common).rows[0] for value in values]
        assert [one.range.formula for one in together] == approx([one.range.formula for one in alone])


def test_a_forest_at_full_depth_beats_a_line_on_friedmans_function():
    world = {"truth": "10 sin(pi x1 x2) + 20 (x3 - 0.5)^2 + 10 x4 + 5 x5", "range": (0, 1), "n": 200, "sigma": 1}
    (forest,) = bvtui.run(**world, model="forest", tries=2, sweep="trees=10", datasets=60).rows
    assert forest.range.formula == approx(6.3, rel=0.06)


def test_no_built_in_model_needs_scikit_learn_or_another_process():
    script = """if True:
        import sys
        sys.modules["sklearn"] = sys.modules["joblib"] = sys.modules["subprocess"] = None
        import bvtui
        from bvtui.engine.models import MODELS
        for model in MODELS:
            bvtui.run(model=model, datasets=3)
        bvtui.run(model="bagging", datasets=8000, sweep="trees=3")
    """
    subprocess.run([sys.executable, "-c", script], check=True)
