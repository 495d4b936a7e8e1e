"""Files of format version 2, stored as users have them. Never edit them."""

import tomllib
from pathlib import Path

import pytest

from bvtui.engine.experiment.description import describe
from bvtui.files.setup import read_setup
from bvtui.lessons.lesson import load_lesson
from bvtui.views.setting_options import SETTING_OPTIONS

STORED = Path(__file__).parent / "version2"


@pytest.mark.parametrize("name", ["world.toml", "table.toml"])
def test_every_key_of_an_experiment_file_is_kept(name, monkeypatch):
    monkeypatch.chdir(STORED)
    setup, stored = read_setup(Path(name)), tomllib.loads(Path(name).read_text(encoding="utf-8"))
    assert describe(setup.experiment).items() >= stored["experiment"].items()
    for key in stored.keys() & SETTING_OPTIONS:
        assert SETTING_OPTIONS[key].kind.dump(getattr(setup.settings, key)) == stored[key]
    assert (setup.pin and {"n": setup.pin.get("n")}) == stored.get("pin")


def test_a_lesson_keeps_the_defaults_that_it_leaned_on():
    classes, trees, question, table, preset = load_lesson(str(STORED / "lesson.toml")).stops
    assert (classes.setup.experiment.loss.name, question.setup) == ("zero-one", classes.setup)
    assert [trees.setup.experiment.get(name) for name in ("depth", "trees")] == [4, 10]
    assert trees.pin.get("depth") == 4
    assert (table.setup.experiment.get("model"), table.setup.settings.folds) == ("linear", "n")
    assert preset.setup.experiment.get("model") == "forest"
