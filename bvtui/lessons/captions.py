"""Captions, whose {names} are filled in from the running simulation. Everything else in them is plain text."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from bvtui.engine.batches import SCOPES
from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.losses import LOSSES
from bvtui.engine.results.error_split import ErrorSplit
from bvtui.engine.results.limit import Limit
from bvtui.errors import InputError, quote, suggest
from bvtui.lessons import choice_fields
from bvtui.views import VIEWS
from bvtui.views.choose.report import CROSS_VALIDATION
from bvtui.views.common.scene import Scene
from bvtui.views.common.settings import ViewSettings
from bvtui.views.common.text import (
    MARKS,
    amount,
    bias_text,
    candidate_name,
    estimate,
    number,
    percent,
    point_name,
    rough,
    short,
    term_text,
    total,
    two_digits,
    unconverged,
)
from bvtui.views.common.words import bias_includes_noise

FIELD = re.compile(r"\{\{|\}\}|\{((?:(?:pinned|limit|x0|range)\.)*)([A-Za-z][A-Za-z0-9_]*)(?:@([\w.+-]+))?\}")
UNKNOWN, UNTOLD = "…", MARKS["unknown"]
TERMS = {name.key: name.role for loss in LOSSES.values() for name in loss.terms}
BIAS_PLUS_NOISE = ("bias2_noise", "bias_noise")


def _long_run(say: Callable[[Limit], str], if_infinite: str) -> Callable[[Scene], str]:
    def value(scene: Scene) -> str:
        candidate = scene.experiment.selected
        if limit := scene.limit(candidate):
            return if_infinite if limit.infinite else say(limit)
        return UNKNOWN if scene.limit_pending(candidate) else "unknown"

    return value


def _limit_text(value: float, limit: Limit) -> str:
    """A long-run value, with fewer digits than in the table, since a caption gives no hint of its error."""
    return estimate(value, 5 * limit.total_se)


def _limit_bias2(limit: Limit) -> str:
    return _limit_text(limit.bias2, limit) if limit.bias2 > limit.total_se else "≈ 0"


def _rough(split: ErrorSplit, value: float) -> str:
    """Prose has no room for the table's marks, so an unsettled number is rounded and called rough."""
    return f"about {two_digits(value)}" if split.unsettled and split.rounding_floor < abs(value) < math.inf else ""


def _term(role: str) -> Callable[[Scene], str]:
    def say(scene: Scene) -> str:
        split, term = scene.split, scene.split.term(role)
        assert term
        spread = role == "variance" and not split.infinite  # a bias is given only once it is clear of chance
        return (spread and _rough(split, term.value)) or term_text(split, term)

    return say


def _total(split: ErrorSplit, value: float) -> str:
    return _rough(split, value) or total(value, split)


def _share(*roles: str) -> Callable[[Scene], str]:
    """The share of the error in the terms with these roles. Shares add up to 100%, so a negative variance's is < 0."""

    def say(scene: Scene) -> str:
        if scene.split.infinite:
            return "100%" if "variance" in roles else "0%"
        share = sum(term.value for term in scene.split.terms if term.name.role in roles) / (scene.split.formula or 1)
        return UNTOLD if math.isnan(share) else percent(share)

    return say


def _bias_plus_noise(scene: Scene) -> str:
    split = scene.split
    if split.bias_includes_noise or split.infinite or not split.is_split:
        return bias_text(split)
    return number(split.bias_part + split.noise_part)


LIMITS = {
    "bias2": _long_run(_limit_bias2, "–"),
    "variance": _long_run(lambda limit: _limit_text(limit.variance, limit), "∞"),
    "formula": _long_run(lambda limit: _limit_text(limit.total, limit), "∞"),
    "bias2_share": _long_run(lambda limit: percent(limit.bias2 / (limit.total or 1)), "0%"),
    "variance_share": _long_run(lambda limit: percent(limit.variance / (limit.total or 1)), "100%"),
}
NUMBERS: dict[str, Callable[[Scene], str]] = {
    **{key: _term(role) for key, role in TERMS.items()},
    **{f"{key}_share": _share(role) for key, role in TERMS.items()},
    **dict.fromkeys(BIAS_PLUS_NOISE, _bias_plus_noise),
    **{f"{name}_share": _share("bias", "noise") for name in BIAS_PLUS_NOISE},
    "disagreement": lambda scene: amount(scene.split.disagreement or 0, scene.split),
    "formula_se": lambda scene: "unknown" if scene.split.formula_se is None else rough(scene.split.formula_se),
    "formula": lambda scene: "∞" if scene.split.infinite else _total(scene.split, scene.split.formula),
    "measured": lambda scene: _total(scene.split, scene.split.measured),
    "median": lambda scene: amount(scene.split.median, scene.split),
    "gap": lambda scene: rough(scene.split.gap, signed=True).strip(),
    "gap_se": lambda scene: rough(scene.split.gap_se or 0),
    "train": lambda scene: amount(scene.selected.train, scene.split),
    "limit": LIMITS["formula"],
    "wildest": lambda scene: f"{scene.split.wildest + 1:,}",
    "wildest_share": lambda scene: percent(scene.split.wildest_share),
    "best": lambda scene: "undecided" if scene.best is None else candidate_name(scene, scene.best),
    "arrived": lambda scene: f"{scene.arrived:,}",
    **choice_fields.FIELDS,
}


def _lacks(experiment: Experiment, name: str, prefixes: str) -> str:
    """Why an experiment has no such number, if it has none."""
    term, key = name.removesuffix("_share"), experiment.loss.bias.key
    if term.startswith("bias") and term.removesuffix("_noise") != key:
        return f"under {experiment.loss.name} loss the term is called {key}"
    if term in (key, "noise") and bias_includes_noise(experiment):
        return f"a table gives only their sum, {{{key}_noise}}, unless sigma is given"
    if term == "disagreement" and not experiment.loss.counts_mistakes:
        return "it belongs to zero-one loss"
    needs_truth = term in ("gap", "gap_se", "limit", *choice_fields.NEED_TRUTH)
    needs_truth = needs_truth or "limit." in prefixes or "x0." in prefixes
    return "it needs the truth, which a table does not give" if needs_truth and not experiment.source.has_truth else ""


def _option(experiment: Experiment, name: str) -> str:
    found = describe(experiment).get(name, UNKNOWN)
    if not isinstance(found, list):
        return short(found)
    if name == "x0":
        return point_name(found)
    return (" to " if name in ("range", "test_range") else ", ").join(map(short, found))


def _select(experiment: Experiment, value: str | None) -> Experiment:
    if value is None:
        return experiment
    sweep = experiment.sweep
    parsed = experiment.option(sweep.knob).parse(value)
    if parsed not in sweep.values:
        raise InputError(f"the sweep {sweep} has no candidate {quote(value)}")
    return experiment.select(sweep.values.index(parsed))


def check(text: str, experiment: Experiment, pinned: Experiment | None) -> None:
    for stray in re.finditer(r"\{([\w.]+)(?:[:!][^{}]*\}|[^{}\w.][^{}]*$|$)", FIELD.sub("", text)):
        if stray[1].rpartition(".")[2] in NUMBERS:
            raise InputError(f"{quote(stray[0])} is not a number's name in braces; write {{{stray[1]}}}")
    for match in FIELD.finditer(text):
        prefixes, name, value = match.groups()
        if name is None:
            continue
        source = pinned if "pinned." in prefixes else experiment
        if source is None:
            raise InputError(f"{match[0]} needs a pin table in this step")
        if "limit." in prefixes and name not in LIMITS:
            raise InputError(f"{match[0]} has no long-run value; {suggest(name, LIMITS)}")
        if name not in NUMBERS and name not in (described := describe(source)):
            hint = suggest(name, [*NUMBERS, *described])
            raise InputError(f"{match[0]} is not a known number; {hint} (for plain braces, double them)")
        if name in NUMBERS and (reason := _lacks(source, name, prefixes)):
            raise InputError(f"{match[0]} has no value in this step: {reason}")
        _select(source, value)


def check_view(text: str, settings: ViewSettings) -> None:
    """Cross-validation is done only in its own view, over the range, and not for a pin."""
    for match in FIELD.finditer(text):
        if match[2] in choice_fields.FIELDS and (match[1] or VIEWS[settings.view].study is not CROSS_VALIDATION):
            raise InputError(f'{match[0]} has no value in this step: it needs view = "choose", and takes no prefix')


def fill(text: str, scene: Scene) -> str:
    def value(match: re.Match[str]) -> str:
        prefixes, name, candidate = match.groups()
        if name is None:
            return match[0][0]
        source = scene.pinned if "pinned." in prefixes else scene
        if source is None:
            return UNKNOWN
        scope = next((scope for scope in SCOPES if f"{scope}." in prefixes), scene.scope)
        try:
            experiment = _select(source.experiment, candidate)
        except InputError:  # the presenter has changed the sweep
            return UNKNOWN
        if name not in NUMBERS:
            return _option(experiment, name)
        if not source.count or _lacks(experiment, name, prefixes):
            return UNKNOWN
        settings = replace(source.settings, view="explore", scope=scope)
        say = LIMITS[name] if "limit." in prefixes else NUMBERS[name]
        shown = replace(source, experiment=experiment, settings=settings)
        unfinished = name.startswith(("bias", "variance")) and unconverged(shown.selected)
        said = say(shown)
        if said == UNTOLD and source.count < experiment.datasets:
            return UNKNOWN
        return f"{said} (not converged)" if unfinished else said

    return FIELD.sub(value, text)
