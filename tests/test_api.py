"""The Python functions' own documentation."""

import doctest

from sklearn.linear_model import Ridge

import bvtui
from bvtui import api
from bvtui.engine.experiment.experiment import OPTIONS
from bvtui.engine.models.estimator import TAKEN
from bvtui.keywords import ExplorerOptions, Options
from bvtui.render.display import DISPLAY_OPTIONS
from bvtui.views.setting_options import SETTING_OPTIONS


def test_the_examples_in_the_docstrings_run():
    outcome = doctest.testmod(api)
    assert outcome.attempted >= 8 and not outcome.failed


def test_the_keywords_are_the_options():
    keywords = {option.attribute for option in OPTIONS.values()} | {"sweep", "preset", "file", "param"}
    assert Options.__annotations__.keys() == keywords
    assert ExplorerOptions.__annotations__.keys() == {*keywords, *SETTING_OPTIONS, *DISPLAY_OPTIONS, "pin"}


def test_no_option_of_a_source_can_be_an_estimators_knob():
    assert {name for name, option in OPTIONS.items() if option.group != "Model"} | {"model", "sweep"} == TAKEN


def test_an_estimators_parameters_can_be_given_together():
    common = {"model": Ridge(), "sweep": "n=10", "datasets": 4}
    assert bvtui.run(param={"alpha": 50}, **common).to_dict() == bvtui.run(alpha=50, **common).to_dict()
