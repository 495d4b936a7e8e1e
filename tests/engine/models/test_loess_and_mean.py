"""Against statsmodels and closed forms."""

import numpy as np
import pytest
from pytest import approx
from statsmodels.nonparametric.smoothers_lowess import lowess

import bvtui
from tests.support.fitting import fitted


@pytest.mark.parametrize("span", [0.1, 0.35, 1])
def test_loess_is_statsmodels_lowess(span):
    generator = np.random.default_rng(0)
    x, at = generator.uniform(-3, 3, 60), np.linspace(-4, 4, 41)
    y = np.sin(x) + generator.normal(0, 0.3, 60)
    assert fitted("loess", x[:, None], y, at[:, None], span=span)[0] == approx(lowess(y, x, span, it=0, xvals=at))


def test_loess_on_a_few_repeated_x_gives_the_mean_of_all_the_labels_there():
    x = np.repeat([-1.0, 0, 2], 20)[:, None]
    y = np.random.default_rng(0).normal(size=60) + np.sort(np.tile(np.arange(20), 3).reshape(3, 20)).ravel()
    assert fitted("loess", x, y, x[::20], span=0.1)[0] == approx(y.reshape(3, 20).mean(axis=1))


def test_loess_has_no_bias_on_a_line_and_a_limit_on_a_grid():
    (line,) = bvtui.run(model="loess", truth="2x + 1", sigma=0, sweep="span=0.3", datasets=5).rows
    (sine,) = bvtui.run(model="loess", design="grid", sweep="span=0.3").rows
    assert line.range.no_error_seen and sine.range.formula == approx(sine.range.limit.total, rel=0.01)


def test_the_mean_has_the_truths_variance_for_its_bias_and_a_variance_that_falls_as_n():
    for result in bvtui.run(model="mean", truth="x", sigma=1).rows:
        assert (result.range.bias2, result.range.variance) == approx((3, 4 / result.value), rel=0.08)
        assert result.range.limit.variance == approx(4 / result.value, rel=0.08)


def test_the_mean_of_classes_is_their_shares():
    x = np.zeros((10, 1))
    assert fitted("mean", x, np.repeat([0.0, 1, 2], [5, 3, 2]), x[:1], classes=3).ravel() == approx([0.5, 0.3, 0.2])
