"""A sweep: one knob and the values it takes, a candidate for each."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvtui.errors import InputError, quote
from bvtui.expressions.function import split_list
from bvtui.options.kinds import DOTS, Kind, Number, parse_number, plain

MAX_CANDIDATES = 201
MAX_LISTED = 40  # a range of whole numbers up to this long lists every one
TOO_MANY = f"there are too many values; the limit is {MAX_CANDIDATES}"


@dataclass(frozen=True)
class Sweep:
    knob: str
    values: tuple[Any, ...]

    @classmethod
    def of(cls, knob: str, values: Iterable[Any]) -> "Sweep":
        """A sweep without duplicates. Numbers are sorted; other values keep their order."""
        unique = tuple(dict.fromkeys(values))
        if len(unique) > MAX_CANDIDATES:
            raise InputError(TOO_MANY, "sweep")
        sweep = cls(knob, unique)
        return cls(knob, tuple(sorted(unique))) if sweep.numeric else sweep

    @property
    def numeric(self) -> bool:
        return all(map(is_number, self.values))

    def nearest(self, value: Any) -> Any:
        if value in self.values:
            return value
        if self.numeric and isinstance(value, int | float):
            return min(self.values, key=lambda other: abs(other - value))
        return self.values[0]

    def __str__(self) -> str:
        values = self.values
        if self.numeric and len(values) > 2:
            ends, whole = f"{plain(values[0])}..{plain(values[-1])}", all(isinstance(v, int) for v in values)
            mixed = not whole and any(isinstance(value, int) for value in values)
            for suffix, count in (("", None), (f":{len(values)}", len(values))):
                if not mixed and tuple(dict.fromkeys(spaced(values[0], values[-1], whole, count))) == values:
                    return f"{self.knob}={ends}{suffix}"
        return f"{self.knob}={','.join(map(plain, values))}"


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def spaced(low: float, high: float, whole: bool, count: int | None = None) -> list[float]:
    """The values of LOW..HIGH: every integer of a short range, geometric if HIGH/LOW ≥ 20, or else evenly spaced."""
    if whole and high - low < (count or MAX_LISTED):
        return list(range(int(low), int(high) + 1))
    start = 1 if whole and low == 0 else low
    if start > 0 and high / start >= 20:
        decades = math.log10(high) - math.log10(start)
        count = count or 1 + min(16, round(decades * (4 if decades <= 3 else 2 if decades <= 6 else 1)))
        inner = [float(f"{value:.3g}") for value in np.geomspace(start, high, count - (start != low))]
        inner = inner if start != low else inner[1:]
    else:
        inner = [float(f"{value:.10g}") for value in np.linspace(low, high, count or 11)[1:]]
    values = [low, *(min(max(value, low), high) for value in inner[:-1]), high]
    return [round(value) for value in values] if whole else values


def split_sweep(value: object) -> tuple[str, object]:
    """The knob and its unparsed values, from `degree=1..8`, `("degree", [1, 2])` or `{"degree": [1, 2]}`."""
    if isinstance(value, Sweep):
        return value.knob, value.values
    if isinstance(value, Mapping) and len(value) == 1:
        value = next(iter(value.items()))
    if isinstance(value, tuple | list) and len(value) == 2 and isinstance(value[0], str):
        return value[0], value[1]
    if isinstance(value, str) and (match := re.fullmatch(r"(\w+)(?:\s*[=:]|\s)(.+)", value.strip(), re.DOTALL)):
        return match[1], match[2]
    raise InputError(f"{quote(value)} is not a sweep; write KNOB=VALUES, such as degree=1..8 or n=10,40,160")


def parse_values(values: object, kind: Kind) -> list[Any]:
    if not isinstance(values, str):
        if not isinstance(values, Iterable):
            return [kind.parse(values)]
        items = [item for item, _ in zip(values, range(MAX_CANDIDATES + 1), strict=False)]
    else:
        text = re.sub(DOTS, "..", re.sub(r"^\[(.*)\]$", r"\1", values.strip()))
        items = split_list(text) if re.search("[,;(]", text) else text.split()
        if grouped := next((item for item in items if re.fullmatch("0[0-9]{2}", item)), None):
            raise InputError(f"{quote(grouped)} is ambiguous; commas separate values here, so write 1000, not 1,000")
    if len(items) > MAX_CANDIDATES:
        raise InputError(TOO_MANY)
    if not items:
        raise InputError("it has no values; write KNOB=VALUES, such as degree=1..8")
    return [value for item in items for value in _expand(item, kind)]


def _expand(item: object, kind: Kind) -> list[Any]:
    if not isinstance(item, str):
        return [kind.parse(item)]
    if re.fullmatch("[0-9]+[-–:][0-9]+", item):
        item = re.sub("[-–:]", "..", item)
    if not (match := re.fullmatch(r"(.+?)\.\.(.+?)(?::\s*([0-9]{1,9}))?", item)):
        return [kind.parse(item)]
    ends = [kind.parse(end) for end in match.group(1, 2)]
    low, high = sorted(parse_number(end) for end in ends)
    count = int(match[3]) if match[3] else None
    if count is not None and not 2 <= count <= MAX_CANDIDATES:
        raise InputError(f"{quote(item)} asks for {count:,} values; it must be 2 to {MAX_CANDIDATES}")
    whole = kind.whole if isinstance(kind, Number) else all(isinstance(end, int) for end in ends)
    return [kind.parse(value) for value in spaced(low, high, whole, count)]
