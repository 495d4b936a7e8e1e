import mpmath
import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import bvtui
from tests.support import reference


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sweep": "lambda=0,1e-3,1,100", "degree": 6},
        {"lam": 0.5, "features": "sin(3x), abs(x)"},
        {"n": 8, "sweep": "degree=30,60,200"},
        {"n": 12, "degree": 40, "sweep": "lambda=0,0.1"},
        {"model": "rbf"},
        {"model": "rbf", "lam": 0.01, "sweep": "width=0.2,1,3", "features": "x"},
        {"preset": "bishop"},
        {"model": "features"},
        {"model": "features", "features": "1, x, 2x, step(x - 2.9)"},
        {"model": "features", "features": "1, x", "sweep": "lambda=0,0.1,9", "n": 2},
        {"model": "knn"},
        {"model": "knn", "sweep": "n=5,90"},
        {"model": "tree"},
        {"sweep": "sigma=0,1"},
        {"sweep": "model=poly,rbf,knn"},
    ],
    ids=str,
)
def test_fits_match_scikit_learn_on_the_same_datasets(options):
    result = bvtui.run(datasets=12, **options)
    for i, row in enumerate(result.experiment.candidates):
        datasets = [result.plots.dataset(i, index) for index in range(12)]
        for dataset in datasets:
            assert dataset.fit == approx(reference.predict(row, dataset.x, dataset.y, result.grid), rel=1e-5, abs=1e-6)
        train = np.mean([(reference.predict(row, d.x, d.y, d.x) - d.y) ** 2 for d in datasets])
        probed = np.array([reference.predict(row, d.x, d.y, np.array([row.source.probe])) for d in datasets])
        assert (result.rows[i].train, result.rows[i].x0.variance) == approx((train, probed.var()), rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("degree", [25, 35, 39])
def test_high_degrees_match_eighty_digit_arithmetic(degree):
    result = bvtui.run(range=(-1, 1), sweep=f"degree={degree}", datasets=1)
    dataset = result.plots.dataset(0, 0)
    with mpmath.workdps(80):
        design = mpmath.matrix([[mpmath.mpf(x) ** k for k in range(degree + 1)] for x in dataset.x])
        weights = mpmath.lu_solve(design.T * design, design.T * mpmath.matrix(dataset.y.tolist()))
        exact = np.array([float(sum(w * mpmath.mpf(x) ** k for k, w in enumerate(weights))) for x in result.grid])
    assert dataset.fit == approx(exact, rel=1e-6, abs=1e-8)
    assert not result.rows[0].ill_conditioned


@pytest.mark.parametrize(
    "options",
    [
        {"truth": "x^3", "sigma": 0, "sweep": "degree=38"},
        {"sweep": "degree=41"},
        {"model": "rbf", "centres": 30, "width": 3, "sweep": "lambda=0"},
        {"n": 201, "sweep": "degree=200"},
        {"truth": "sin(x) + 1e15", "sweep": "degree=3"},
    ],
    ids=str,
)
def test_fits_beyond_double_precision_are_marked(options):
    result = bvtui.run(datasets=100, **options)
    assert result.rows[0].ill_conditioned and not result.rows[0].range.settled
    assert "too ill-conditioned for double precision" in repr(result)


def test_raw_powers_far_from_zero_still_fit():
    world = {"truth": "sin(x)", "range": (1000, 1010), "datasets": 200}
    raw = bvtui.run(model="features", features="1, x, x^2, x^3", sweep="terms=4", **world).rows[0]
    assert raw.range.formula == approx(bvtui.run(sweep="degree=3", **world).rows[0].range.formula, rel=1e-4)


@pytest.mark.parametrize(
    ("options", "bias2", "variance"),
    [
        ({"sweep": "degree=0"}, 0.5, 0.25),
        ({"sweep": "degree=1"}, 0.2067, 1.6763),
        ({"model": "features", "features": "x"}, 0.2706, 0.2366),
        ({"model": "features", "features": "1, x", "sweep": "lambda=0.1"}, 0.2310, 0.3296),
    ],
)
def test_learning_from_data(options, bias2, variance):
    scope = bvtui.run(preset="two-points", datasets=100_000, **options).rows[0].range
    assert (scope.bias2, scope.variance) == approx((bias2, variance), rel=0.025)
    assert (scope.limit.bias2, scope.limit.variance) == approx((bias2, variance), rel=0.015)


def test_bishop():
    rows = [row.range for row in bvtui.run(preset="bishop").rows]
    del rows[1]  # ln λ = −2 is not in the table
    assert [s.bias2 for s in rows] == approx([0.0004, 0.0011, 0.0027, 0.009, 0.035, 0.11], rel=0.1, abs=2e-4)
    assert [s.variance for s in rows] == approx([0.045, 0.028, 0.022, 0.017, 0.014, 0.013], rel=0.07)


def test_tree_against_bagging():
    """The published figures come from 50 datasets, so their bias² is one noisy draw, sampling floor and all."""
    runs = [bvtui.run(preset="bagging", datasets=50, seed=seed).rows for seed in range(12)]
    bias2, variance = (
        np.array([[getattr(r.range, name) for r in rows] for rows in runs]) for name in ("bias2", "variance")
    )
    assert variance.mean(axis=0) == approx([0.0152, 0.0092], rel=0.15)
    assert (abs(bias2.mean(axis=0) - [0.0003, 0.0004]) < 2 * bias2.std(axis=0, ddof=1) + 0.00005).all()


def test_double_descent():
    medians = np.array(
        [row.range.median for row in bvtui.run(n=15, sweep="degree=1,3,5,10,14,20,30,50,100,200", datasets=1000).rows]
    )
    expected = np.array([0.28, 0.12, 0.16, 2e2, 2e9, 1e3, 6, 0.36, 0.21, 0.18])
    assert (abs(np.log(medians / expected)) < np.where(expected > 1, 1, 0.15)).all()


def test_own_pipeline_and_truth_match_the_built_in_model():
    pipeline = make_pipeline(PolynomialFeatures(), LinearRegression())
    own = bvtui.run(model=pipeline, sweep={"polynomialfeatures__degree": [1, 3]}, truth=np.sin, datasets=30)
    built_in = bvtui.run(sweep="degree=1,3", datasets=30)
    assert [r.range.formula for r in own.rows] == approx([r.range.formula for r in built_in.rows])
    assert own.rows[0].range.limit is None and not hasattr(pipeline[-1], "coef_")


def test_a_truth_written_for_one_number_at_a_time():
    stepped = bvtui.run(truth=lambda x: 1 if x > 0 else 0, datasets=20)
    assert stepped.rows[0].range.formula == approx(bvtui.run(truth="x > 0", datasets=20).rows[0].range.formula)


def test_random_estimators_repeat():
    def run(seed):
        forest = RandomForestRegressor(2)
        return [r.range.formula for r in bvtui.run(model=forest, sweep="max_depth=2,None", datasets=5, seed=seed).rows]

    assert run(0) == run(0) != run(1)
