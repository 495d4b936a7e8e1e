"""Models with several inputs, splines, the lasso and ensembles, on the same datasets as scikit-learn and scipy."""

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import RandomForestRegressor

import bvtui
from bvtui.engine.models import net
from bvtui.engine.models.solvers import kalman
from bvtui.engine.models.solvers.nearest import nearest
from bvtui.views.common.scene import Scene
from bvtui.views.common.verdicts import verdict
from tests.support import reference

THREE = {"truth": "sin(x1) + x2 x3/4"}


@pytest.mark.parametrize(
    "options",
    [
        THREE | {"model": "linear", "sweep": "terms=1..3"},
        THREE | {"model": "linear", "sweep": "lambda=0,1,50", "range": (1000, 1010)},
        THREE | {"model": "linear", "inputs": 30, "n": 12, "sweep": "terms=1,5,10,11,12,30", "design": "normal"},
        THREE | {"model": "linear", "inputs": 9, "n": 6, "lam": 2, "sweep": "terms=2,4,9"},
        THREE | {"sweep": "degree=1..4"},
        THREE | {"lam": 0.3, "features": "x1 x3^3", "sweep": "degree=1,2"},
        THREE | {"model": "features", "features": "1, sin(x1), x2 x3"},
        THREE | {"model": "knn"},
        THREE | {"model": "knn", "n": 300, "sweep": "seen=1..3", "k": 7},
        {"truth": "norm(x)", "model": "knn", "k": 1, "sweep": "inputs=1,2,12"},
        THREE | {"model": "tree", "n": 400, "sweep": "depth=1..3"},
        THREE | {"model": "lasso"},
        {"model": "lasso"},
        {"model": "lasso", "n": 9, "degree": 25, "sweep": "lambda=0.01,1,1000"},
        {"model": "lasso", "design": "grid", "sigma": 0, "sweep": "degree=1,6"},
        {"model": "spline", "sweep": "df=2.5,6,15", "x0": 4},
        {"model": "spline", "sweep": "df=3,20", "n": 160, "test_range": (-4, 4)},
        THREE | {"model": "knn", "n": 128, "sweep": "k=1,2,127,128"},
        {"model": "boosting", "sweep": "rounds=1,4,30"},
        {"model": "boosting", "rounds": 5, "depth": 1, "sweep": "rate=0.1,1"},
        {"design": "normal", "sweep": "degree=1,5,12"},
        {"test_range": (1, 5), "model": "knn"},
    ],
    ids=str,
)
def test_fits_match_on_the_same_datasets(options):
    result = bvtui.run(datasets=4, **options)
    for i, case in enumerate(result.experiment.candidates):
        batch = case.source.batch(case.source.sample(0, 4))
        datasets = list(zip(batch.x.T, batch.y.T, strict=True))
        fits = np.array(
            [
                reference.predict(
                    case, x, y, np.vstack([result.grid.reshape(len(result.grid), -1)[:, : x.shape[1]], x])
                )
                for x, y in datasets
            ]
        )
        fits, own = np.split(fits, [len(result.grid)], axis=1)
        assert result.mean_fit[i] == approx(fits.mean(axis=0), rel=1e-5, abs=1e-5)
        assert result.variance[i] == approx(fits.var(axis=0), rel=1e-4, abs=1e-6)
        assert result.rows[i].train == approx(((own - batch.y.T) ** 2).mean(), rel=1e-4, abs=1e-9)


def test_a_spline_runs_from_the_line_to_the_interpolant():
    line, through = bvtui.run(model="spline", n=12, design="grid", sweep="df=2,12", datasets=50).rows
    straight = bvtui.run(n=12, design="grid", sweep="degree=1", datasets=50).rows[0]
    assert (line.train, line.range.formula) == approx((straight.train, straight.range.formula))
    assert through.train < 1e-12 and not (line.ill_conditioned or through.ill_conditioned)


@pytest.mark.parametrize("levels", [1, 2, 5])
def test_a_spline_with_more_df_than_distinct_x_passes_through_their_means(levels):
    generator = np.random.default_rng(levels)
    x = np.arange(200.0) % levels
    y = np.sin(3 * x) + generator.normal(size=200)
    at, own = kalman.smooth(x[None], y[None], np.array([[0.0]]), np.array([6.0, 22.0]))
    means = np.bincount(x.astype(int), y) / np.bincount(x.astype(int))
    assert approx(np.tile(means[x.astype(int)], (2, 1))) == own[0].T and at[0, 0] == approx(means[0])


def test_a_spline_on_a_table_of_two_x_is_the_line():
    x = np.arange(100.0)[:, None] % 2
    data = x, x[:, 0] + np.random.default_rng(0).normal(size=100)
    line = bvtui.run(data=data, model="linear", datasets=20).rows[1].range
    for row in bvtui.run(data=data, model="spline", datasets=20).rows:
        assert (row.range.formula, row.range.variance) == approx((line.formula, line.variance))


def test_neighbours_that_differ_beyond_single_precision_are_told_apart():
    points = np.array([[[1 + 1e-8, 0], [0, 1], [5, 5], [-1 - 2e-8, 0]]])
    assert nearest(points, np.zeros((1, 2)), [1, 2, 3]).tolist() == [[[1, 0, 3]]]


@pytest.mark.parametrize("options", [THREE | {"model": "knn"}, {"model": "spline"}], ids=str)
def test_threads_change_no_number(options):
    alone, shared = (bvtui.run(datasets=1500, jobs=jobs, **options).to_dict()["rows"] for jobs in (1, 3))
    assert alone == shared


@pytest.mark.parametrize("tries", [1, 3])
def test_a_forest_has_the_bias_and_variance_of_scikit_learns(tries):
    world = THREE | {"sweep": "n=40", "datasets": 600}
    ours = bvtui.run(model="forest", trees=5, depth=6, tries=tries, **world).rows[0].range
    theirs = bvtui.run(model=RandomForestRegressor(5, max_depth=6, max_features=tries), **world).rows[0].range
    assert (ours.bias2, ours.variance) == approx((theirs.bias2, theirs.variance), rel=0.06)


def test_a_net_is_at_a_minimum_of_its_penalised_loss():
    """One unit can only make a·tanh(bx + c) + d, which scipy fits too."""
    from scipy.optimize import least_squares

    result = bvtui.run(model="net", truth="tanh(2x)", sweep="units=1", lam=0.5, datasets=3)
    for index in range(3):
        data = result.plots.dataset(0, index)
        y = (data.y - data.y.mean()) / data.y.std()

        def residuals(w, x=data.x, y=y):
            return np.append(w[0] * np.tanh(w[1] * x + w[2]) + w[3] - y, 0.5**0.5 * w[:2])

        a, b, c, d = least_squares(residuals, [1, 1, 0, 0]).x
        assert data.fit == approx((a * np.tanh(b * result.grid + c) + d) * data.y.std() + data.y.mean(), abs=0.005)
    assert result.rows[0].unconverged == 0


def test_a_net_that_has_not_converged_says_so(monkeypatch):
    monkeypatch.setattr(net, "MOST_STEPS", 3)
    result = bvtui.run(model="net", sweep="units=2,3", datasets=40, jobs=1)
    scene = Scene.of(result)
    assert result.to_dict()["rows"][0]["unconverged"] == 1 and scene.best is None
    assert "not converged" in verdict(scene) and scene.diagnosis(0) == "unclear"
