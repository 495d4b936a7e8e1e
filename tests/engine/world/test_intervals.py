"""Intervals, limits and claims, held to independent values."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx

import bvtui
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.world.limits.search import limits
from tests.support import reference, values


def test_calibration_over_200_seeds():
    runs = [bvtui.run(seed=seed).rows for seed in range(200)]
    for name in ("range", "x0"):
        scopes = [[row.scope(name) for row in rows] for rows in runs]
        assert np.mean([[abs(s.gap) <= 2 * s.gap_se for s in run] for run in scopes], axis=0).min() >= 0.92
        settled = np.mean([[s.settled for s in run] for run in scopes], axis=0)
        assert settled[:3].min() >= 0.95 and settled[3] >= 0.7 and settled[7] <= 0.1
        pairs = [(s, total) for run in scopes for s, total in zip(run, values.TOTAL[name], strict=True) if s.settled]
        assert np.mean([abs(s.formula - total) <= 2 * s.formula_se for s, total in pairs]) >= 0.9
        fourth = [run[3] for run in scopes if run[3].settled]  # the degree that is on the edge of settling
        assert np.mean([abs(s.formula - values.TOTAL[name][3]) <= 2 * s.formula_se for s in fourth]) >= 0.9
        assert all(s.formula_se is None for run in scopes for s in run if not s.settled)
        assert np.mean([run[7].bias2_resolved for run in scopes]) < 0.05
        assert all(run[2].bias2_resolved for run in scopes)


def test_limit_matches_the_reference():
    for name, found in zip(("range", "x0"), limits(Experiment().plan), strict=True):
        assert [limit.total for limit in found] == approx(values.TOTAL[name], rel=0.01)
        assert [limit.bias2 for limit in found[:5]] == approx(values.BIAS2[name], rel=0.03, abs=1e-5)
        assert [limit.variance for limit in found[:5]] == approx(values.VARIANCE[name], rel=0.02)


@pytest.mark.parametrize(
    "options",
    [
        {"truth": "abs(x)", "range": (-1, 0.5), "n": 25, "sigma": 1, "sweep": "degree=0..2"},
        {"model": "rbf", "lam": 0.1, "sweep": "n=4,30"},
        {"degree": 9, "n": 6, "sweep": "lambda=0.1,1"},
    ],
    ids=str,
)
def test_limit_agrees_with_a_long_run_in_other_worlds(options):
    for row in bvtui.run(datasets=30_000, **options).rows:
        for scope in (row.range, row.x0):
            assert scope.limit.total == approx(scope.formula, abs=4 * np.hypot(scope.formula_se, scope.limit.total_se))


@pytest.mark.parametrize(
    "options", [{}, {"sweep": "lambda=0.1,10"}, {"model": "rbf"}, {"n": 6, "sweep": "degree=20"}], ids=str
)
def test_grid_limit_is_the_linear_smoothers_closed_form(options):
    result = bvtui.run(design="grid", **options)
    for row, settings in zip(result.rows, result.experiment.candidates, strict=True):
        x = np.linspace(-3, 3, settings.source.n)
        smoother = reference.predict(settings, x, np.eye(settings.source.n), result.grid)
        bias2 = (smoother @ np.sin(x) - result.truth) ** 2 @ result.weights
        variance = 0.09 * (smoother**2).sum(axis=1) @ result.weights
        assert (row.range.limit.bias2, row.range.limit.variance) == approx((bias2, variance), rel=1e-6, abs=1e-12)
        assert row.range.limit.total_se == 0
        assert row.range.formula == approx(row.range.limit.total, abs=4 * row.range.formula_se)


def test_textbook_variances_on_a_grid():
    for row in bvtui.run(preset="neighbours").rows:
        assert row.range.limit.variance == approx(0.09 / row.value)
        assert row.range.variance == approx(0.09 / row.value, rel=0.08)
    at_train = [
        bvtui.run(design="grid", n=7, x0=x, sweep="degree=3", datasets=1).rows[0].x0.limit for x in range(-3, 4)
    ]
    assert np.mean([limit.variance for limit in at_train]) == approx(4 * 0.09 / 7)


def test_knn_limit_on_a_grid_is_the_integral():
    row, fine, x = (
        change(Experiment(), {"model": "knn", "k": 1}).candidates[0],
        np.linspace(-3, 3, 20_001),
        np.linspace(-3, 3, 40),
    )
    bias2 = np.mean((reference.predict(row, x, np.sin(x), fine) - np.sin(fine)) ** 2)
    assert bvtui.run(preset="neighbours", datasets=1).rows[0].range.limit.bias2 == approx(bias2, rel=2e-3)


@pytest.mark.parametrize(
    ("options", "infinite"),
    [
        ({"sweep": "degree=19,20"}, [False, True]),
        ({"sweep": "n=7,8"}, [True, False]),
        ({"n": 4, "sweep": "lambda=0,0.1"}, [True, False]),
        ({"n": 4, "sweep": "sigma=0,0.1"}, [False, True]),
        ({"n": 4, "design": "grid", "sweep": "degree=3"}, [False]),
        ({"n": 4, "model": "features", "features": "1, x, 2x, x^2"}, [False, False, False, True]),
    ],
)
def test_infinite_variance(options, infinite):
    rows = bvtui.run(datasets=200, **options).rows
    assert [bool(row.range.infinite) for row in rows] == infinite
    assert all(row.range.to_dict()["limit"] == {"infinite": True} for row in rows if row.range.infinite)


@pytest.mark.parametrize("sigma", [0.01, 0.3])
def test_a_limit_that_diverges_slowly_is_withheld(sigma):
    """The variance is the mean of 1 / (x₁² + x₂²), which diverges like a logarithm."""
    assert bvtui.run(model="features", features="x", n=2, sigma=sigma, datasets=1).rows[0].range.limit is None


def test_the_limit_is_that_of_the_function_as_it_was_run():
    def truth(x):
        return slope * x

    results = []
    for slope in (1, 2):  # noqa: B007
        results.append(bvtui.run(truth=truth, design="grid", sweep="degree=0", datasets=1))
    assert [result.rows[0].range.limit.bias2 for result in results] == approx([3, 12])


def test_terms_of_very_different_sizes_keep_their_limit():
    """The truth is in the span, so the total is near σ²(1 + 3/n)."""
    world = {"model": "features", "features": "1, x, exp(x)", "range": (0, 50), "truth": "x/10", "n": 400}
    assert bvtui.run(**world, sweep="terms=3", datasets=1).rows[0].range.limit.total == approx(0.0907, rel=0.003)
    for row in bvtui.run(**world, sweep="lambda=0,0.001,0.01", datasets=200).rows:
        assert row.ill_conditioned or row.range.formula == approx(0.0907, rel=0.01)


@pytest.mark.parametrize("features", ["1, x, relu(x-1), relu(x+1)", "1, x, abs(x)", "1, x, x(x > 2)"])
def test_no_claim_where_a_lone_point_past_a_knot_makes_the_variance_infinite(features):
    numbers = bvtui.run(model="features", features=features, n=30, datasets=500).rows[-1].range
    assert numbers.formula_se is None and numbers.limit is None


def test_no_infinite_variance_where_every_fit_is_zero():
    row = bvtui.run(model="features", features="x, x^2", n=3, x0=0, datasets=200).rows[1]
    assert row.range.infinite and not row.x0.infinite and row.x0.formula == approx(0.09)
    assert row.x0.limit is None or row.x0.limit.total == approx(0.09)


def nearest_on_a_grid(n):
    """The squared error of one neighbour without noise: the mean of f′², times h²/12."""
    return (0.5 + np.sin(6) / 12) * (6 / (n - 1)) ** 2 / 12


@pytest.mark.parametrize("sweep", ["n=1000", "n=10,20,50,100,200,400", "n=1500", "n=7001", "n=300,700,1100"])
def test_steps_on_a_grid_are_averaged_to_half_a_percent_or_within_the_interval(sweep):
    for row in bvtui.run(model="knn", k=1, design="grid", sigma=0, sweep=sweep, datasets=100).rows[-2:]:
        numbers, exact = row.range, nearest_on_a_grid(row.value)
        assert numbers.formula == approx(exact, abs=max(0.005 * exact, 2 * numbers.formula_se))
        assert numbers.limit is None or numbers.limit.total == approx(
            exact, abs=0.005 * exact + 2 * numbers.limit.total_se
        )


@pytest.mark.parametrize(("n", "knot"), [(20_000, 0), (3000, 1.5001), (500, -0.7)])
def test_the_narrow_error_beside_a_jump_is_resolved(n, knot):
    """One neighbour is on the wrong side over a share 1/(2(n + 1)) of the range."""
    result = bvtui.run(model="knn", sweep="k=1", n=n, truth=f"step(x - {knot})", sigma=0, datasets=1)
    expected = 0.5 * (1 - abs(result.grid - knot) / 3).clip(0) ** n
    assert expected @ result.weights == approx(1 / (2 * (n + 1)), rel=0.005)


def test_intervals_allow_for_a_rare_step_that_the_run_has_missed():
    world = {"model": "knn", "sweep": "k=1", "truth": "step(x)", "sigma": 0.05, "x0": 0.5, "datasets": 1000}
    truth = 2 * 0.05**2 + 0.5 * (5 / 6) ** 40
    runs = [bvtui.run(seed=seed, **world).rows[0].x0 for seed in range(60)]
    assert np.mean([not s.settled or abs(s.formula - truth) <= 2 * s.formula_se for s in runs]) >= 0.95


def test_light_tails_settle_with_a_hundred_datasets():
    rows = [row for seed in range(10) for row in bvtui.run(design="grid", datasets=100, seed=seed).rows]
    assert all(row.range.settled and row.x0.settled for row in rows)


@pytest.mark.parametrize(
    "options",
    [
        {"truth": "sin(700x)", "sweep": "lambda=1e-3..1e3:201", "degree": 200, "n": 300},
        {"truth": "sin(700x)", "sweep": "lambda=1e-3..1e3:201", "degree": 200, "n": 300, "design": "grid"},
        {"truth": "sin(300x)", "sweep": "n=300..600:201", "degree": 100, "lam": 1},
        {"n": 100_000, "sweep": "lambda=1e-3..1e3:100", "degree": 1},
    ],
    ids=str,
)
def test_the_limit_keeps_to_its_memory(options):
    experiment = change(Experiment(), options)
    tracemalloc.start()
    try:
        limits(experiment.plan)
        assert tracemalloc.get_traced_memory()[1] < 250e6
    finally:
        tracemalloc.stop()
