import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import bvtui
from bvtui.cli import join_range
from bvtui.engine.experiment.experiment import OPTIONS
from bvtui.views.setting_options import SETTING_OPTIONS
from tests.support.terminal import BVTUI, Terminal


def command(*words, **env):
    return subprocess.run(
        [BVTUI, *words], capture_output=True, text=True, env=os.environ | env, stdin=subprocess.DEVNULL
    )


def strict(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))


def test_json_csv_and_python_give_the_same_numbers():
    flags = ["run", "--range", "-1", "2", "--n", "9", "--sweep", "degree=1,4", "--datasets", "300", "--format"]
    data, records = (
        strict(command(*flags, "json").stdout),
        list(csv.DictReader(io.StringIO(command(*flags, "csv").stdout))),
    )
    result = bvtui.run(range=(-1, 2), n=9, sweep="degree=1,4", datasets=300)
    assert (data["datasets"], data["sweep"], data["experiment"]["range"]) == (300, "degree", [-1, 2])
    for row, printed, record in zip(result.rows, data["rows"], records, strict=True):
        for name in ("bias2", "variance", "noise", "formula", "measured", "gap_se", "median"):
            assert [printed["x0"][name], float(record[f"x0_{name}"])] == approx([getattr(row.x0, name)] * 2, rel=1e-9)
    assert data["rows"][0]["range"]["limit"]["total"] == approx(result.rows[0].range.limit.total)
    assert data["rows"][1]["range"]["limit"] == {"infinite": True} and records[1]["range_limit_infinite"] == "true"


@pytest.mark.parametrize(
    "flags", ["--datasets 1", "--n 201 --sweep degree=200 --datasets 20", "--sigma 0 --truth 0 --datasets 200"]
)
@pytest.mark.parametrize("name", ["run", "remedies"])
def test_json_is_strict_at_the_extremes(name, flags):
    quick = ["--no-limit"] if name == "run" else []
    done = command(name, *flags.split(), "--format", "json", *quick)
    assert strict(done.stdout)["datasets"] and not done.stderr


def test_table_and_plot():
    done = command("run", "--plot", "--no-limit")
    assert done.stdout.index("Fits · degree 3") < done.stdout.index("3 ★") and "\x1b" not in done.stdout
    assert command("run", "--plot", "--no-limit", PYTHONIOENCODING="ascii").stdout.isascii()


def test_choose_prints_what_python_gives():
    data = strict(command("choose", "--folds", "n", "--n", "15", "--datasets", "40", "--format", "json").stdout)
    assert data == bvtui.choose(folds="n", n=15, datasets=40).to_dict() and data["folds"] == 15
    assert command("choose", "--datasets", "40").stdout.strip() == repr(bvtui.choose(datasets=40))


def test_csv_of_a_table_says_what_was_read_on_stderr():
    Path("squares.csv").write_text("x,y\n" + "".join(f"{i % 7 - i / 3},{(i % 7 - i / 3) ** 2}\n" for i in range(30)))
    done = command("choose", "--data", "squares.csv", "--datasets", "3", "--format", "csv")
    picked = {record["degree"]: record["picked"] for record in csv.DictReader(io.StringIO(done.stdout))}
    assert picked["2"] == "1.0" and done.stderr.startswith("Read 30 rows of squares.csv")


def test_remedies_in_three_formats():
    assert "does not apply: λ is already 0" in command("remedies", "--degree", "1").stdout
    assert strict(command("remedies", "--degree", "1", "--format", "json").stdout)["diagnosis"] == "underfit"
    records = list(
        csv.DictReader(io.StringIO(command("remedies", "--degree", "1", "--feature", "x^3", "--format", "csv").stdout))
    )
    assert (records[0]["detail"], records[0]["held"]) == ("add x^3", "true")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --n 1", "--n: '1' is not allowed; it must be a whole number from 2 to 100,000"),
        ("run --truth log(x)", "--truth: 'log(x)' is not finite"),
        ("run --file none.toml", "none.toml: No such file"),
        ("run --estimator nowhere:Nothing", "--estimator: cannot load"),
        ("run --test-range 4 2", "--test-range: "),
        ("choose --sweep n=10,20", "--sweep: its candidates differ in n"),
        ("--n 9 run", "options go after the command"),
        ("tour storry", "did you mean 'story'"),
        ("", "bvtui run prints the same numbers"),
    ],
)
def test_bad_input_exits_with_two_and_one_message(words, message):
    done = command(*words.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and message in done.stderr


def test_an_estimator_from_the_current_folder_and_text_that_a_spreadsheet_would_run():
    Path("mine.py").write_text(
        "from sklearn.base import BaseEstimator\n"
        "class Flat(BaseEstimator):\n"
        "    def __init__(self, note='', level=0): self.note, self.level = note, level\n"
        "    def fit(self, x, y): pass\n"
        "    def predict(self, x): return 0 * x[:, 0] + self.level\n"
    )
    flags = "run --estimator mine:Flat --param level=2 --sweep note=@a,b --truth 0 --datasets 3 --format csv"
    first, _ = csv.DictReader(io.StringIO(command(*flags.split()).stdout))
    assert (first["note"], float(first["range_bias2"])) == ("'@a", approx(4))


def test_help_version_presets_and_check():
    first, _, rest = command("--help").stdout.partition("Your own table:")
    assert re.findall(r"^  (--\w+)", first, re.MULTILINE) == ["--truth", "--data", "--model", "--sweep", "--preset"]
    assert all(f"  {option.flag}" in first + rest for option in (OPTIONS | SETTING_OPTIONS).values())
    assert "double-descent" in command("presets").stdout
    module = subprocess.run([sys.executable, "-m", "bvtui", "--version"], capture_output=True, text=True)
    assert bvtui.__version__ in module.stdout
    assert "no mistakes" in command("tour", "--check", "beyond").stdout


@pytest.mark.parametrize(("name", "words"), [("run", "Degree 3 is best"), ("choose", "picks degree 3 most often")])
def test_ctrl_c_prints_the_result_so_far(name, words):
    with Terminal([BVTUI, name, "--datasets", "1e9"]) as terminal:
        terminal.wait_for("1,000,000,000 datasets, .* s left")
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 130
        assert words in terminal.text() and "stopped after" in terminal.text()


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen([BVTUI, "run", "--no-limit"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == -signal.SIGPIPE


def test_running_loads_neither_textual_nor_plotext():
    script = "import sys, bvtui, bvtui.cli; print(bvtui.run(design='grid'))"
    script += "; bvtui.cli.cli(['run', '--no-limit'], standalone_mode=False)"
    script += "; print(bvtui.choose(datasets=20))"
    script += "; heavy = 'textual plotext sklearn matplotlib pandas joblib'.split()"
    script += "; sys.exit(any(name in sys.modules for name in heavy))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_in_a_notebook():
    result = bvtui.run(truth="1 if x<0 else x", design="grid", datasets=50)
    assert result._repr_html_().count("<tr>") == 9 and "x&lt;0" in result._repr_html_()
    assert type(result.variance) is np.ndarray and result.mean_fit.shape == (8, len(result.grid))
    assert result.bias2 @ result.weights == approx([row.range.bias2 for row in result.rows])


def test_the_heading_says_what_lambda_penalises():
    def heading(**options):
        return repr(bvtui.run(design="grid", datasets=2, **options)).splitlines()[0]

    assert "λ penalises the Legendre coefficients" in heading(degree=10, lam=1)
    assert "λ penalises" in heading(model="rbf", sweep="lambda=0,1") and "penalises" not in heading()


@pytest.mark.parametrize(
    ("typed", "joined"),
    [
        ("run --test-range -4 4 --n 9", ["run", "--test-range", "-4 4", "--n", "9"]),
        ("figure --range -1 1 a.png", ["figure", "--range", "-1 1", "a.png"]),
        ("figure --range -1..1 a.png", ["figure", "--range", "-1..1", "a.png"]),
    ],
)
def test_a_range_is_one_word_or_two(typed, joined):
    assert list(join_range(typed.split())) == joined
