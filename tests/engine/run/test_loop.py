import gc
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import bvtui
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.experiment.stepping import nudge
from bvtui.engine.run import fitting
from bvtui.engine.studies.decomposition import Simulation
from bvtui.engine.world.oracle import oracle_of
from bvtui.engine.world.study import WorldStudy
from tests.support import values

FIELDS = ("bias2", "variance", "formula", "measured", "gap_se", "median", "wildest")


def numbers(result):
    return np.array([[getattr(s, name) for s in (r.range, r.x0) for name in FIELDS] + [r.train] for r in result.rows])


@pytest.mark.parametrize("options", [{}, {"noise": "laplace", "design": "grid", "range": (1, 4)}, {"sweep": "n=9,70"}])
def test_matches_a_plain_loop_over_datasets(options):
    result = bvtui.run(datasets=60, seed=5, **options)
    experiment = result.experiment
    at, labels = (
        np.append(result.grid, experiment.source.probe),
        experiment.source.label_noise(oracle_of(experiment.plan).test_points, 0, 60).T,
    )
    for i, (row, settings) in enumerate(zip(result.rows, experiment.candidates, strict=True)):
        datasets = [settings.source.points(index) for index in range(60)]
        datasets = [(x[0], y) for x, y in datasets]
        polynomials = [np.polynomial.Polynomial.fit(x, y, settings.model.degree) for x, y in datasets]
        fits, truth = np.array([p(at) for p in polynomials]), np.sin(at)
        train = np.mean([np.mean((p(x) - y) ** 2) for p, (x, y) in zip(polynomials, datasets, strict=True)])
        assert row.train == approx(train, rel=1e-8)
        assert result.mean_fit[i] == approx(fits.mean(0)[:-1], rel=1e-7)
        for name, weights in (("range", np.append(result.weights, 0)), ("x0", np.arange(len(at)) == len(at) - 1)):
            scope, steps = row.scope(name), result.derivation(i, name)
            measured, error = (truth + 0.3 * labels - fits) ** 2 @ weights, (fits - truth) ** 2 @ weights
            expected = [(fits.mean(0) - truth) ** 2 @ weights, fits.var(0) @ weights, measured.mean()]
            assert [scope.bias2, scope.variance, scope.measured] == approx(expected, rel=1e-7)
            assert scope.gap_se == approx((measured - error).std(ddof=1) / 60**0.5, rel=1e-7)
            assert scope.gap == approx(scope.measured - scope.formula, abs=1e-9)
            assert (scope.median, scope.wildest) == (approx(np.median(measured)), error.argmax())
            assert steps.mean_square == approx((fits**2).mean(0) @ weights)
            assert steps.noise_cross == approx((0.6 * labels * (truth - fits)).mean(0) @ weights)
            history = result.history(i, name)
            assert history.formula == approx([error[: int(n)].mean() + 0.09 for n in history.datasets])
            assert history.formula_se[-2] == approx(error[: (n := int(history.datasets[-2]))].std(ddof=1) / n**0.5)


def test_default_experiment_matches_the_reference_and_degree_three_wins():
    result = bvtui.run(datasets=40_000)
    for name in ("range", "x0"):
        for i, row in enumerate(result.rows[:5]):
            scope, error = row.scope(name), 4 * result.history(i, name).formula_se[-1] + 1e-4
            assert scope.formula == approx(values.TOTAL[name][i], abs=error)
            assert scope.variance == approx(values.VARIANCE[name][i], abs=error)
            assert scope.bias2 == approx(values.BIAS2[name][i], abs=error)
    assert [row.train for row in result.rows] == approx(values.TRAIN, abs=1e-3)
    assert "Degree 3 is best here" in repr(bvtui.run())


@pytest.mark.parametrize(
    "options", [{}, {"n": 600}, {"model": "knn"}, {"model": "rbf"}, {"model": "bagging", "sweep": "trees=1,2"}]
)
def test_one_at_a_time_agrees_with_one_big_batch(options):
    experiment, count = change(Experiment(), options), 30 if "sweep" in options else 300
    slowly = Simulation(experiment)
    for i in range(count):
        slowly.advance(i + 1)
    assert numbers(slowly.result()) == approx(numbers(Simulation(experiment).advance(count)), rel=1e-7)


def test_streamed_results_stay_as_they_were_and_end_at_the_run():
    seen = [(result, result.accumulator.deviation.mean.copy()) for result in bvtui.stream(datasets=6000)]
    assert all((result.accumulator.deviation.mean == mean).all() for result, mean in seen)
    assert numbers(seen[5][0]) == approx(numbers(bvtui.run(datasets=seen[5][0].datasets)), rel=1e-9)
    assert numbers(seen[-1][0]) == approx(numbers(bvtui.run(datasets=6000)), rel=1e-9)


def test_changing_a_parameter_keeps_the_draws():
    def points(**options):
        (x,), y = change(Experiment(), options).source.points(300)
        return x, y

    (x, y), (longer_x, longer_y), (same_x, louder_y) = points(n=70), points(n=5000), points(n=70, sigma=0.6)
    assert (longer_x[:70] == x).all() and (longer_y[:70] == y).all() and (same_x == x).all()
    assert louder_y - np.sin(x) == approx(2 * (y - np.sin(x)))
    assert (points(n=70, model="knn")[1] == y).all()
    assert not np.isin(points(n=70, seed=1)[0], x).any()


@pytest.mark.parametrize(("noise", "kurtosis"), [("gaussian", 3), ("uniform", 1.8), ("laplace", 6)])
def test_noise_has_its_shape_and_variance(noise, kurtosis):
    _, y = change(Experiment(), {"truth": "0", "n": 100_000, "sigma": 2, "noise": noise}).source.points(0)
    assert (y.mean(), y.var(), (y**4).mean() / 16) == (
        approx(0, abs=0.03),
        approx(4, rel=0.03),
        approx(kurtosis, rel=0.1),
    )


def test_median_of_a_long_run_matches_the_exact_one():
    result = bvtui.run(datasets=20_000, sweep="degree=3,12")
    experiment, oracle = result.experiment, oracle_of(result.experiment.plan)
    study = WorldStudy(experiment.plan)
    (fits,) = fitting.fit(study.jobs(study.draw(0, 20_000)))
    labels = oracle.truth[..., None] + 0.3 * experiment.source.label_noise(oracle.test_points, 0, 20_000)
    misses = (fits.predictions - labels) ** 2
    assert [row.range.median for row in result.rows] == approx(np.median(oracle.scopes[0] @ misses, axis=1), rel=1e-3)


def test_shifting_the_range_or_the_truth_changes_nothing():
    plain = numbers(bvtui.run(truth="sin(x)", range=(0, 10), x0=7, datasets=200))
    assert numbers(bvtui.run(truth="sin(x-1000)", range=(1000, 1010), x0=1007, datasets=200)) == approx(plain, rel=1e-6)
    assert numbers(bvtui.run(truth="sin(x)+1e6", range=(0, 10), x0=7, datasets=200)) == approx(plain, rel=1e-5)


def test_degree_zero_and_no_noise():
    constant, exact = bvtui.run(truth="x", sigma=0, sweep="degree=0,1", datasets=20_000).rows
    assert (constant.range.bias2, constant.range.variance) == (approx(3, rel=1e-3), approx(3 / 40, rel=0.05))
    assert exact.range.formula < 1e-28 and not exact.range.bias2_resolved and not exact.ill_conditioned
    assert constant.range.gap == 0


@pytest.mark.parametrize(
    "truth", ["step(x - 0.7)", "abs(x - 1)", "sin(40x)", "exp(-2000(x - 0.4)^2)", "floor(x + 0.1)"]
)
def test_the_range_average_is_the_integral(truth):
    result = bvtui.run(truth=truth, design="grid", sigma=0, sweep="degree=8", datasets=1)
    x, fine = np.linspace(-3, 3, 40), np.linspace(-3, 3, 1_000_001)
    f = result.experiment.source.truth
    assert result.rows[0].range.bias2 == approx(
        np.mean((np.polynomial.Polynomial.fit(x, f(x), 8)(fine) - f(fine)) ** 2), rel=2e-3
    )


def test_memory_does_not_grow_with_the_datasets():
    simulation = Simulation(Experiment())
    gc.disable()  # so that it has to hold without the collector
    tracemalloc.start()
    try:
        held = [(simulation.advance(count), tracemalloc.get_traced_memory()[0])[1] for count in (20_480, 204_800)]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held[1] < 1.05 * held[0]


def test_a_slow_model_is_not_refitted_when_the_probe_moves():
    log = Path("fits").resolve()

    class Counted:
        def fit(self, x, y):
            with log.open("a") as file:
                file.write(".")
            self.line = np.polyfit(x[:, 0], y, 1)

        def predict(self, x):
            return np.polyval(self.line, x[:, 0])

    first = change(Experiment(), {"model": Counted(), "sweep": "n=40"})
    moved = nudge(first, "x0", 1)
    before, after = Simulation(first), Simulation(moved)
    before.study.keep_fits(None)
    before.advance(20)
    after.study.keep_fits(before.study)
    remembered = after.advance(20)
    assert len(log.read_text()) == 20
    assert numbers(remembered) == approx(numbers(Simulation(moved).advance(20)))


def test_results_share_nothing_writable():
    first = bvtui.run(datasets=50)
    before = numbers(first)
    for name in ("grid", "weights", "truth", "mean_fit", "bias2", "variance"):
        getattr(first, name)[...] *= 6
    first.limits.find()[0][0] = None
    again = bvtui.run(datasets=50)
    assert (numbers(again) == before).all() and again.weights.sum() == approx(1) and again.rows[0].range.limit
