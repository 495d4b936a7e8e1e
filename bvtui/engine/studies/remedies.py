"""The textbook remedies: what each is said to fix, and the change that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvtui.engine.experiment.changes import change
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.experiment.feature_names import first_square, with_names
from bvtui.engine.models.base import next_width
from bvtui.errors import InputError
from bvtui.expressions.function import Function, parse_function
from bvtui.options.kinds import plain, tidy

Changes = dict[str, Any]


class Inapplicable(Exception):
    """Why a remedy cannot be tried here."""


def _more_points(base: Experiment, extra: Function) -> Changes:
    source = base.source
    if source.n == source.most_n:
        raise Inapplicable("every row is already in use")
    return {"n": min(2 * source.n, source.most_n)}


def _flex(base: Experiment, direction: int) -> Changes:
    if not (knob := base.model.complexity):
        raise Inapplicable(f"no knob of {base.model.name} is known to set its complexity")
    value, moved = base.get(knob), base.model.step_complexity(base.source, direction)
    try:
        if moved != value:
            change(base, {knob: moved})
            return {knob: moved}
    except InputError:
        pass
    raise Inapplicable(f"{knob} is already at its limit, {value}")


def _fewer_features(base: Experiment, extra: Function) -> Changes:
    if base.model.listed and base.model.complexity != "terms":
        return {"features": base.model.listed[:-1]}
    if base.estimator and base.source.gives_frames:
        raise Inapplicable("choose the columns yourself, with the option columns")
    if (seen := next_width(base.source, base.source.width, -1)) and base.model.complexity != "terms":
        return {"seen": seen}
    return _flex(base, -1)


def _another_feature(base: Experiment, extra: Function) -> Changes:
    source, takes_features = base.source, "features" in base.model.knobs and not base.estimator
    if base.model.complexity == "terms" and not takes_features and base.get("terms") < source.width:
        return {"terms": next_width(source, base.get("terms"), 1)}
    if source.width < source.dimension and extra == usual_feature(base):
        return {"seen": next_width(source, source.width, 1)}
    plane = base.model.as_polynomial(source, 1)
    if source.dimension > 1 and not ((takes_features or plane) and extra != usual_feature(base)):
        if takes_features or plane:
            raise Inapplicable(f"name one to try, such as {first_square(source)}")
        raise Inapplicable("every input is already in use")
    if plane:
        return {"features": (extra,), **plane}
    if not takes_features:
        raise Inapplicable(f"{base.model.name} takes no features")
    if extra in (listed := base.model.listed):
        raise Inapplicable(f"{extra} is already a feature")
    return {"features": (*listed, extra)}


def _more_complex(base: Experiment, extra: Function) -> Changes:
    return base.model.as_polynomial(base.source, 2) or _flex(base, 1)


def _penalty(base: Experiment) -> float:
    if base.estimator:
        raise Inapplicable(f"no knob of {base.model.name} is known to be a λ")
    if "lambda" not in base.model.knobs:
        raise Inapplicable(f"{base.model.name} has no λ")
    return float(base.get("lambda"))


def _larger_lambda(base: Experiment, extra: Function) -> Changes:
    return {"lambda": tidy(10 * _penalty(base)) or 1.0}


def _smaller_lambda(base: Experiment, extra: Function) -> Changes:
    if _penalty(base) == 0:
        raise Inapplicable("λ is already 0")
    return {"lambda": tidy(_penalty(base) / 10)}


@dataclass(frozen=True)
class Remedy:
    name: str
    fixes: str  # "bias" or "variance"
    propose: Callable[[Experiment, Function], Changes]


REMEDIES = (
    Remedy("more training points", "variance", _more_points),
    Remedy("fewer features", "variance", _fewer_features),
    Remedy("an additional feature", "bias", _another_feature),
    Remedy("a more complex model", "bias", _more_complex),
    Remedy("larger λ", "variance", _larger_lambda),
    Remedy("smaller λ", "bias", _smaller_lambda),
)


def usual_feature(experiment: Experiment) -> Function:
    """A plausible guess at a missing feature: one period of a sine wave across the range."""
    low, high = experiment.source.data_range
    high = high if high > low else low + 1
    middle, rate = tidy((low + high) / 2), float(f"{2 * np.pi / (high - low):.1g}")
    x = f"(x{-middle:+.14g})" if middle else "x"
    return parse_function(f"sin({x})" if rate == 1 else f"sin({plain(rate)}*{x})")


def check_feature(experiment: Experiment, feature: Function | None) -> None:
    """Raise InputError if the feature cannot be fitted in this world."""
    if feature:
        change(Experiment(experiment.source, loss=experiment.loss), {"model": "features", "features": [feature]})


def title(remedy: Remedy, base: Experiment, changes: Changes) -> str:
    """The remedy's name on screen. "fewer features" becomes "a simpler model" if it turns a knob instead."""
    simpler = remedy.propose is _fewer_features and base.model.complexity in changes and not base.model.sums_terms
    return "a simpler model" if simpler else remedy.name


def detail(base: Experiment, changed: Experiment, changes: Changes) -> str:
    name = next(iter(changes))
    if name == "model":
        return f"degree 1 → {changed.get('degree')}"
    if name == "seen" or (name == "terms" and not base.model.listed):
        before, after = base.get(name), changed.get(name)
        column = next(column for end, column in base.source.whole_inputs.items() if end > min(before, after))
        return f"{'add' if after > before else 'drop'} {column}"
    if name != "features":
        return f"{base.option(name).label} {plain(base.get(name))} → {plain(changed.get(name))}"
    old, new = base.model.listed, changed.model.listed
    verb, feature = ("add", new[-1]) if len(new) > len(old) else ("drop", old[-1])
    return f"{verb} {with_names(feature.text, base.source)}"
