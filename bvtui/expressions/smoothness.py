"""Whether an expression is certain to have no jump, kink or flat stretch on any range where it is finite.

Smooth operations are not enough: (x^2)^0.5 and asin(sin(x)) have kinks, and atan(1/x) jumps. Each of those hides a
singular point inside its domain, so such a point is allowed only as a pole, or as the end of the domain.
"""

from enum import IntEnum

from bvtui.expressions.syntax_tree import Node

EVERYWHERE = ("sin", "cos", "sinh", "cosh", "tanh", "atan", "asinh", "sinc", "exp", "expm1", "sigmoid", "softplus")
ON_POSITIVES = ("sqrt", "log", "log2", "log10", "log1p")
ON_AN_INTERVAL = (*ON_POSITIVES, "asin", "acos", "acosh", "atanh")


class Grade(IntEnum):
    UNKNOWN = 0
    POLES = 1  # a ratio of two smooth functions
    SMOOTH = 2  # analytic inside its domain, which is one interval


def is_analytic(tree: Node) -> bool:
    if tree.name == "cbrt":  # accepted only as the whole expression, since cbrt(x)^2 has a cusp
        return _linear(tree.arguments[0])
    return _grade(tree) > Grade.UNKNOWN


def _grade(tree: Node) -> Grade:
    name, arguments = tree.name, tree.arguments
    if not arguments:
        return Grade.SMOOTH
    worst = min(map(_grade, arguments))
    first, last = arguments[0], arguments[-1]
    whole_power = name == "^" and last.name == "number" and last.value.is_integer()
    if name in ("+", "-", "*", "negative", "sum", "span") or (whole_power and last.value > 0):
        return worst
    if name == "/" or whole_power:
        divisor = last if name == "/" else first
        return worst if divisor.name == "number" or _positive(divisor) else min(worst, Grade.POLES)
    if worst < Grade.SMOOTH:
        return Grade.UNKNOWN
    if name == "tan":
        return Grade.POLES
    if name in EVERYWHERE or (name in (*ON_POSITIVES, "^") and _positive(first)):
        return Grade.SMOOTH
    if name in (*ON_AN_INTERVAL, "^") and first.name != "number" and _linear(first):
        return Grade.SMOOTH
    return Grade.UNKNOWN


def _linear(tree: Node) -> bool:
    if tree.name in ("*", "/"):
        return tree.arguments[1].name == "number" and _linear(tree.arguments[0])
    return not tree.arguments or (tree.name in ("+", "-", "negative") and all(map(_linear, tree.arguments)))


def _positive(tree: Node, or_zero: bool = False) -> bool:
    name, arguments = tree.name, tree.arguments
    if name == "number":
        return tree.value > 0
    if name == "+":
        first, second = arguments
        if or_zero:
            return _positive(first, or_zero) and _positive(second, or_zero)
        return _positive(tree, or_zero=True) and (_positive(first) or _positive(second))
    if name in ("*", "/"):
        return _positive(arguments[0], or_zero) and _positive(arguments[1], or_zero)
    if name == "^":
        even = arguments[1].name == "number" and arguments[1].value % 2 == 0
        return (even and or_zero) or _positive(arguments[0], or_zero)
    return name in ("exp", "cosh", "sigmoid", "softplus")
