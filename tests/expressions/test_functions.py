import copy
import math
import pickle
import random

import numpy as np
import pytest
from joblib.externals.loky.backend.reduction import dumps
from pytest import approx

from bvtui import run
from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.errors import InputError
from bvtui.expressions.function import parse_function
from bvtui.options.kinds import Number

X = np.linspace(0.1, 2, 9)


def test_analytic_only_where_certain():
    smooth = "1; x^3; sqrt(x); cbrt(x); x^0.5; log(x+4); sin(x)/x; tan(x); 2^x; log(1+x^2); sin(1/(1+e^-x)); abs(2)x"
    rough = "|x|; sqrt(x^2); (x^2)^0.5; cbrt(x)^2; asin(sin(x)); atan(1/x); atan(tan(x)); exp(log(x^2)/2); 0^x; x>0; "
    rough += "x%2; relu(x)^3; tanh(x^-1); ((x-1)^2 + (1-x)^2)^0.5; (x^2 e^x)^0.5; round(x); x_+"
    assert [text for text in smooth.split(";") if not parse_function(text).analytic] == []
    assert [text for text in rough.split(";") if parse_function(text).analytic] == []
    assert not parse_function(np.sin).analytic


def test_equal_by_meaning():
    for texts in (["2x²", "x.^2*2", r"2 \cdot x^{2}", "2*pow(x, 2)"], ["x > ½", "0.5 < x"], ["ln x", "np.log(1x)"]):
        assert len(set(map(parse_function, texts))) == 1
    assert len(set(map(parse_function, ["x-1", "1-x", "x/2", "2/x", "x<1", "x>1", "x<=1", "x^2", "2^x"]))) == 9
    assert parse_function(np.sin) != parse_function(np.sin)


@pytest.mark.parametrize("truth", [r"@(x) \sin(x)", "+".join("x" * 200), lambda x: x**2], ids=["short", "deep", "own"])
def test_a_function_travels_to_another_process(truth):
    function = parse_function(truth)
    for twin in (pickle.loads(dumps(function)), copy.deepcopy(function)):
        assert (twin, hash(twin), twin.text) == (function, hash(function), function.text)
        assert twin(X) == approx(function(X))


def noisy_truths():
    rng = np.random.default_rng(0)
    return [
        (lambda x: x + np.random.normal(0, 0.1, x.shape), "random.*--sigma"),  # noqa: NPY002
        (lambda x: math.sin(x) + random.gauss(0, 0.1), "random.*--sigma"),
        (lambda x: 1e6 + x + (x > 11) * rng.normal(0, 0.01), "random.*--sigma"),
        (lambda x: x + np.random.default_rng(1).normal(0, 0.1, x.shape), "seeded noise.*--sigma"),
        (lambda x: x / x.max(), "depends on the other x"),
    ]


@pytest.mark.parametrize(("truth", "cause"), noisy_truths())
def test_a_python_truth_must_give_each_x_one_value(truth, cause):
    before = pickle.dumps((np.random.get_state(), random.getstate()))  # noqa: NPY002
    with pytest.raises(InputError, match=f"^truth: .*{cause}"):
        run(truth=truth, range=(10, 12), datasets=2)
    assert pickle.dumps((np.random.get_state(), random.getstate())) == before  # noqa: NPY002


def test_a_python_truth_may_round_as_a_network_does_and_exist_only_on_its_range():
    weights = np.linspace(-1, 1, 300, dtype=np.float32)

    def truth(x):
        assert (x >= 10).all()
        return np.tanh(np.outer(x.astype(np.float32) - 11, weights)) @ weights

    assert change(Experiment(), {"truth": truth, "range": (10, 12)}).source.truth(np.array([11.0])) == approx(0)


def features(text):
    return change(Experiment(), {"model": "features", "features": text, "range": (1, 2)}).get("features")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("1, x, ..., x^10", [f"x^{k}" for k in range(11)]), ("1,x,x²,…,x¹¹", [f"x^{k}" for k in range(12)]),
        (r"$\{1, x,\, \ldots, x^{4}\}$", "1 x x^2 x^3 x^4"), ("@(x) [1, x, x.^2 ... x.^4];", "1 x x^2 x^3 x^4"),
        (["1", "x", ..., "x**3"], "1 x x^2 x^3"), ("1, ..., x^3", "1 x x^2 x^3"), ("x^3, x^2, ..., 1", "x^3 x^2 x 1"),
        ("1, x, x^3, ..., x^7", "1 x x^3 x^5 x^7"), ("1, x^2, ..., x^6", "1 x^2 x^4 x^6"), ("c(1, x)", "1 x"),
        ("x^2, ..., x^5", "x^2 x^3 x^4 x^5"),
        ("x^2/2, x^3/3, ..., x^5/5", "x^2/2 x^3/3 x^4/4 x^5/5"),
        ("sin(x), sin(2x), ..., sin(5x)", [f"sin({k}x)" for k in range(1, 6)]),
        ("sin(2πx), sin(4πx), ..., sin(8πx)", [f"sin({k}πx)" for k in (2, 4, 6, 8)]),
        ("1, sin(x), cos(x), ..., sin(3x), cos(3x)", "1 sin(x) cos(x) sin(2x) cos(2x) sin(3x) cos(3x)"),
        ("x, ..., x^3, cos(x), ..., cos(3x)", "x x^2 x^3 cos(x) cos(2x) cos(3x)"),
        ("|x-1.1|, |x-1.2|, ..., |x-1.4|", "|x-1.1| |x-1.2| |x-1.3| |x-1.4|"),
        ("(x-2)^2, (x-2)^3, ..., (x-2)^5", [f"(x-2)^{k}" for k in (2, 3, 4, 5)]),
        ("[x>1]*max[x,0]", "(x>1)*relu(x)"), ("$x$, $x^2$", "x x^2"),
    ],
    ids=str,
)  # fmt: skip
def test_lists_of_features(text, terms):
    found = features(text)
    assert found == tuple(map(parse_function, terms.split() if isinstance(terms, str) else terms))
    assert features(", ".join(map(str, found))) == found


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x, x^2, x^4, ..., x^16", "ambiguous"), ("x, x^3, ..., x^10", "ambiguous"), ("x^2, ..., x^10", "ambiguous"),
        ("sin(2πx), ..., sin(10πx)", "ambiguous"), ("sin(x), cos(x), ..., cos(5x)", "ambiguous"),
        ("sin(x), ..., cos(5x)", "ambiguous"), ("x, x^2/2, x^3/6, ..., x^5/120", "ambiguous"),
        ("1, x, ...", "each side"), ("..., x^3", "each side"), ("1, x, ..., x^n", "not known"),
        ("1, x, ..., x^1000000000", "too many"), ("1, x, ..., x^50", "51 features are too many"),
        ("1 + x + ... + x^5", "commas"), ("1 x x^2", "commas"), ("x x^2", "commas"), ("1, 0,5x", "point, not a comma"),
        ("ax+b", "fit finds the coefficients"), ("b0 + b1 x", "fit finds the coefficients"),
        ([lambda x: x * random.random()], "is random"),
    ],
    ids=lambda value: value if isinstance(value, str) else "callable",
)  # fmt: skip
def test_lists_that_are_refused(text, cause):
    with pytest.raises(InputError, match=f"^features: .*{cause}"):
        features(text)


@pytest.mark.parametrize("word", [None, "None", "none", "inf", " Unlimited", math.inf])
def test_an_endless_number(word):
    depth = Number(1, 200, whole=True, last_step=12).parse(word)
    assert depth == 200 and isinstance(depth, int)
    with pytest.raises(InputError, match="not a number"):
        Number(1, 200, whole=True).parse(word)
