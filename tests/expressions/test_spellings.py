"""Random expressions, printed in each language with only the brackets that it needs, keep their values."""

import math
import operator
import random
from dataclasses import dataclass, field

import numpy as np
import pytest
from pytest import approx

from bvtui.expressions.function import parse_function

POINTS = [-2.31, -0.87, 0.43, 1.19, 2.77]
OR, AND, TEST, SUM, PRODUCT, SIGN, POWER, ATOM = range(8)
MEANINGS = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "power": math.pow, "negate": operator.neg, "sin": math.sin, "exp": math.exp, "log": math.log, "sqrt": math.sqrt,
    "abs": abs, "max": max, "sin²": lambda a: math.sin(a) ** 2, "choose": lambda test, a, b: a if test else b,
    "less": operator.lt, "at least": operator.ge, "and": lambda a, b: a and b, "or": lambda a, b: a or b,
    "not": operator.not_,
}  # fmt: skip


def infix(symbol, level, left=None):
    """A form is a template, how tightly it binds, and how tightly each part must bind to go without brackets."""
    return "{0}" + symbol + "{1}", level, (level if left is None else left, level + 1)


def call(template):
    return template, ATOM, (OR, OR, OR)


COMMON = {
    "add": infix(" + ", SUM), "subtract": infix("-", SUM), "multiply": infix("*", PRODUCT),
    "divide": infix("/", PRODUCT), "power": infix("^", POWER, ATOM), "negate": ("-{0}", SIGN, (SIGN,)),
    **{name: call(name + "({0})") for name in ("sin", "exp", "log", "sqrt", "abs")},
    "max": call("max({0}, {1})"), "sin²": ("sin({0})^2", POWER, (OR,)), "less": infix("<", TEST),
    "at least": infix(" >= ", TEST), "and": infix(" & ", AND), "or": infix(" | ", OR),
}  # fmt: skip


@dataclass
class Spelling:
    whole: str
    forms: dict
    names: dict = field(default_factory=dict)
    brackets: str = "({0})"

    def write(self, tree, needed=OR):
        if isinstance(tree, str):
            return self.names.get(tree, tree)
        name, *parts = tree
        template, level, needs = (COMMON | self.forms)[name]
        text = template.format(*map(self.write, parts, needs))
        return text if level >= needed else self.brackets.format(text)


SPELLINGS = {
    "numpy": Spelling("lambda x: {0}", {
        **{name: call(f"np.{name}({{0}})") for name in ("sin", "exp", "log", "sqrt", "abs")},
        "power": ("{0}**{1}", POWER, (ATOM, ATOM)), "max": call("np.maximum({0}, {1})"),
        "choose": call("np.where({0}, {1}, {2})"), "and": ("{0} & {1}", AND, (SUM, SUM)),
        "or": ("{0}|{1}", OR, (SUM, SUM)), "not": ("~{0}", SIGN, (ATOM,)),
    }, {"pi": "np.pi"}),
    "Python": Spelling("def f(x): return {0}", {
        "power": ("{0} ** {1}", POWER, (ATOM, SIGN)), "choose": call("({1} if {0} else {2})"),
        "and": infix(" and ", AND), "or": infix(" or ", OR), "not": ("not {0}", TEST, (TEST,)),
    }, {"pi": "math.pi"}),
    "MATLAB": Spelling("f = @(x) {0};", {
        "multiply": infix(".*", PRODUCT), "divide": infix(" ./ ", PRODUCT), "power": infix(".^", POWER, ATOM),
        "choose": ("({0}).*{1} + ~({0}).*{2}", SUM, (OR, SIGN, SIGN)), "not": ("~{0}", SIGN, (ATOM,)),
        "and": infix(" && ", AND), "or": infix(" || ", OR),
    }),
    "R": Spelling("f <- function(x) {{ {0} }}", {
        "max": call("pmax({0}, {1})"), "choose": call("ifelse({0}, {1}, {2})"), "not": ("!{0}", TEST, (TEST,)),
    }),
    "Excel": Spelling("={0}", {
        **{name: call(name.upper() + "({0})") for name in ("sin", "exp", "sqrt", "abs")},
        "log": call("LN({0})"), "negate": ("-{0}", SIGN, (ATOM,)), "choose": call("IF({0},{1},{2})"),
        "and": call("AND({0},{1})"), "or": call("OR({0},{1})"), "not": call("NOT({0})"),
    }, {"pi": "PI()"}),
    "LaTeX": Spelling("$f(x) = {0}$", {
        "multiply": infix(r" \cdot ", PRODUCT), "divide": (r"\frac{{{0}}}{{{1}}}", POWER, (OR, OR)),
        "power": ("{0}^{{{1}}}", POWER, (ATOM, OR)), "exp": ("e^{{{0}}}", POWER, (OR,)),
        "sin": call(r"\sin\left({0}\right)"), "log": call(r"\ln({0})"), "sqrt": call(r"\sqrt{{{0}}}"),
        "abs": call(r"\left|{0}\right|"), "max": call(r"\max\{{{0},\, {1}\}}"), "sin²": (r"\sin^2({0})", POWER, (OR,)),
        "choose": (r"\mathbb{{1}}[{0}] \times {1} + (1 - \mathbb{{1}}_{{{0}}})({2})", SUM, (OR, SIGN, OR)),
        "at least": infix(r" \geq ", TEST), "and": infix(r" \land ", AND), "or": infix(r" \lor ", OR),
        "not": (r"\neg {0}", TEST, (ATOM,)),
    }, {"pi": r"\pi"}, r"\left({0}\right)"),
    "paper": Spelling("y = {0}", {
        "subtract": infix(" − ", SUM), "multiply": ("{0}({1} + 0)", PRODUCT, (ATOM, SUM)), "abs": call("|{0}|"),
        "sqrt": call("√({0})"), "sin²": ("sin²({0})", POWER, (OR,)), "at least": infix(" ≥ ", TEST),
        "choose": call("({1} if {0} else {2})"), "and": infix(" and ", AND), "or": infix(" or ", OR),
        "not": ("not {0}", TEST, (TEST,)),
    }, {"pi": "π", "0.5": "½"}),
}  # fmt: skip


def quantity(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(["x", "x", "x", "x", "pi", "2", "3", "0.5", "1.25"])
    name = rng.choice([*MEANINGS][:14])
    if name == "choose":
        return name, condition(rng, 2), quantity(rng, depth - 1), quantity(rng, depth - 1)
    count = 2 if name in ("add", "subtract", "multiply", "divide", "power", "max") else 1
    return name, *(quantity(rng, depth - 1) for _ in range(count))


def condition(rng, depth):
    name = rng.choice(["less", "at least", "and", "or", "not"] if depth else ["less", "at least"])
    if name == "not":
        return name, condition(rng, depth - 1)
    if name in ("and", "or"):
        return name, condition(rng, depth - 1), condition(rng, depth - 1)
    return name, ("multiply", "x", "1.25"), quantity(rng, 1)


def value(tree, x):
    """By the standard library, one number at a time. Raises where rounding would decide the answer."""
    if isinstance(tree, str):
        return x if tree == "x" else math.pi if tree == "pi" else float(tree)
    result = MEANINGS[tree[0]](*(value(part, x) for part in tree[1:]))
    if abs(result) > 1e4 or 0 < abs(result) < 1e-9:
        raise OverflowError
    return result


@pytest.mark.parametrize("language", SPELLINGS)
def test_random_expressions_keep_their_values(language):
    rng, spelling, compared = random.Random(language), SPELLINGS[language], 0
    while compared < 400:
        tree = quantity(rng, rng.choice([2, 3, 4]))
        text = spelling.whole.format(spelling.write(tree))
        try:
            expected = [value(tree, x) for x in POINTS]
        except (ArithmeticError, ValueError):
            continue
        if len(text) <= 400:
            assert parse_function(text)(np.array(POINTS)) == approx(expected, rel=1e-6, abs=1e-6), text
            compared += 1
