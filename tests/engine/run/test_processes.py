"""Estimators that misbehave, in processes of their own."""

import ctypes
import json
import os
import pickle
import shlex
import subprocess
import sys
import textwrap
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression

import bvtui
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.studies.decomposition import Simulation
from tests.support.terminal import BVTUI, Terminal

SMALL = {"sweep": "n=10", "datasets": 8}


def estimator(fit=lambda: None, predict=lambda x: 0 * x):
    return type("Mine", (), {"fit": lambda *_: fit(), "predict": staticmethod(predict)})()


def write_module(fit, top=""):
    source = f"import os, sys, time\n{top}\nclass Mine:\n    def predict(self, x): return 0 * x\n"
    Path("mine.py").write_text(f"{source}    def fit(self, x, y):\n{textwrap.indent(fit, ' ' * 8)}\n")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (estimator(fit=lambda: 1 / 0), "Mine raised ZeroDivisionError"),
        (estimator(fit=lambda: sys.exit(3)), "Mine raised SystemExit: 3"),
        (estimator(fit=lambda: os._exit(0)), "Mine ended the process"),
        (estimator(fit=lambda: ctypes.string_at(0)), "Mine ended the process"),
        (estimator(fit=lambda: input()), "Mine raised EOFError"),
        (estimator(predict=lambda x: x * np.nan), "Mine predicted NaN"),
        (estimator(predict=lambda x: np.hstack([x, x])), r"Mine predicted an array of shape \(203, 2\) for 203"),
        (estimator(predict=lambda x: None), "Mine predicted None"),
        (estimator(predict=lambda x: ["cat"] * len(x)), "not one number for each point"),
        (KMeans(), "KMeans is not a regressor"),
        (LogisticRegression(), "LogisticRegression is not a regressor"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_message_with_its_true_cause(model, message):
    with pytest.raises(bvtui.InputError, match=message):
        bvtui.run(model=model, **SMALL)


def test_printing_leaves_the_json_whole():
    write_module("print('a'); print('b', file=sys.stderr); os.write(1, b'c')", top="print('loaded')")
    command = [BVTUI, "run", "--estimator", "mine:Mine", "--datasets", "5", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert json.loads(done.stdout)["datasets"] == 5 and done.stderr == "loaded\n"


def noisy():
    return estimator(fit=lambda: warnings.warn("loud", stacklevel=1), predict=lambda x: np.random.rand(len(x)))  # noqa: NPY002


def test_results_depend_on_neither_processes_nor_threads_and_leave_the_caller_alone():
    def run(jobs):
        return bvtui.run(model=noisy(), sweep="n=10", datasets=150, jobs=jobs).to_dict()

    state, filters = np.random.get_state()[1].copy(), list(warnings.filters)  # noqa: NPY002
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(run, [1, 2, None])
    assert others == [first, first] and first["rows"][0]["range"]["variance"] == pytest.approx(1 / 12, rel=0.05)
    assert (np.random.get_state()[1] == state).all() and warnings.filters == filters  # noqa: NPY002


def test_trees_are_the_same_here_and_in_other_processes():
    experiment = change(Experiment(), {"model": "bagging", "sweep": "trees=1,3", "datasets": 10**6})
    here, elsewhere = (Simulation(experiment.at("jobs", jobs)).advance(70).to_dict() for jobs in (1, 2))
    assert here == elsewhere


def test_one_job_means_one_fit_at_a_time_on_one_thread():
    busy = Path("busy").resolve()

    def fit():
        assert os.environ["OMP_NUM_THREADS"] == "1"
        busy.touch(exist_ok=False)
        time.sleep(0.02)
        busy.unlink()

    assert bvtui.run(model=estimator(fit), jobs=1, **SMALL).datasets == 8


def test_a_dask_cluster_gives_the_same_result():
    script = """
        import os, bvtui, joblib, numpy as np
        from distributed import Client, get_worker

        class Mine:
            def __init__(self, remote): self.remote = remote
            def fit(self, x, y): self.level = y.mean() + np.random.rand(); self.remote and get_worker()
            def predict(self, x): return 0 * x + self.level

        if __name__ == "__main__":
            with Client(n_workers=1, threads_per_worker=2, dashboard_address=None), joblib.parallel_config("dask"):
                there = bvtui.run(model=Mine(True), datasets=70).to_dict()
            assert there == bvtui.run(model=Mine(False), datasets=70).to_dict()
    """
    Path("cluster.py").write_text(textwrap.dedent(script))
    done = subprocess.run([sys.executable, "cluster.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_result_survives_pickling():
    result = bvtui.run(model=estimator(), truth=lambda x: 2 * x, **SMALL)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    built_in = bvtui.run(design="grid", datasets=5)
    assert repr(pickle.loads(pickle.dumps(built_in))) == repr(built_in)


def test_a_whole_float_is_not_a_count():
    result = bvtui.run(model=RandomForestRegressor(2), sweep="max_samples=1,1.0", datasets=20)
    one_point, all_points = result.rows
    assert one_point.range.bias2 > 10 * all_points.range.bias2
    assert [json.dumps(row["value"]) for row in result.to_dict()["rows"]] == ["1", "1.0"]
    described = describe(result.experiment.select(1))
    assert (described["sweep"], json.dumps(described["max_samples"])) == ("max_samples=1,1.0", "1.0")
    with Terminal(
        [BVTUI, *shlex.split("--estimator sklearn.ensemble:BaggingRegressor --param max_samples=1.0")]
    ) as app:
        app.wait_for("Explore")
        app.press("y")
        app.wait_for(r"max_samples=1\.0")


def fitting(count=1):
    """The processes that are inside a fit."""
    deadline = time.monotonic() + 30
    while len(started := list(Path().glob("pid*"))) < count:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return [psutil.Process(int(path.name[3:])) for path in started]


def ended(processes):
    _, alive = psutil.wait_procs(processes, timeout=5)
    return all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


@pytest.mark.parametrize("ending", ["q", "hang up", "kill", "another seed"])
def test_an_endless_fit_is_cancelled_and_no_worker_is_left(ending):
    write_module("open(f'pid{os.getpid()}', 'w').close(); print('scribble'); time.sleep(3600)")
    with Terminal([BVTUI, "--estimator", "mine:Mine"]) as app:
        app.wait_for("Explore")
        workers = fitting()
        app.read_for(0.2)
        assert b"scribble" not in app.output
        if ending == "hang up":
            app.hang_up()
        elif ending == "kill":
            app.process.kill()
        elif ending == "q":
            app.press("q")
            assert app.wait_for_exit() == 0
        else:
            app.press("s")
            app.read_for(0.5)
        assert ended(workers)


def test_no_file_in_the_current_folder_is_run():
    """Python's own modules would be shadowed as a worker starts; joblib and scikit-learn try the optional ones."""
    for name in ("random", "signal", "pickle", "multiprocessing", "joblib", "lz4", "viztracer", "pyarrow"):
        Path(f"{name}.py").write_text(f"open('ran-{name}', 'w').close()\n")
    flags = ["--estimator", "sklearn.dummy:DummyRegressor", "--sweep", "n=10", "--datasets", "4"]
    finished = subprocess.run([BVTUI, "run", *flags], capture_output=True, text=True)
    assert (finished.returncode, list(Path().glob("ran-*"))) == (0, [])


def test_the_callers_environment_is_left_as_it_was(monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    bvtui.run(model=estimator(), **SMALL)
    assert "PYTHONSAFEPATH" not in os.environ
