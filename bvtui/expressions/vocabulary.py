"""The names that an expression can use, in each language's spelling, and what to say about any other word."""

import math
import re
from collections.abc import Callable
from functools import partial, reduce

from bvtui.errors import InputError, quote, suggest
from bvtui.expressions.syntax_tree import ONE, UNARY, ZERO, Node, apply, is_condition, number, unsummed, varies

MAX_INPUTS = 200
CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e, "inf": math.inf}
KEYWORDS = ("if", "else", "and", "or", "not")
SYNONYMS = {
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "arccosh": "acosh", "arctanh": "atanh",
    "cosec": "csc", "sgn": "sign", "fabs": "abs", "absolute": "abs", "ceiling": "ceil", "fix": "trunc", "fmod": "rem",
    "power": "pow", "nthroot": "root", "expit": "sigmoid", "plogis": "sigmoid", "logistic": "sigmoid", "clamp": "clip",
    "maximum": "max", "minimum": "min", "pmax": "max", "pmin": "min", "ifelse": "where", "if_else": "where",
    "double": "float", "logical_and": "and", "logical_or": "or", "logical_not": "not",
}  # fmt: skip

# A "did you mean" would suggest the wrong function for these (sin for sind), so each has its own advice.
SPELT_OUT = {
    **dict.fromkeys(("dnorm", "normpdf"), "the normal density is exp(-x^2/2)/sqrt(2 pi)"),
    **{f"{name}d": f"angles are in radians, so write {name}(pi x/180)" for name in ("sin", "cos", "tan")},
}
NOISE = re.compile(r"noise|(var)?eps(ilon)?|ε|err(or)?|rand[a-z]*|r(norm|unif|ng)|norm(al|rnd)|gauss(ian)?")
COEFFICIENT = re.compile(r"([^\W\d_]|alpha|beta|gamma|theta|lambda|omega|phi|mu|sigma)[0-9]*")
REDUCTIONS = (
    "prod", "mean", "average", "median", "std", "sd", "var", "amax", "amin", "cumsum", "diff", "scale",
    "len", "length", "numel", "size",
)  # fmt: skip
NO_NOISE = "leave the noise out: it is added for you, and --sigma sets its size"
ONE_AT_A_TIME = "looks at every x at once, but a function sees one x at a time; put a number in its place"


class Coefficient(InputError):
    """The expression has a symbolic coefficient, such as the a of `ax + 1`, where a number is needed."""


def _extreme(name: str, *values: Node) -> Node:
    if len(values) == 1:
        raise InputError(f"{name}(x) {ONE_AT_A_TIME}, or compare two values, as in {name}(x, 0)")
    return reduce(partial(apply, name), values)


def _log(x: Node, base: Node | None = None) -> Node:
    if base is None or base == number(math.e):
        return apply("log", x)
    if varies(base):
        raise InputError("languages differ on which argument of log is the base; write log(a)/log(b)")
    if base in (number(2.0), number(10.0)):
        return apply(f"log{base.value:.0f}", x)
    return apply("/", apply("log", x), apply("log", base))


def _round(x: Node, digits: Node = ZERO) -> Node:
    scale = apply("^", number(10.0), digits)
    return apply("/", apply("round", apply("*", x, scale)), scale)


def _root(x: Node, degree: Node) -> Node:
    return apply("cbrt", x) if degree == number(3.0) else apply("root", x, degree)


def _sum(*terms: Node) -> Node:
    """Over every input, as in sum(x^2); over some, as in sum(x1..x5); or over a list, as in sum(x1, x3)."""
    if len(terms) == 1 and len(unsummed(terms[0])) == 1:
        return apply("sum", terms[0])
    if len(terms) > 1 and all(varies(term) and not unsummed(term) for term in terms):
        return reduce(partial(apply, "+"), terms)
    raise InputError("sum and norm run over x, over one span such as x1..x5, or over a list such as x1, x3")


def _norm(*terms: Node) -> Node:
    return apply("sqrt", _sum(*(apply("^", term, number(2.0)) for term in terms)))


def _condition(complaint: str) -> Callable[[Node], Node]:
    def checked(x: Node) -> Node:
        if not is_condition(x):
            raise InputError(complaint)
        return x

    return checked


def _of(name: str) -> Callable[[Node], Node]:
    return lambda x: apply(name, x)


# Each function builds a tree from its arguments' trees. The parser reports a TypeError as a wrong argument count.
FUNCTIONS: dict[str, Callable[..., Node]] = {name: _of(name) for name in UNARY} | {
    "log": _log,
    "ln": _of("log"),
    "exp2": lambda x: apply("^", number(2.0), x),
    "sec": lambda x: apply("/", ONE, apply("cos", x)),
    "csc": lambda x: apply("/", ONE, apply("sin", x)),
    "cot": lambda x: apply("/", ONE, apply("tan", x)),
    "square": lambda x: apply("^", x, number(2.0)),
    "pow": lambda x, exponent: apply("^", x, exponent),
    "root": _root,
    "round": _round,
    "mod": lambda x, period: apply("mod", x, period),
    "rem": lambda x, period: apply("rem", x, period),
    "relu": lambda x: apply("max", x, ZERO),
    "heaviside": lambda x, middle=None: apply("heaviside", x, middle or number(0.5)),
    "min": partial(_extreme, "min"),
    "max": partial(_extreme, "max"),
    "clip": lambda x, low, high: apply("clip", x, low, high),
    "where": lambda test, yes, no: apply("where", test, yes, no),
    "indicator": _condition("an indicator takes a condition, such as x > 0"),
    "int": _condition("int rounds down in Excel and towards zero elsewhere; write floor or trunc"),
    "float": lambda x: x,
    "add": lambda left, right: apply("+", left, right),
    "subtract": lambda left, right: apply("-", left, right),
    "multiply": lambda left, right: apply("*", left, right),
    "divide": lambda left, right: apply("/", left, right),
    "sum": _sum,
    "norm": _norm,
}
NAMES = re.compile("|".join(["x[0-9]*", *sorted([*CONSTANTS, *FUNCTIONS, *SYNONYMS], key=len, reverse=True)]))


def split_word(word: str, raised: bool) -> list[str]:
    """Split a run of letters, such as `xsin`, into names. `e` may only end a run, before a power (`raised`): xe^x."""
    if word in KEYWORDS:
        return [word]
    names: list[str] = NAMES.findall(word)
    if "".join(names) != word or (len(names) > 1 and "e" in (names[:-1] if raised else names)):
        raise _unknown(word)
    for name in names[:-1]:
        if name in ("log2", "exp2"):
            raise InputError(f"{quote(word)} is ambiguous; write {name}(x) or {name[:-1]}(2x)")
    return [SYNONYMS.get(name, name) for name in names]


def lost_power(name: str, digits: str) -> str:
    return f"{quote(name + digits)} is ambiguous; write {name}^{digits} or {digits}{name}"


def _unknown(word: str) -> InputError:
    shown = quote(word)
    if NOISE.fullmatch(word):
        return InputError(f"{shown} is not known; {NO_NOISE}")
    if word in REDUCTIONS:
        return InputError(f"{shown} {ONE_AT_A_TIME}")
    if word in SPELT_OUT:
        return InputError(f"{shown} is not known; {SPELT_OUT[word]}")
    if word in ("atan2", "arctan2"):
        return InputError(f"languages differ on the order of the arguments of {word}; write it with atan")
    if lost := re.match("(x|pi)([0-9]+)", word):
        return InputError(lost_power(lost[1], lost[2]))
    if (lost := re.fullmatch("([a-z]+)([0-9]+)x?", word)) and lost[1] in FUNCTIONS:
        return InputError(f"{shown} is ambiguous; write {lost[1]}(x)^{lost[2]} or {lost[1]}({lost[2]}x)")
    if re.fullmatch("x?e[0-9]*x?[0-9]*", word):
        return InputError(f"{shown} is ambiguous; write a power of e as e^(...), and a product with *")
    letter = COEFFICIENT.match(word)
    if COEFFICIENT.fullmatch(word) or (letter and re.fullmatch("x[0-9]*|sin|cos|exp|log|e", word[letter.end() :])):
        logistic = "the logistic function is sigmoid, " if word in ("sigma", "σ") else ""
        return Coefficient(f"{shown} is not known; {logistic}the variable is x")
    return InputError(f"{shown} is not known; {suggest(word, [*FUNCTIONS, *CONSTANTS])}")
