"""Captions, whose {names} are filled in from the running simulation. Everything else in them is plain text."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from bvtui.engine.batches import SCOPES
from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.limit import Limit
from bvtui.errors import InputError, quote, suggest
from bvtui.lessons import choice_fields
from bvtui.views import VIEWS
from bvtui.views.common.scene import Scene
from bvtui.views.common.settings import ViewSettings
from bvtui.views.common.text import (
    amount,
    bias2,
    estimate,
    number,
    percent,
    point_name,
    rough,
    row_name,
    short,
    total,
    two_digits,
    unconverged,
    unsettled,
)
from bvtui.views.common.words import bias_includes_noise, counts_mistakes

FIELD = re.compile(r"\{\{|\}\}|\{((?:(?:pinned|limit|x0|range)\.)*)([A-Za-z][A-Za-z0-9_]*)(?:@([\w.+-]+))?\}")
UNKNOWN = "…"
PARTS = {"bias2": "bias_part", "bias": "bias_part", "variance": "variance", "noise": "noise_part"}
LUMPS = ("bias2_noise", "bias_noise")


def _long_run(say: Callable[[Limit], str], if_infinite: str) -> Callable[[Scene], str]:
    def value(scene: Scene) -> str:
        row = scene.experiment.selected
        if limit := scene.limit(row):
            return if_infinite if limit.infinite else say(limit)
        return UNKNOWN if scene.limit_pending(row) else "unknown"

    return value


def _backed(value: float, limit: Limit) -> str:
    """Prose shows no interval, so it keeps fewer digits than the table does."""
    return estimate(value, 5 * limit.total_se)


def _limit_bias2(limit: Limit) -> str:
    return _backed(limit.bias2, limit) if limit.bias2 > limit.total_se else "≈ 0"


def _average(name: str) -> Callable[[Scene], str]:
    """Prose has no room for the table's marks, so an unsettled number is rounded and called rough."""

    def say(scene: Scene) -> str:
        split = scene.split
        value = getattr(split, name)
        if split.infinite and name != "measured":
            return "∞"
        if math.isnan(value):
            return "–"
        if unsettled(split) and split.rounding_floor < abs(value) < math.inf:
            return f"about {two_digits(value)}"
        return amount(value, split) if name == "variance" else total(value, split)

    return say


def _share(*names: str) -> Callable[[Scene], str]:
    """Shares add up to 100%, so that of a negative variance is negative."""

    def say(scene: Scene) -> str:
        if scene.split.infinite:
            return "100%" if names == ("variance",) else "0%"
        share = sum(getattr(scene.split, name) for name in names) / (scene.split.formula or 1)
        return "–" if math.isnan(share) else percent(share)

    return say


def _lump(scene: Scene) -> str:
    split = scene.split
    if split.bias_includes_noise or split.infinite or not split.is_split:
        return bias2(split)
    return number(split.bias_part + split.noise_part)


LIMITS = {
    "bias2": _long_run(_limit_bias2, "–"),
    "variance": _long_run(lambda limit: _backed(limit.variance, limit), "∞"),
    "formula": _long_run(lambda limit: _backed(limit.total, limit), "∞"),
    "bias2_share": _long_run(lambda limit: percent(limit.bias2 / (limit.total or 1)), "0%"),
    "variance_share": _long_run(lambda limit: percent(limit.variance / (limit.total or 1)), "100%"),
}
NUMBERS: dict[str, Callable[[Scene], str]] = {
    **dict.fromkeys(("bias2", "bias"), lambda scene: bias2(scene.split)),
    **dict.fromkeys(LUMPS, _lump),
    **{f"{name}_share": _share("bias_part", "noise_part") for name in LUMPS},
    "disagreement": lambda scene: amount(scene.split.disagreement or 0, scene.split),
    "formula_se": lambda scene: "unknown" if scene.split.formula_se is None else rough(scene.split.formula_se),
    **{name: _average(name) for name in ("variance", "formula", "measured")},
    "noise": lambda scene: number(scene.split.noise_part),
    "median": lambda scene: amount(scene.split.median, scene.split),
    **{f"{name}_share": _share(part) for name, part in PARTS.items()},
    "gap": lambda scene: rough(scene.split.gap, signed=True).strip(),
    "gap_se": lambda scene: rough(scene.split.gap_se or 0),
    "train": lambda scene: amount(scene.row.train, scene.split),
    "limit": LIMITS["formula"],
    "wildest": lambda scene: f"{scene.split.wildest + 1:,}",
    "wildest_share": lambda scene: percent(scene.split.wildest_share),
    "best": lambda scene: "undecided" if scene.best is None else row_name(scene, scene.best),
    "arrived": lambda scene: f"{scene.arrived:,}",
    **choice_fields.FIELDS,
}


def _lacks(experiment: Experiment, name: str, prefixes: str) -> str:
    """Why an experiment has no such number, if it has none."""
    term, key = name.removesuffix("_share"), experiment.loss.bias_key
    if term.startswith("bias") and term.removesuffix("_noise") != key:
        return f"under {experiment.loss.name} loss the term is called {key}"
    if term in (key, "noise") and bias_includes_noise(experiment):
        return f"a table gives only their sum, {{{key}_noise}}, unless sigma is given"
    if term == "disagreement" and not counts_mistakes(experiment):
        return "it belongs to zero-one loss"
    needs_truth = term in ("gap", "gap_se", "limit", *choice_fields.NEED_TRUTH)
    needs_truth = needs_truth or "limit." in prefixes or "x0." in prefixes
    return "it needs the truth, which a table does not give" if needs_truth and not experiment.knows_truth else ""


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
        raise InputError(f"the sweep {sweep} has no row {quote(value)}")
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
        if match[2] in choice_fields.FIELDS and (match[1] or not VIEWS[settings.view].cross_validates):
            raise InputError(f'{match[0]} has no value in this step: it needs view = "choose", and takes no prefix')


def fill(text: str, scene: Scene) -> str:
    def value(match: re.Match[str]) -> str:
        prefixes, name, row = match.groups()
        if name is None:
            return match[0][0]
        source = scene.pinned if "pinned." in prefixes else scene
        if source is None:
            return UNKNOWN
        scope = next((scope for scope in SCOPES if f"{scope}." in prefixes), scene.scope)
        try:
            experiment = _select(source.experiment, row)
        except InputError:  # the presenter has changed the sweep
            return UNKNOWN
        if name not in NUMBERS:
            return _option(experiment, name)
        if not source.count or _lacks(experiment, name, prefixes):
            return UNKNOWN
        settings = replace(source.settings, view="explore", scope=scope)
        say = LIMITS[name] if "limit." in prefixes else NUMBERS[name]
        shown = replace(source, experiment=experiment, settings=settings)
        unfinished = name.startswith(("bias", "variance")) and unconverged(shown.row)
        said = say(shown)
        if said == "–" and source.count < experiment.datasets:
            return UNKNOWN
        return f"{said} (not converged)" if unfinished else said

    return FIELD.sub(value, text)
