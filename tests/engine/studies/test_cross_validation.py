"""Cross-validation, against scikit-learn on the same folds and against reference values."""

import numpy as np
import pytest
from pytest import approx
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bvtui
from bvtui.engine import draws
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.studies.cross_validation import cross_validation
from bvtui.engine.world.oracle import oracle_of
from bvtui.errors import InputError
from tests.support import reference
from tests.support.tables import draw_table


def choose(folds=10, **options):
    experiment = change(Experiment(), options)
    return cross_validation(experiment, folds).advance(experiment.datasets)


@pytest.mark.parametrize(
    ("folds", "options"),
    [
        (10, {}),
        (7, {"design": "grid", "sweep": "lambda=0.1,10", "degree": 9}),
        ("n", {"n": 12, "model": "knn", "sweep": "k=1,3,5"}),
        (4, {"model": "tree", "sweep": "depth=1,3"}),
        (5, {"model": "lasso", "sweep": "lambda=0.1,3"}),
        (3, {"model": "linear", "truth": "x1 + x2", "inputs": 5}),
    ],
    ids=str,
)
def test_scores_match_scikit_learn_on_the_same_folds(folds, options):
    choice = choose(folds, datasets=3, **options)
    experiment = choice.experiment
    (x, y), pick = experiment.source.points(2), choice.pick(2)
    split, nodes = PredefinedSplit(np.arange(len(y)) % choice.folds), oracle_of(experiment.plan).test_points
    for i, case in enumerate(experiment.candidates):
        model = reference.regressor(case.model, len(y) - len(y) // choice.folds)
        scores = -cross_val_score(model, reference.inputs(case, x.T), y, cv=split, scoring="neg_mean_squared_error")
        assert (pick.cv[i], pick.cv_se[i]) == approx((scores.mean(), scores.std(ddof=1) / len(scores) ** 0.5), rel=1e-5)
        misses = reference.predict(case, x.T, y, nodes.x.T) - oracle_of(experiment.plan).truth[i]
        assert pick.errors[i] == approx(misses**2 @ nodes.weights + 0.09, rel=1e-5)
    assert pick.winner == pick.cv.argmin()


def test_the_default_experiment_matches_the_reference():
    choice = choose(datasets=8000)
    assert [row.picked for row in choice.rows] == approx([0, 0, 0.56, 0.12, 0.17, 0.07, 0.04, 0.03], abs=0.02)
    assert [row.picked_1se for row in choice.rows] == approx([0, 0, 0.92, 0.02, 0.04, 0.01, 0.005, 0.004], abs=0.015)
    assert [row.cv for row in choice.rows[:3]] == approx([0.271, 0.290, 0.106], abs=0.003)
    assert (choice.chosen.cv, choice.chosen.median, choice.rows[2].median) == approx(
        (0.101, 0.1056, 0.1018), abs=0.0012
    )
    assert choice.rows[2].settled and not choice.rows[7].settled


def test_the_simplest_row_follows_the_knobs_direction():
    choice = choose(model="knn", datasets=16)
    for pick in map(choice.pick, range(16)):
        within = np.flatnonzero(pick.cv <= pick.cv[pick.winner] + pick.cv_se[pick.winner])
        assert pick.simplest == within.max()
    assert choose(sweep="model=poly,knn", datasets=2).rows[0].picked_1se is None


@pytest.mark.parametrize("classes", [False, True])
def test_a_table_is_cross_validated_on_every_row(classes):
    x, y = draw_table(np.random.default_rng(0), 53, 2)
    y = y > 0 if classes else y
    choice = choose(5, data=(x, y), model="knn", sweep="k=3,9", datasets=2)
    order = draws.shuffle(0, 1, 53)
    order = order[np.argsort(y[order], kind="stable")] if classes else order  # each class is dealt in turn
    model = make_pipeline(StandardScaler(), (KNeighborsClassifier if classes else KNeighborsRegressor)(9))
    scoring = "accuracy" if classes else "neg_mean_squared_error"
    scores = cross_val_score(model, x[order], y[order], cv=PredefinedSplit(np.arange(53) % 5), scoring=scoring)
    assert choice.pick(1).cv[1] == approx(classes - scores.mean())
    assert choice.to_dict()["chosen"]["error"] is None


@pytest.mark.parametrize(
    ("folds", "options", "reason"),
    [
        (41, {}, "more than the 40 points"),
        (10, {"sweep": "n=20,40"}, "one dataset cannot choose"),
        (2, {"model": "knn"}, "a fold leaves 20 points to fit"),
    ],
)
def test_what_cannot_be_chosen_gets_its_cause(folds, options, reason):
    with pytest.raises(InputError, match=reason):
        choose(folds, **options)


def test_among_exact_fits_the_simplest_wins():
    assert choose(truth="x^2", sigma=0, sweep="degree=1..5", datasets=50).rows[1].picked == 1


@pytest.mark.parametrize("model", ["poly", "linear", "lasso"])
def test_a_fold_that_leaves_one_point_predicts_it(model):
    choice = bvtui.choose(n=2, model=model, sweep="lambda=1,2", datasets=1)
    _, y = bvtui.run(n=2, datasets=1).experiment.source.points(0)
    assert choice.pick(0).cv == approx([(y[0] - y[1]) ** 2] * 2)
