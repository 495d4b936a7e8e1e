"""Lists of features, in which dots stand for the terms between: `1, x, ..., x^10`."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from bvtui.errors import InputError, quote
from bvtui.expressions.function import MAX_LENGTH, Function, parse_function, split_list
from bvtui.expressions.notation import DOTS, LATEX_SPACE, dialect, unwrap
from bvtui.expressions.syntax_tree import X

MAX_FEATURES = 50
GAP = "..."
WIDEST_GROUP = 3  # sin(x), cos(x), ..., sin(5x), cos(5x) runs in groups of two
SCRIPTS = ("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉")
PLAIN_DIGITS = str.maketrans("".join(SCRIPTS), SCRIPTS[0] * len(SCRIPTS))
NUMERAL = re.compile(r"([0-9]*\.?[0-9]+|[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[₀-₉]+)")
BRACKETED = re.compile(r"(?:c?\(|\[|\\?\{)(.*?)(?:\)|\]|\\?\})")
RUN_TOGETHER = re.compile(r"^\[?1 [a-z]|\bx(?:\.?\^[0-9]+|[²³])? x(?![a-z0-9_₀-₉])")


def check_count(count: int) -> None:
    if count > MAX_FEATURES:
        raise InputError(f"{count:,} features are too many; the limit is {MAX_FEATURES}")


def parse_features(text: str) -> list[Function]:
    if len(text) > MAX_FEATURES * (MAX_LENGTH + 2):
        raise InputError(f"it is too long; the limit is {MAX_FEATURES} features of {MAX_LENGTH} characters")
    items = _items(unwrap(re.sub(LATEX_SPACE, " ", text)))
    check_count(len(items) - items.count(GAP))
    if len(items) == 1 and RUN_TOGETHER.search(items[0]):
        raise InputError(f"{quote(text)} is ambiguous; put commas between features, and * in a product")
    if "0" in items and re.search("(?<![0-9.])0,[0-9]", text):
        raise InputError(f"{quote(text)} has 0 as a feature; decimals take a point, not a comma")
    head = {"Excel": "=", "MATLAB": "@(x) "}.get(dialect(text) or "", "")  # makes each item parse in the list's dialect
    runs: list[list[Function]] = [[]]
    for item in items:
        if item == GAP:
            runs.append([])
        else:
            runs[-1].append(parse_function(head + item, "features"))
    features, ended = runs[0], None
    for before, after in itertools.pairwise(runs):
        features = [*features, *_between(before, after, ended), *after]
        check_count(len(features))
        ended = after[0]
    return features


def read_together(features: Sequence[Function]) -> tuple[Function, ...]:
    """Settle a doubtful `x2` from the whole list: an input in `x1, x2`, but refused as a flattened x² in `x, x2`."""
    if any((feature.names_inputs or feature.over_all) and not feature.ambiguous for feature in features):
        return tuple(replace(feature, ambiguous=None) for feature in features)
    doubts = [feature.ambiguous for feature in features if feature.ambiguous]
    if doubts and any(feature.bare_x for feature in features):
        raise InputError(doubts[0])
    return tuple(features)


def _items(text: str) -> list[str]:
    if (inner := BRACKETED.fullmatch(text)) and all(depth >= 0 for depth in _depths(inner[1])):
        listed = split_list(inner[1])
        text = inner[1] if len(listed) > 1 else text
    depths = list(_depths(text))
    text = re.sub(DOTS, lambda dots: dots[0] if depths[dots.start()] else f",{GAP},", text)
    items = split_list(text)
    if GAP in items and any(item[0] == "+" or item[-1] == "+" for item in items):
        raise InputError("put commas between the terms, as in '1, x, ..., x^5'; the fit adds them up")
    return items


def _depths(text: str) -> Iterator[int]:
    return itertools.accumulate((character in "([{") - (character in ")]}") for character in text)


@dataclass(frozen=True)
class Pattern:
    """A template for the terms of a series: in `sin(5x)`, the 5 can stand for a counter."""

    pieces: tuple[str, ...]  # the term's text, split so that the odd indices are numerals
    places: tuple[int, ...]  # indices of the numerals that the counter replaces

    def term(self, counter: Decimal) -> Function:
        pieces = list(self.pieces)
        for place in self.places:
            script = next((script for script in SCRIPTS if pieces[place][0] in script), SCRIPTS[0])
            pieces[place] = f"{counter.normalize():f}".translate(str.maketrans(SCRIPTS[0], script))
        return parse_function("".join(pieces), "features")

    def counter(self, term: Function) -> Decimal | None:
        """The counter that gives this term, or None. It may be unwritten: for x^k, `x` is k = 1 and `1` is k = 0."""
        written = NUMERAL.split(term.text)[self.places[0] : self.places[0] + 1]
        for numeral in (*written, "1", "0"):
            counter = Decimal(numeral.translate(PLAIN_DIGITS))
            try:
                if self.term(counter) == term:
                    return counter
            except InputError:  # the numeral was part of a name, such as log2
                continue
        return None

    def counters(self, terms: Sequence[Function]) -> Iterator[Decimal]:
        """The counter of each term in turn, stopping at the first term that does not match this pattern."""
        for term in terms:
            if (counter := self.counter(term)) is None:
                return
            yield counter


def _patterns(term: Function) -> Iterator[Pattern]:
    pieces = tuple(NUMERAL.split(term.text))
    numerals = {place: pieces[place].translate(PLAIN_DIGITS) for place in range(1, len(pieces), 2)}
    alike = [tuple(place for place in numerals if numerals[place] == numeral) for numeral in numerals.values()]
    for places in dict.fromkeys([*alike, *((place,) for place in numerals)]):
        yield Pattern(pieces, places)


def _between(before: list[Function], after: list[Function], ended: Function | None) -> list[Function]:
    """The terms that the dots stand for. `ended` is the first term after the previous dots, if there were any."""
    if not before or not after:
        raise InputError("dots need a term on each side, as in '1, x, ..., x^5'")
    for width in range(min(WIDEST_GROUP, len(before), len(after)), 0, -1):
        # One term before the dots is enough only if the term before it cannot be part of the series. In sin(x), cos(x),
        # ..., cos(5x) the sines may or may not go on, so that list is refused.
        lead = before[-width - 1] if len(before) > width else None
        one_is_enough = lead is None or lead.constant or lead.source == X or lead is ended
        columns = [_series(before[::-1][width - 1 - i :: width], after[i], one_is_enough) for i in range(width)]
        filled = [column for column in columns if column is not None]
        if len(filled) == width and len(set(map(len, filled))) == 1:
            return [term for group in zip(*filled, strict=True) for term in group]
    span = quote(f"{before[-1]}, ..., {after[0]}")
    raise InputError(f"{span} is ambiguous; give two terms before the dots, and a last one that their step reaches")


def _series(earlier: Sequence[Function], last: Function, one_is_enough: bool) -> tuple[Function, ...] | None:
    """The terms between earlier[0] and `last`, or None unless just one series fits. `earlier` is latest first."""
    readings = set()
    for pattern in (*_patterns(last), *_patterns(earlier[0])):
        end, counters = pattern.counter(last), list(pattern.counters(earlier))
        if end is None or not counters or (len(counters) == 1 and not one_is_enough):
            continue
        if len(counters) > 2 and earlier[len(counters) - 1].constant:  # the 1 in 1, x, x^3 is an intercept
            counters.pop()
        if step := _step(counters, end):
            count = int((end - counters[0]) / step)
            check_count(count + len(earlier))
            readings.add(tuple(pattern.term(counters[0] + i * step) for i in range(1, count)))
    return readings.pop() if len(readings) == 1 else None


def _step(counters: list[Decimal], end: Decimal) -> Decimal | None:
    """The constant step that continues `counters` (latest first) to `end`, or None. A lone counter steps by ±1."""
    start = counters[0]
    steps = {later - earlier for later, earlier in itertools.pairwise(counters)}
    if not steps:
        # In x^2, ..., x^10 the step could be 1 or 2.
        in_multiples = start > 1 and int(end) % int(start) == 0 and end > start
        if start != int(start) or in_multiples:
            return None
        steps = {Decimal(1).copy_sign(end - start)}
    step = steps.pop()
    if steps or not step:
        return None
    count = (end - start) / step
    return step if count >= 1 and count == int(count) else None
