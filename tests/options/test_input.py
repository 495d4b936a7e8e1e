import contextlib
import math
import re
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.world.oracle import oracle_of
from bvtui.errors import InputError
from bvtui.expressions.function import parse_function

X = np.array([-1.5, 0.25, 2.0])
TOKENS = re.findall(r"\S+", "x 2 9 ^ ** ( ) ( ) sin( exp( + - / * | , . e pi < if else not max 1e308 ² √ % //")
TOKENS += re.findall(r"\S+", r"\frac { } [ ] \sin \sqrt \log _ ! ~ & ? : = ½ .^ $ ; %% \left| \right|")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^2", X**2), ("2x + 1", 2 * X + 1), ("y = x²", X**2), ("sin(πx)", np.sin(np.pi * X)), ("SIN(X)", np.sin(X)),
        ("np.exp(-x**2)", np.exp(-(X**2))), ("abs(x)", abs(X)), ("|x| − 2|x-1|", abs(X) - 2 * abs(X - 1)),
        ("step(x)", [0, 1, 1]), ("x > 0", [0, 1, 1]), ("1 if x > 0 else -1", [-1, 1, 1]), ("0 < x < 1", [0, 1, 0]),
        ("(x>0) + (x>1)", [0, 1, 2]), ("np.where(x < 0, 0, x)", [0, 0.25, 2]), ("f(x) = 3", [3, 3, 3]),
        ("e^-x^2", np.exp(-(X**2))), ("2e-1x", 0.2 * X), ("x sin x", X * np.sin(X)), ("(x+1)(x-1)", X**2 - 1),
        ("-x^2", -(X**2)), ("½x³", X**3 / 2), ("x⁻¹", 1 / X), ("max(0, x)", [0, 0.25, 2]), ("lambda x: 2·x", 2 * X),
        ("sin(x - 2)/(x - 2)", np.sinc((X - 2) / np.pi)), ("ｘ＋１", X + 1), ("2^3^2", [512] * 3),
    ],
)  # fmt: skip
def test_truths_as_people_write_them(text, expected):
    assert parse_function(text)(X) == approx(expected)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"truth": "log(x)"}, "not finite.*undefined at x = -3"), ({"truth": "9^9^9^9"}, "not finite"),
        ({"truth": "1/(x - 0.1234567)"}, "blows up near x = 0.123"), ({"truth": "tan(x)"}, "blows up"),
        ({"truth": "sinn(x)"}, "did you mean 'sin'"), ({"truth": "sin(u)"}, "the variable is x"),
        ({"truth": "dnorm(x)"}, "normal density"), ({"truth": "sind(x)"}, "radians"), ({"truth": "σ(x)"}, "sigmoid"),
        ({"truth": "sin(x"}, "brackets"), ({"truth": ""}, "empty"), ({"truth": "1/2x"}, "ambiguous"),
        ({"truth": "x^1/2"}, "ambiguous"), ({"noise": 0.5}, "option sigma"), ({"degree": "1..5"}, "option sweep"),
        ({"truth": "e^2x"}, "ambiguous"), ({"truth": "x2"}, "ambiguous"), ({"truth": "0,5x"}, "point, not a comma"),
        ({"truth": "sin^-1(x)"}, r"asin\(x\)"), ({"truth": "sin(x, x)"}, "number of arguments"),
        ({"truth": "__import__('os')"}, "not known"), ({"truth": "x+" * 300 + "x"}, "longer than"),
        ({"features": "log(x)"}, "^features.*not finite"), ({"n": 1}, "2 to 100,000"), ({"n": 2.5}, "whole number"),
        ({"sigma": "nan"}, "not a number"), ({"sigma": "1,000"}, "ambiguous"), ({"degree": 201}, "0 to 200"),
        ({"range": "3 -3"}, "below the second"), ({"noise": "gausian"}, "gaussian"),
        ({"k": 3}, "belongs to the model knn"), ({"model": "knn", "k": 41}, "more than the n = 40"),
        ({"sweep": "degre=1..3"}, "did you mean 'degree'"), ({"sweep": "n=2..500:300"}, "2 to 201"),
        ({"sweep": "n=10,1,000"}, "ambiguous"), ({"sweep": ("n", range(2, 10**12))}, "too many"),
        ({"n": 100_000, "sweep": "degree=1..40"}, "limit is 25,000,000"), ({"sigam": 1}, "did you mean 'sigma'"),
    ],
    ids=str,
)  # fmt: skip
def test_bad_input_names_its_cause(options, reason):
    with pytest.raises(InputError, match=reason):
        change(Experiment(), options)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("datasets", "4,000", 4000), ("datasets", "1e6", 10**6), ("datasets", "10k", 10_000), ("sigma", "0,5", 0.5),
        ("sigma", "1/4", 0.25), ("range", "-pi pi", (-math.pi, math.pi)), ("range", "[−1, 2]", (-1, 2)),
        ("range", "-3 … 3", (-3, 3)), ("range", "0..1", (0, 1)), ("range", "-1,1", (-1, 1)),
        ("noise", " Normal", "gaussian"),
    ],
)  # fmt: skip
def test_values_as_people_type_them(name, text, expected):
    assert change(Experiment(), {name: text}).get(name) == expected


@pytest.mark.parametrize(
    ("options", "values", "selected"),
    [
        ({"degree": 11}, range(1, 12), 11), ({"degree": 0}, range(9), 0), ({"degree": 200}, [*range(1, 9), 200], 200),
        ({"sweep": "degree=0,1,2,9"}, [0, 1, 2, 9], 2), ({"sweep": "degree = 9, 1", "degree": 5}, [1, 5, 9], 5),
        ({"sweep": "n=10..1000"}, [10, 18, 32, 56, 100, 178, 316, 562, 1000], 32),
        ({"sweep": "λ=1e-2..1:3"}, [0.01, 0.1, 1], 0.01), ({"sweep": "sigma=0..1:5"}, [0, 0.25, 0.5, 0.75, 1], 0.25),
        ({"sweep": "degree=1-3"}, [1, 2, 3], 3), ({"sweep": {"degree": np.arange(2)}}, [0, 1], 1),
    ],
)  # fmt: skip
def test_sweeps(options, values, selected):
    experiment = change(Experiment(), options)
    assert experiment.sweep.values == tuple(values) and experiment.sweep.values[experiment.selected] == selected
    assert describe(change(Experiment(), describe(experiment))) == describe(experiment)


def test_the_probe_follows_the_range():
    assert change(Experiment(), {"range": (0, 0.6)}).source.probe == 0.5
    assert change(change(Experiment(), {"x0": -2}), {"range": (6, 12)}).source.probe == 11


def fragments(*words):
    return st.one_of(st.text(max_size=40), st.lists(st.sampled_from(words), max_size=14).map("".join))


def accepted_or_refused(options):
    start, experiment = time.process_time(), None
    with contextlib.suppress(InputError):
        experiment = change(Experiment(), options)
    assert time.process_time() - start < 5
    return experiment


@pytest.mark.usefixtures("memory_cap")
@given(fragments(*TOKENS, " "))
def test_any_text_as_a_truth(text):
    if experiment := accepted_or_refused({"truth": text}):
        assert np.isfinite(experiment.source.truth(3 * oracle_of(experiment.plan).test_points.t[0])).all()
        assert oracle_of(experiment.plan).test_points.weights.sum() == approx(1)


@pytest.mark.usefixtures("memory_cap")
@given(
    st.sampled_from(["", "degree=", "n=", "lambda=", "sigma=", "model="]),
    fragments(*["0", "1", "9", "99", "..", ",", ":", "-", "e", ".", "pi", "knn", "1e300", "1e-320"]),
)
def test_any_text_as_a_sweep(knob, text):
    if experiment := accepted_or_refused({"sweep": knob + text}):
        assert change(Experiment(), {"sweep": str(experiment.sweep)}).sweep == experiment.sweep
