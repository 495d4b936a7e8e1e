"""Products of Legendre polynomials up to a total degree, without the constant, lowest degree first."""

import itertools
import math
from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre

from bvtui.arrays import Array
from bvtui.errors import InputError


def count_products(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, degree) - 1


def check_products(inputs: int, degree: int, most: int) -> None:
    if (count := count_products(inputs, degree)) > most:
        terms = f"{count:,}" if count < 10**9 else "over a billion"
        raise InputError(f"'{degree}' with {inputs} inputs makes {terms} terms; the limit is {most:,}", "degree")


def legendre_products(t: Array, degree: int) -> Array:
    """The value of every product, as (terms, ...), at points `t` that are (inputs, ...)."""
    table = np.moveaxis(legendre.legvander(t, degree), -1, 0)  # (degree + 1, inputs, ...)
    if len(t) == 1 or degree == 0:
        return np.asarray(table[1:, 0])
    first, *others = _factors(len(t), degree)
    products: Array = table[first[0], first[1]]
    for powers, inputs in others:
        products *= table[powers, inputs]
    return products


@lru_cache(maxsize=16)
def _factors(inputs: int, degree: int) -> np.ndarray:
    """(factors, 2, terms): the degree and the input of each factor of each term. Short terms are padded with P₀."""
    degrees = range(1, degree + 1)
    terms = [Counter(chosen) for d in degrees for chosen in itertools.combinations_with_replacement(range(inputs), d)]
    factors = np.zeros((min(inputs, degree), 2, len(terms)), dtype=np.intp)
    for i, term in enumerate(terms):
        factors[: len(term), :, i] = [(power, which) for which, power in term.items()]
    return factors
