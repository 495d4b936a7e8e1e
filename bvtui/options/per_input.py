"""Kinds of value that need not be one number: a function of x, or a number for each input."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bvtui.errors import InputError
from bvtui.expressions.function import Function, parse_function, split_list
from bvtui.options.kinds import Number, plain


@dataclass(frozen=True)
class NumberOrFunction(Number):
    metavar = "N|EXPR"

    def parse(self, value: object) -> Any:
        if callable(value) or (isinstance(value, str) and re.search("(?<![a-z])x|\\dx", value, re.IGNORECASE)):
            function = parse_function(value, "sigma")
            if not function.constant:
                return function
        return super().parse(value)

    def dump(self, value: Any) -> Any:
        return value.text if isinstance(value, Function) else value

    def step(self, value: Any, by: int) -> Any:
        if isinstance(value, Function):
            raise InputError("it is an expression, so it has no next value; type another")
        return super().step(value, by)


@dataclass(frozen=True)
class Point(Number):
    """A point's coordinates: one number shared by all inputs, or a list with one for each."""

    metavar = "N[,N...]"

    def parse(self, value: object) -> Any:
        items = [value]
        if isinstance(value, str):
            items = [*split_list(re.sub(r"^\s*[\[(](.*[,;].*)[\])]\s*$", r"\1", value))] or [value]
            if len(items) == 1 and re.fullmatch(r"\s*([-+]?[0-9.]+\s+)+[-+]?[0-9.]+\s*", value):
                items = [*value.split()]
        elif isinstance(value, Iterable) and getattr(value, "shape", None) != ():
            items = list(value)
        numbers = tuple(Number.parse(self, item) for item in items or [value])
        return numbers[0] if len(numbers) == 1 else numbers

    def dump(self, value: Any) -> Any:
        return list(value) if isinstance(value, tuple) else value

    def text(self, value: Any) -> str:
        return ", ".join(map(plain, value)) if isinstance(value, tuple) else plain(value)
