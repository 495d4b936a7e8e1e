"""An experiment as a scikit-learn or scipy loop, with one fit for each row. Prints datasets a second."""

import json
import sys
import time
import warnings
from itertools import cycle

import numpy as np
from scipy.interpolate import make_smoothing_spline
from sklearn.linear_model import Lasso
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.nonparametric.smoothers_lowess import lowess

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.world.oracle import oracle_of
from tests.support import reference


def fit_and_predict(case, x, y, at):
    model = case.model
    if model.name == "spline":  # it is given its λ, which spares it the search for the degrees of freedom
        order = np.argsort(x[:, 0])
        return make_smoothing_spline(x[order, 0], y[order], lam=model.df**-4 * 100)(at[:, 0])
    if model.name == "loess":
        return lowess(y, x[:, 0], model.span, it=0, xvals=at[:, 0])
    if case.source.classes:
        estimator = KNeighborsClassifier(model.k)
    elif model.name == "lasso":
        estimator = Lasso(model.lam / (2 * len(y)))
    else:
        estimator = reference.regressor(model, len(y), "auto", x.shape[1])
    return estimator.fit(reference.inputs(case, x), y).predict(reference.inputs(case, at))


def cross_validate(case, x, y, at):
    model = make_pipeline(PolynomialFeatures(case.model.degree), reference.LinearRegression())
    return cross_val_score(model, x, y, cv=10, scoring="neg_mean_squared_error")


def rate(work, seconds=1.5):
    """Calls a second, after one to warm up."""
    work()
    done, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        work()
        done += 1
    return done / (time.perf_counter() - start)


def main(options, task=None):
    experiment = change(Experiment(), json.loads(options))
    test_points, work = oracle_of(experiment.plan).test_points, cross_validate if task == "choose" else fit_and_predict
    # With one input, 64 points are enough. With several, it is tested at the points that bvtui averages over.
    nodes = (
        test_points.x[:, test_points.nodes].T
        if test_points.replicates
        else 3 * np.polynomial.legendre.leggauss(64)[0][:, None]
    )
    datasets = cycle([[(case, *case.source.points(i)) for case in experiment.candidates] for i in range(40)])
    warnings.simplefilter("ignore")
    print(rate(lambda: [work(case, x.T, y, np.vstack([nodes, x.T])) for case, x, y in next(datasets)], seconds=3))


if __name__ == "__main__":
    main(*sys.argv[1:])
