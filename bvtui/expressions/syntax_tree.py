"""What an expression means, whatever its spelling: a tree of elementwise operations on x and numbers."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from bvtui.arrays import Array


class Node(NamedTuple):
    """One of OPERATIONS with its arguments, or else one of these:

    "number"  its value
    "x"       the input whose number is its value; with 0 it is plain x, which in a "sum" is each input in turn
    "span"    in a "sum", each input in turn from its first argument to its second
    """

    name: str
    arguments: tuple["Node", ...] = ()
    value: float = 0.0


def number(value: float) -> Node:
    return Node("number", value=value)


X, ZERO, ONE = Node("x"), number(0.0), number(1.0)


def _power(base: Any, exponent: Any) -> Any:
    if np.ndim(exponent) == 0 and exponent in range(2, 9):  # several times quicker than pow
        return reduce(operator.mul, [base] * int(exponent))
    return np.power(base, exponent)


def _root(x: Any, degree: Any) -> Any:
    """An odd root of a negative number is negative."""
    return np.where(degree % 2 == 1, np.sign(x) * np.power(abs(x), 1 / degree), np.power(x, 1 / degree))


def _indicator(test: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: test(*values) * 1.0


COMPARISONS = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal,
}  # fmt: skip
LOGIC = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}
CONDITIONS = (*COMPARISONS, *LOGIC, "step")  # each is 0 or 1

UNARY: dict[str, Callable[..., Any]] = {
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan,
    "sinh": np.sinh, "cosh": np.cosh, "tanh": np.tanh, "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh,
    "exp": np.exp, "expm1": np.expm1, "log": np.log, "log2": np.log2, "log10": np.log10, "log1p": np.log1p,
    "sqrt": np.sqrt, "cbrt": np.cbrt, "sinc": np.sinc,
    "abs": np.abs, "sign": np.sign, "floor": np.floor, "ceil": np.ceil, "round": np.round, "trunc": np.trunc,
    "step": lambda x: np.heaviside(x, 1.0),
    "sigmoid": lambda x: 0.5 + 0.5 * np.tanh(x / 2),
    "softplus": lambda x: np.logaddexp(0.0, x),
}  # fmt: skip
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": _power, "negative": np.negative,
    "//": np.floor_divide, "mod": np.mod, "rem": np.fmod, "root": _root,
    "min": np.minimum, "max": np.maximum, "clip": np.clip, "heaviside": np.heaviside, "where": np.where,
    "sum": lambda terms: terms.sum(axis=0),
    **UNARY,
    **{name: _indicator(test) for name, test in (COMPARISONS | LOGIC).items()},
}  # fmt: skip
COMMUTATIVE = ("+", "*", "min", "max", "and", "or", "==", "!=")
MIRRORED = {">": "<", ">=": "<="}
NEUTRAL = {"+": ZERO, "-": ZERO, "*": ONE, "/": ONE, "^": ONE}  # identity elements: a + 0 = a, a^1 = a


def apply(name: str, *arguments: Node) -> Node:
    """Build a node in canonical form, so that `2x` equals `x*2`. No rewrite here changes a floating-point result."""
    if all(argument.name == "number" for argument in arguments):
        with np.errstate(all="ignore"):
            value = float(OPERATIONS[name](*(np.float64(argument.value) for argument in arguments)))
        if not math.isnan(value):  # a NaN node would make two copies of one expression unequal
            return number(value)
    if name in MIRRORED:
        return Node(MIRRORED[name], arguments[::-1])
    if name in COMMUTATIVE:
        arguments = tuple(sorted(arguments, key=lambda argument: (argument.name == "number", argument)))
    if name in NEUTRAL and arguments[1] == NEUTRAL[name]:
        return arguments[0]
    if name == "^" and arguments[1] == ZERO:
        return ONE
    return Node(name, arguments)


def walk(tree: Node) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        waiting += node.arguments
        yield node


def varies(tree: Node) -> bool:
    return any(node.name == "x" for node in walk(tree))


def unsummed(tree: Node) -> set[Node]:
    """The plain `x` and span nodes of the tree that lie outside every sum."""
    if tree == X or tree.name == "span":
        return {tree}
    if tree.name == "sum":
        return set()
    return set().union(*map(unsummed, tree.arguments))


def is_condition(tree: Node) -> bool:
    """Whether the tree's value can only be 0 or 1."""
    if tree.name == "*":
        return all(map(is_condition, tree.arguments))
    return tree.name in CONDITIONS or tree in (ZERO, ONE)


def evaluate(tree: Node, x: Array) -> Any:
    """x is (inputs, *shape). A plain x or a span keeps the inputs axis until a sum removes it; x1 has only *shape."""
    if tree.name == "number":
        return np.float64(tree.value)
    if tree.name == "x":
        return x[int(tree.value) - 1] if tree.value else x
    if tree.name == "span":
        first, last = (int(end.value) for end in tree.arguments)
        return x[first - 1 : last]
    return OPERATIONS[tree.name](*map(evaluate, tree.arguments, itertools.repeat(x)))
