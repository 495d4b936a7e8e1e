"""The code in docs/development.md works as it is printed."""

import re
import runpy
from pathlib import Path

import numpy as np
from pytest import approx

import bvtui
from bvtui.engine.experiment.experiment import OPTIONS
from bvtui.engine.models import MODELS
from tests.support.scenes import scene_of

MANUAL = (Path(__file__).parents[1] / "docs" / "development.md").read_text(encoding="utf-8")


def example(word):
    code = next(code for code in re.findall("```python\n(.*?)```", MANUAL, re.DOTALL) if word in code)
    Path("example.py").write_text(code, encoding="utf-8")
    return runpy.run_path("example.py")


def test_the_model(monkeypatch):
    module = example("class Median")
    monkeypatch.setitem(MODELS, "median", module["Median"]())
    monkeypatch.setitem(OPTIONS, "voters", module["VOTERS"])
    ours, theirs = (bvtui.run(model=name, datasets=5).rows[0].range for name in ("median", "knn"))
    assert ours.formula == approx(theirs.formula)  # the median of one is its mean
    tried = {row["remedy"]: row["detail"] for row in bvtui.remedies(model="median", datasets=5).rows}
    assert tried["a more complex model"] == "voters 5 → 4"


def test_the_view():
    scene = scene_of(sweep="degree=1,2,4", datasets=5)
    (line,) = example("VIEW = ")["VIEW"].panels["training"](scene, 80).series
    assert approx(np.array([[row.value, row.train] for row in scene.result.rows])) == np.array([line.x, line.y]).T
