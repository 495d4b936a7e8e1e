"""How the screen is set: the view, its panels and what they draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from bvtui.engine.batches import SCOPES
from bvtui.engine.source import Source
from bvtui.engine.studies.cross_validation import MOST_FOLDS
from bvtui.engine.table.column_names import with_numbers
from bvtui.errors import InputError, quote
from bvtui.expressions.function import Function
from bvtui.options.kinds import Choice, Expression, Kind, Number
from bvtui.options.option import Option

# Each view's panels. Views are built on this module, so they enter themselves here as they are registered.
PANEL_NAMES: dict[str, tuple[str, ...]] = {}
FIXED_SCOPES: dict[str, str] = {}  # of the views that allow only one
LAYERS = ("truth", "points", "fits", "mean", "probe")


class Flag(Kind):
    def parse(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"{quote(value)} is not allowed; it must be true or false")
        return value


class Layers(Kind):
    metavar = "LIST"

    def parse(self, value: object) -> tuple[str, ...]:
        words = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
        if words == ["all"]:
            return LAYERS
        chosen = {Choice(lambda: LAYERS).parse(word) for word in words}
        return tuple(layer for layer in LAYERS if layer in chosen)

    def dump(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def text(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


class ViewName(Choice):
    """A view by its name, or by the number of its tab."""

    def parse(self, value: object) -> str:
        numbered = {str(number): name for number, name in enumerate(self.choices(), 1)}
        return super().parse(numbered.get(str(value).strip(), value))


class Folds(Kind):
    """A number, or n for one point in each."""

    metavar = "K"
    number = Number(2, MOST_FOLDS, whole=True, even_to=20)

    def parse(self, value: object) -> int | str:
        if str(value).strip().lower() in ("n", "loo"):
            return "n"
        try:
            return int(self.number.parse(value))
        except InputError as error:
            raise InputError(f"{error.reason}, or n to leave one out") from None

    def nudge(self, value: int | str, by: int, points: int) -> int | str:
        """The step after the last number is n."""
        moved = int(self.number.step(min(points, MOST_FOLDS) if value == "n" else min(int(value), points), by))
        return "n" if moved >= points else moved


def _panels() -> tuple[str, ...]:
    return tuple(dict.fromkeys(panel for panels in PANEL_NAMES.values() for panel in panels))


def _option(default: Any, kind: Kind, help: str) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help})


_VIEW = ViewName(lambda: tuple(PANEL_NAMES), (("train/test", "traintest"), ("x₀", "x0")))
_CHART = Choice(lambda: ("lines", "stack"), (("line", "lines"), ("stacked", "stack"), ("bars", "stack")))


@dataclass(frozen=True)
class ViewSettings:
    """How the screen is set. Like an experiment's options, each field is a flag and a TOML key."""

    view: str = _option("explore", _VIEW, "The view, by name or number.")
    scope: str = _option("range", Choice(lambda: SCOPES, (("x₀", "x0"),)), "Average over the range, or stay at x0.")
    zoom: str | None = _option(None, Choice(_panels), "One panel, filling the screen.")
    show: tuple[str, ...] = _option(LAYERS, Layers(), f"What the fits chart draws, of {', '.join(LAYERS)}.")
    wildest: bool = _option(False, Flag(), "Show the dataset with the largest error.")
    arrived: int | None = _option(None, Number(0, 10**9, whole=True), "Start paused, with this many datasets in.")
    feature: Function | None = _option(None, Expression(()), "The additional feature that the remedies try.")
    chart: str = _option("lines", _CHART, "The error chart: lines on a log scale, or stacked bars.")
    details: bool = _option(False, Flag(), "Show the table's intervals, gap, median and training error.")
    algebra: int | None = _option(None, Number(1, 2, whole=True), "The step of the derivation to light.")
    folds: int | str | None = _option(None, Folds(), "Folds for cross-validation: 10 unless given; n leaves one out.")
    reveal: bool = _option(False, Flag(), "Reveal the truth, which the view choose hides.")

    def change(self, values: Mapping[str, Any], source: Source | None = None) -> "ViewSettings":
        """With a table for the source, a feature can name its columns."""
        if source and "feature" in values:
            values = {**values, "feature": with_numbers(values["feature"], source)}
        settings = replace(self, **{name: SETTING_OPTIONS[name].parse(value) for name, value in values.items()})
        panels = PANEL_NAMES[settings.view]
        if settings.zoom is None or settings.zoom in panels:
            return settings
        if "view" in values:
            raise InputError(f"view {settings.view} has no panel '{settings.zoom}'; it has {', '.join(panels)}", "zoom")
        return replace(settings, view=next(name for name, own in PANEL_NAMES.items() if settings.zoom in own))

    def differences(self) -> dict[str, Any]:
        """The values that are not the default."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}


SETTING_OPTIONS = {f.name: Option(name=f.name, **f.metadata) for f in fields(ViewSettings)}
