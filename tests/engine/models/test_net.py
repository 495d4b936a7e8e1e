"""The batched nets and their optimiser, against scikit-learn and closed forms."""

import threading

import numpy as np
import pytest
from pytest import approx
from sklearn.neural_network import MLPClassifier, MLPRegressor

import bvtui
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.models import net
from bvtui.engine.models.solvers.lbfgs import minimise
from bvtui.engine.studies.decomposition import Simulation
from tests.support.fitting import fitted

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_the_optimiser_solves_quadratics_of_any_condition():
    generator = np.random.default_rng(0)
    roots = generator.normal(size=(20, 30, 12)) * np.geomspace(1, 30, 12)
    curvature, best = roots.mT @ roots, generator.normal(size=(20, 12))

    def objective(x, curvature, best):
        gradient = (curvature @ (x - best)[..., None])[..., 0]
        return np.vecdot(gradient, x - best) / 2, gradient

    (early, found), converged = minimise(objective, np.zeros((20, 12)), [curvature, best], [3, 400])
    assert found == approx(best, abs=1e-3) and converged[1].all()
    assert not converged[0].any() and abs(early - best).max() > 0.1


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_loss_and_its_gradient_are_scikit_learns(classes):
    generator = np.random.default_rng(1)
    x, y = (
        generator.normal(size=(25, 2)),
        generator.integers(classes, size=25) if classes else generator.normal(size=25),
    )
    kind = MLPClassifier if classes else MLPRegressor
    theirs = kind(hidden_layer_sizes=4, activation="tanh", solver="lbfgs", alpha=0.3, max_iter=4, random_state=0).fit(
        x, y
    )
    layers = net._Layers(2, 4, len(theirs.intercepts_[1]))
    hidden = np.column_stack([theirs.coefs_[0].T, theirs.intercepts_[0]])
    parameters = np.r_[hidden.ravel(), theirs.coefs_[1].T.ravel(), theirs.intercepts_[1]][None]
    labels = (y == np.arange(classes)[:, None]) * 1.0 if classes else y[None]
    data = [np.vstack([x.T, np.ones(25)])[None], labels[None], 0.3 * layers.penalised()]
    data += [np.ones((1, classes), dtype=bool)] if classes else []
    loss, gradient = layers.objective(parameters, *data)
    nudges = 1e-6 * np.eye(parameters.size)
    slopes = [
        (layers.objective(parameters + d, *data)[0] - layers.objective(parameters - d, *data)[0])[0] / 2e-6
        for d in nudges
    ]
    assert loss[0] == approx(theirs.loss_) and gradient[0] == approx(slopes, abs=1e-7)


@pytest.mark.parametrize("classes", [0, 3])
def test_trained_nets_do_as_scikit_learns_do(classes):
    generator = np.random.default_rng(2)
    x, at = generator.uniform(-3, 3, (80, 2)), generator.uniform(-3, 3, (200, 2))
    y = np.sin(x[:, 0]) + x[:, 1] / 3 + generator.normal(0, 0.3, 80)
    y = np.digitize(y, [-0.5, 0.5]) * 1.0 if classes else (y - y.mean()) / y.std()
    model = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=4, activation="tanh", solver="lbfgs", alpha=0.2, max_iter=5000
    )
    method = "predict_proba" if classes else "predict"
    theirs = np.array([getattr(model.set_params(random_state=seed).fit(x, y), method)(at).T for seed in range(40)])
    ours = fitted("net", x, y, at, classes=classes, repeats=200, units=4, **{"lambda": 0.2})
    assert abs(ours.mean(axis=0) - theirs.mean(axis=0)).mean() < 0.02
    assert ours.std(axis=0).mean() == approx(theirs.std(axis=0).mean(), rel=0.5, abs=0.005)


def test_a_sweep_of_steps_is_early_stopping_along_one_run():
    common = {"model": "net", "units": 20, "lam": 0, "n": 20, "datasets": 60}
    few, some, many = bvtui.run(sweep="steps=1,30,1000", steps=30, **common).rows
    (alone,) = bvtui.run(sweep="steps=30", **common).rows
    assert few.train > some.train > many.train and alone.range.formula == approx(some.range.formula)
    assert few.range.formula > some.range.formula < many.range.formula
    assert few.unconverged == many.unconverged == 0  # they were stopped on purpose


def test_training_is_cancelled_at_once():
    simulation = Simulation(change(Experiment(), {"model": "net", "n": 20_000, "sweep": "units=100", "lambda": 0}))
    assert simulation.step(4) and simulation.count == 0  # it has come back while the first net is being trained
    simulation.halt()
    assert not [
        thread for thread in threading.enumerate() if thread.name.startswith("bvtui-ahead") and thread.is_alive()
    ]
