"""The models as scikit-learn and scipy would fit them, written from their definitions and not from the engine."""

import itertools

import numpy as np
from numpy.polynomial import legendre
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import brentq
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LassoLars, LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from statsmodels.nonparametric.smoothers_lowess import lowess


def inputs(case, x):
    """`x` is (points,) or (points, inputs)."""
    model, (low, high) = case.model, case.source.range
    x = x.reshape(len(x), -1)[:, : case.source.width]
    listed = [feature.at(x.T) for feature in model.listed]
    if model.name in ("poly", "lasso"):
        degree = model.value("degree", case.source)
        table = legendre.legvander((2 * x - low - high) / (high - low), degree)
        powers = [p for p in itertools.product(range(degree + 1), repeat=x.shape[1]) if 0 < sum(p) <= degree]
        return np.column_stack([*(table[:, range(len(p)), p].prod(axis=1) for p in powers), *listed])
    if model.name == "rbf":
        centres = np.linspace(low, high, model.centres) if model.centres > 1 else np.array([(low + high) / 2])
        return np.column_stack([np.exp(-((x - centres) ** 2) / (2 * model.value("width", case.source) ** 2)), *listed])
    if model.name == "linear":
        return x[:, : model.terms]
    return np.column_stack(listed) if model.name == "features" else x


def regressor(model, n, solver="svd", inputs=1):
    if model.name == "knn":
        return KNeighborsRegressor(model.k)
    if model.name == "tree":
        return DecisionTreeRegressor(max_depth=model.depth)
    if model.name == "boosting":
        return GradientBoostingRegressor(n_estimators=model.rounds, max_depth=model.depth, learning_rate=model.rate)
    if model.name in ("bagging", "forest"):
        return RandomForestRegressor(model.trees, max_depth=model.depth, max_features=model.tried(inputs))
    if model.name == "net":
        net = MLPRegressor(
            hidden_layer_sizes=model.units, activation="tanh", solver="lbfgs", alpha=model.lam, max_iter=model.steps
        )
        return TransformedTargetRegressor(net, transformer=StandardScaler())
    if model.name == "lasso":
        return LassoLars(model.lam / (2 * n))
    intercept = model.name != "features"
    if model.lam:
        return Ridge(model.lam, fit_intercept=intercept, solver=solver)
    tolerance = {"tol": 1e-13} if "tol" in LinearRegression().get_params() else {}
    return LinearRegression(fit_intercept=intercept, **tolerance)


def smoothing_spline(x, y, df, at):
    """scipy's takes λ, which is found from the trace of its smoother. Beyond the data it goes on as a line."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    log = brentq(lambda log: np.trace(make_smoothing_spline(x, np.eye(len(x)), lam=np.exp(log))(x)) - df, -16, 9)
    spline, inside = make_smoothing_spline(x, y, lam=np.exp(log)), np.clip(at, x[0], x[-1])
    return spline(inside) + (spline(inside, 1).T * (at - inside)).T


def predict(case, x, y, at, solver="svd"):
    if case.model.name == "loess":
        return lowess(y, x.ravel(), case.model.span, it=0, xvals=at.ravel())
    if case.model.name == "spline":
        return smoothing_spline(x.ravel(), y, case.model.df, at.ravel())
    return regressor(case.model, len(x), solver, case.source.width).fit(inputs(case, x), y).predict(inputs(case, at))
