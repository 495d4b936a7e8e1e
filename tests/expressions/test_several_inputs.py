import pickle

import numpy as np
import pytest
from pytest import approx

from bvtui.errors import InputError
from bvtui.expressions.function import parse_function
from bvtui.options.kinds import Expressions

X = np.random.default_rng(0).uniform(-1, 1, (12, 3, 4))
x1, x2, x3 = X[:3]
LENGTH = np.linalg.norm(X, axis=0)

MEANINGS = [
    (x1 * x2, ["x1 x2", "x1x2", "x_1x_2", "x₁x₂", "x_{1} X_{2}", "@(x1, x2) x1.*x2", "f(x₁, x₂) = x₁·x₂"]),
    (X[11] + x1**2, ["x12 + x1^2", "x_12 + x₁²", "lambda x1, x2: x₁₂ + x_1**2"]),
    (np.exp(x1) * np.sin(x2), [r"e^{x_1}\sin x_2", "exp(x1) sinx2"]),
    (1 / (1 + np.exp(-3 * (x2 - np.sin(1.5 * x1)))), ["sigmoid(3(x2 - sin(1.5 x1)))"]),
    (np.exp(-8 * LENGTH**2), ["exp(-8 norm(x)^2)", "exp(-8‖x‖²)", r"e^{-8\|x\|_2^2}", "exp(-8 sum(x^2))"]),
    (LENGTH, ["‖x‖", "‖x‖₂", r"\lVert x \rVert", r"\left\| x \right\|", "np.linalg.norm(x)"]),
    (X.mean(axis=0) * 12 / np.sqrt(60), ["sum(x)/sqrt(60)"]),
    (sum(X[:10]), ["sum(x1..x10)", "sum(x_1, ..., x_{10})", "sum(x₁…x₁₀)", "sum(x1..x4) + sum(x5 .. x10)"]),
    (np.sin(x2) + np.sin(x3), ["sum(sin(x2..x3))", "sum(sin(x2), sin(x3))"]),
    (np.hypot(x1, x3), ["norm(x1, x3)"]),
    (12 * X.var(axis=0), ["sum((x - sum(x)/12)^2)"]),
    (np.count_nonzero(x1 < X, axis=0), ["sum(x > x1)"]),
    (np.full((3, 4), 2), ["2"]),
]


@pytest.mark.parametrize(("expected", "texts"), MEANINGS, ids=[texts[0] for _, texts in MEANINGS])
def test_what_was_meant(expected, texts):
    for text in texts:
        function = parse_function(text)
        assert function.at(X) == approx(expected) and function.at(X).shape == (3, 4), text
        assert function.at(X[:, 0, 0]) == approx(expected[0, 0])
        assert function.ambiguous is None


@pytest.mark.parametrize(
    ("text", "inputs", "facts"),
    [
        ("2pi", 0, "constant"), ("sin(x)", 1, "bare_x"), ("x1", 1, "names_inputs"), ("x_200", 200, "names_inputs"),
        ("norm(x)", 1, "over_all"), ("sum(x2..x7)", 7, "names_inputs"), ("sum(x) + x3", 3, "names_inputs over_all"),
        ("x + x1", 1, "names_inputs bare_x"), ("3x2 + x4", 4, "names_inputs ambiguous"), (np.sin, 1, ""),
    ],
    ids=str,
)  # fmt: skip
def test_what_a_function_says_of_itself(text, inputs, facts):
    function = parse_function(text)
    names = ("constant", "names_inputs", "over_all", "bare_x", "ambiguous")
    assert (function.inputs, [name for name in names if getattr(function, name)]) == (inputs, facts.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3x2 + x", r"write x\^2"), ("x0", "x1 to x200"), ("x201", "x1 to x200"), ("x_0", "x1 to x200"),
        ("sum(x5..x2)", "upwards"), ("sum(x1..x0)", "upwards"), ("x1..x3", "inside sum"), ("x_{1}2", "power"),
        ("x/sum(x)", "every x at once"), ("x/np.linalg.norm(x)", "every x at once"), ("norm(x, 1)", "run over"),
        ("sum(x x1..x3)", "run over"), ("sum(x1)", "run over"), ("‖x‖_1", "subscript"), ("‖x‖2", "power"),
        ("x1/x2x3", "ambiguous"), ("sin x1 x2", "not clear"), ("max_1(x)", "subscript"),
    ],
)  # fmt: skip
def test_what_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_function(text)


def test_the_inputs_have_to_suit_it():
    for text, inputs, cause in (("x2", 1, r"write x\^2"), ("x_3", 2, "end at x2"), ("x", 2, "write x1")):
        with pytest.raises(InputError, match=cause):
            parse_function(text).at(X[:inputs])
    assert parse_function("norm(x) + x1")(x1) == approx(abs(x1) + x1)


def test_gaps_are_filled_only_where_there_is_a_limit():
    assert parse_function("sin(x1-x2)/(x1-x2) + sin(‖x‖)/‖x‖").at(np.zeros((2, 1))) == approx(2)
    assert np.isnan(parse_function("x1/‖x‖").at(np.zeros((2, 1))))


def test_a_norm_has_a_kink():
    assert parse_function("exp(-sum(x^2)) x1").analytic and not parse_function("norm(x)").analytic


def test_features_are_read_together():
    listed = pickle.loads(pickle.dumps(Expressions().parse("1, x1, ..., x12")))
    assert [(feature.inputs, feature.ambiguous) for feature in listed] == [(k, None) for k in range(13)]
    assert Expressions().parse("1, x2")[1].ambiguous
    with pytest.raises(InputError, match=r"write x\^2"):
        Expressions().parse("1, x, x2, x3")


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        (lambda m: m[:, 0] * m[:, 2], x1 * x3), (lambda m: m[:, :1], x1), (lambda p: p[0] * p[2], x1 * x3),
        (np.linalg.norm, LENGTH),
    ],
    ids=["matrix", "column", "point", "reduction"],
)  # fmt: skip
def test_a_python_function_takes_a_matrix_or_a_row(truth, expected):
    function = parse_function(truth)
    assert function.at(X) == approx(expected)  # as many points as inputs
    assert function.at(X[:, 0]) == approx(expected[0])


def test_a_python_function_gives_one_value_for_each_point():
    with pytest.raises(InputError, match="144 values for 12 points"):
        parse_function(np.sin).at(X)
