"""Functions of x: typed expressions and Python callables, behind one interface."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from bvtui.arrays import Array
from bvtui.errors import BadValueAtPoint, InputError, quote
from bvtui.expressions.callables import PythonFunction
from bvtui.expressions.grammar import parse
from bvtui.expressions.notation import dialect, doubtful_input, tokenize, unwrap
from bvtui.expressions.smoothness import is_analytic
from bvtui.expressions.syntax_tree import Node, X, evaluate, unsummed, varies, walk
from bvtui.expressions.vocabulary import NO_NOISE, ONE_AT_A_TIME, Coefficient

MAX_LENGTH = 400
ERROR_TERM = re.compile(r"(?i:\W*y ?=.*x.*\+ ?e\W*)|.*x.*\+ ?E\W*")  # y = 2x + e, or 2x + E
T = re.compile(r"(?<![^\W\d])(?<!\\)t(?!\w)")  # the variable, in an expression that has no x
EATEN_BACKSLASH = re.compile(r"[\a\b\f\v][a-z]|\t(?:an|imes|au|ext|frac)|\r(?:ight|vert|floor|ceil)")


@dataclass(frozen=True)
class Function:
    """A function of x, or of x1, x2… Two are equal if they do the same operations, however they are spelled."""

    text: str = field(compare=False)
    source: Node | PythonFunction
    ambiguous: str | None = field(default=None, compare=False)  # the refusal to give if x2 turns out not to be an input

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle an expression as its text, since the tree of a long sum would exceed pickle's recursion limit."""
        return (_reread, (self.text, self.ambiguous)) if self.serialisable else (Function, (self.text, self.source))

    @property
    def serialisable(self) -> bool:
        """Whether `text` is enough to rebuild it."""
        return isinstance(self.source, Node)

    @property
    def constant(self) -> bool:
        """Whether it is certain not to depend on x."""
        return isinstance(self.source, Node) and not varies(self.source)

    @cached_property
    def inputs(self) -> int:
        """The highest input that it names: 1 for plain x or a Python function, and 0 for a constant."""
        if self.constant:
            return 0
        return max([1, *(int(node.value) for node in self._nodes("x"))])

    @property
    def names_inputs(self) -> bool:
        """Whether the expression uses numbered inputs: x1, x2…"""
        return any(node != X for node in self._nodes("x"))

    @property
    def over_all(self) -> bool:
        """Whether it has a sum or a norm over every input."""
        return any(X in unsummed(node.arguments[0]) for node in self._nodes("sum"))

    @cached_property
    def bare_x(self) -> bool:
        """Whether it has a plain x outside every sum and norm, which needs there to be just one input."""
        return isinstance(self.source, Node) and X in unsummed(self.source)

    def _nodes(self, name: str) -> list[Node]:
        return [node for node in walk(self.source) if node.name == name] if isinstance(self.source, Node) else []

    @cached_property
    def analytic(self) -> bool:
        """Whether it is certain to have no jumps, kinks or flat stretches. A constant counts."""
        return isinstance(self.source, Node) and is_analytic(self.source)

    def __call__(self, x: Array) -> Array:
        """Evaluate a function of a single input, elementwise."""
        return self.at(x[np.newaxis])

    def at(self, x: Array) -> Array:
        """From x of shape (inputs, *shape) to values of shape (*shape)."""
        if len(x) < self.inputs:
            raise InputError(self.ambiguous or f"{quote(self)} names x{self.inputs}, but the inputs end at x{len(x)}")
        if len(x) > 1 and self.bare_x:
            raise InputError(f"in {quote(self)}, x could be any of the inputs; write x1, or put it in sum or norm")
        y = self._raw(x)
        if np.isnan(y).any():
            # 0/0 at a single point, as in sin(x)/x, takes the value on which both sides agree.
            y, holes = y.copy(), np.isnan(y)
            gaps = x[:, holes]
            slant = np.sqrt(np.arange(1, len(x) + 1))[:, np.newaxis]  # unequal steps, to get off x1 = x2
            nudge = 1e-9 * (1 + abs(gaps)) * slant
            left, right = self._raw(gaps - nudge), self._raw(gaps + nudge)
            y[holes] = np.where(np.isclose(left, right, atol=1e-6), right, np.nan)
        return y

    def finite_at(self, x: Array, option: str) -> Array:
        """Evaluate as `at` does, but refuse NaN and infinity with an error that names `option`."""
        y = self.at(x)
        if not np.isfinite(y).all():
            raise BadValueAtPoint(f"{quote(self)} is not finite at x = {place(x, ~np.isfinite(y))}", option)
        return y

    def _raw(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            y = evaluate(self.source, x) if isinstance(self.source, Node) else self.source(x)
        return np.broadcast_to(np.asarray(y, dtype=np.float64), (1, *x.shape[1:]))[0, ...]


def place(x: Array, chosen: np.ndarray) -> str:
    """The coordinates of the first point where the mask `chosen` is true, as text for a message."""
    point = x[:, chosen][:, 0]
    return ", ".join(f"{value:.6g}" for value in point[:4]) + (", …" if len(point) > 4 else "")


def parse_function(value: object, option: str = "truth") -> Function:
    """Read an expression, or wrap a callable. The advice in a refusal suits `option`."""
    if isinstance(value, Function):
        return value
    if callable(value):
        source = PythonFunction(value, option)
        return Function(str(source), source)
    return _read(str(value), option)


@lru_cache(maxsize=512)
def _read(typed: str, option: str) -> Function:
    text = unwrap(typed) if len(typed) <= 10 * MAX_LENGTH else typed
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quote(text)} is longer than {MAX_LENGTH} characters")
    try:
        if EATEN_BACKSLASH.search(typed):
            raise InputError("a backslash was taken for an escape; in Python, write r'...'")
        if ERROR_TERM.fullmatch(typed) and text[-1] in "eE":
            raise InputError(f"the last e is ambiguous; write exp(1) for the number, or {NO_NOISE}")
        tokens = tokenize(text if re.search(r"(?<![a-z])[x𝑥]", text, re.IGNORECASE) else T.sub("x", text))
        function = Function(text, parse(tokens, dialect(typed)))
        doubt = doubtful_input(tokens)
        if doubt and function.bare_x:
            raise InputError(doubt)
        if function.over_all and function.bare_x:  # x/sum(x)
            raise InputError(f"beside a plain x, a sum or a norm {ONE_AT_A_TIME}; for an input, write x1")
        return replace(function, ambiguous=f"cannot read {quote(text)}: {doubt}") if doubt else function
    except InputError as error:
        advice = _coefficient_advice(text, option) if isinstance(error, Coefficient) else ""
        raise InputError(f"cannot read {quote(text)}: {error.reason}{advice}") from None


def _reread(text: str, ambiguous: str | None) -> Function:
    return replace(parse_function(text), ambiguous=ambiguous)


def _coefficient_advice(text: str, option: str) -> str:
    if option == "features":
        return ", and the fit finds the coefficients: list the terms without them, as in '1, x'"
    return ", and a coefficient has to be a number, as in 2x + 1" if "x" in text.lower() else ""


def split_list(text: str) -> list[str]:
    """Split at the commas and semicolons that are outside brackets."""
    parts, depth = [""], 0
    for character in text:
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth -= 1
        if character in ",;" and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]
