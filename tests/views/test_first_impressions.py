"""What a reader takes from a bar or a sentence at a glance has to agree with the row's numbers."""

import re

import pytest
from pytest import approx

from bvtui.views import sentence
from bvtui.views.common.error_bars import bar
from bvtui.views.explore.errors_chart import bar_top
from tests.support.scenes import picture, scene_of, series


def test_a_bar_that_is_cut_off_keeps_its_proportions():
    scene = scene_of({"chart": "stack"}, truth="x^2", n=20, degree=8, datasets=300)
    top = bar_top(scene)
    cut = [(numbers, bar(numbers, top)) for numbers in scene.splits if numbers.formula > 2 * top]
    assert len(cut) >= 3
    for numbers, shown in cut:
        assert shown["noise"] == approx(0.09 / top) and 1 < sum(shown.values()) < 1.02
        share = shown["variance"] / (sum(shown.values()) - shown["noise"])
        assert share == approx(numbers.variance / (numbers.formula - 0.09), abs=0.02)
    assert series(picture("errors", scene), "variance").y[-1] > 0.7 * top


def test_a_sweep_that_only_rises_by_bias_is_not_cut_off():
    world = {"truth": "exp(-8 norm(x)^2)", "inputs": 1, "range": (-1, 1), "n": 300, "sigma": 0, "x0": 0}
    scene = scene_of({"scope": "x0"}, **world, model="knn", k=1, sweep="inputs=1,2,3,6,10", datasets=40)
    assert bar_top(scene) >= scene.splits[-1].formula > 0.9


@pytest.mark.parametrize("options", [{"truth": "x^2", "n": 12, "degree": 1, "sweep": "degree=0..2"}, {"degree": 1}])
def test_the_share_in_the_sentence_is_the_rows_own(options):
    scene = scene_of(limit=True, datasets=300, **options)
    share = re.search(r"Its error is (\d+)% bias²", sentence(scene))
    assert int(share[1]) == round(100 * scene.split.bias2 / scene.split.formula)


def test_a_training_error_above_the_test_error_is_explained():
    scene = scene_of({"view": "traintest"}, outliers=0.1, datasets=100)
    assert scene.selected.train > scene.split.measured and "without outliers" in sentence(scene)


def test_no_probability_is_drawn_beyond_one():
    scene = scene_of({"view": "x0"}, task="classify", truth="sigmoid(9x)", model="knn", datasets=50)
    pile = series(picture("histogram", scene), "pile")
    assert (pile.x[0], pile.x[-1]) == approx((0, 1), abs=1e-6) and pile.y[-1] == max(pile.y) > 0
