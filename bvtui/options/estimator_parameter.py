"""A parameter of somebody's estimator: a number, a word, None, a truth value or a tuple."""

import ast
import re
from typing import Any

import numpy as np

from bvtui.errors import InputError, quote
from bvtui.options.kinds import Kind, parse_number, tidy


class Real(float):
    """A whole float that is not equal to the int: scikit-learn reads 1.0 as a fraction, and 1 as a count."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, float) and float(self) == float(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(float(self))


class Parameter(Kind):
    def parse(self, value: object) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, str):
            value = _read(value.strip())
        if isinstance(value, float):
            parse_number(value)  # refuses NaN and infinity, which JSON cannot hold
        value = comparable(value)
        try:
            hash(value)
        except TypeError:
            raise InputError(f"{quote(value)} cannot be a candidate; use numbers, words or tuples") from None
        return value

    def dump(self, value: Any) -> Any:
        return value if value is None or isinstance(value, int | float | str) else str(value)

    def step(self, value: Any, by: int) -> Any:
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return max(value + by, 0)
        return tidy(value * 2.0**by) if isinstance(value, float) else value


def comparable(value: Any) -> Any:
    """The value in a form fit for a cache key: a list becomes a tuple, and 1.0 is kept distinct from 1."""
    if isinstance(value, float) and value.is_integer():
        return Real(value)
    return tuple(value) if isinstance(value, list) else value


def _read(text: str) -> Any:
    if re.fullmatch(r"[-+0-9.eE, ()]{1,200}", text):
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError):
            return text
    return {"none": None, "true": True, "false": False}.get(text.lower(), text)
