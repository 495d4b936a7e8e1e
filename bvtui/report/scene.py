"""What is on show: how the screen is set, and the numbers behind it."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from bvtui.engine.errors import InputError, quote
from bvtui.engine.experiment import Experiment
from bvtui.engine.expression import Function
from bvtui.engine.kinds import Choice, Expression, Kind, Number
from bvtui.engine.limit import Limit, Limits
from bvtui.engine.options import Option
from bvtui.engine.ranking import Ranking, rank
from bvtui.engine.remedies import Trial
from bvtui.engine.result import Result, Row, Scope
from bvtui.engine.tally import SCOPES

# Each view's title and panels.
VIEWS = {
    "explore": ("Explore", ("fits", "errors", "table")),
    "x0": ("At x₀", ("histogram", "along", "derivation")),
    "traintest": ("Train/test", ("traintest", "three")),
    "converge": ("Converge", ("converge", "gap")),
    "remedies": ("Remedies", ("remedies", "fits", "bars")),
}
PANELS = tuple(dict.fromkeys(panel for _, panels in VIEWS.values() for panel in panels))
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


def _option(default: Any, kind: Kind, help: str) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help})


_VIEW_SYNONYMS = (*((str(i + 1), name) for i, name in enumerate(VIEWS)), ("train/test", "traintest"), ("x₀", "x0"))


@dataclass(frozen=True)
class Stage:
    """How the screen is set. Like an experiment's options, each field is a flag and a TOML key."""

    view: str = _option("explore", Choice(lambda: tuple(VIEWS), _VIEW_SYNONYMS), "The view, by name or number.")
    scope: str = _option("range", Choice(lambda: SCOPES, (("x₀", "x0"),)), "Average over the range, or stay at x0.")
    zoom: str | None = _option(None, Choice(lambda: PANELS), "One panel, filling the screen.")
    show: tuple[str, ...] = _option(LAYERS, Layers(), f"What the fits chart draws, of {', '.join(LAYERS)}.")
    wildest: bool = _option(False, Flag(), "Show the dataset with the largest error.")
    arrived: int | None = _option(None, Number(0, 10**9, whole=True), "Start paused, with this many datasets in.")
    feature: Function | None = _option(None, Expression(()), "The additional feature that the remedies try.")

    def change(self, values: dict[str, Any]) -> "Stage":
        stage = replace(self, **{name: STAGE_OPTIONS[name].parse(value) for name, value in values.items()})
        if stage.zoom and stage.zoom not in (panels := VIEWS[stage.view][1]):
            if "view" in values:
                raise InputError(f"view {stage.view} has no panel '{stage.zoom}'; it has {', '.join(panels)}", "zoom")
            stage = replace(stage, view=next(name for name, (_, own) in VIEWS.items() if stage.zoom in own))
        return stage

    def differences(self) -> dict[str, Any]:
        """The values that are not the default."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}


STAGE_OPTIONS = {f.name: Option(f.name, f.name, f.name, "Screen", **f.metadata) for f in fields(Stage)}


@dataclass(frozen=True)
class Scene:
    """Everything that one frame shows. All of it, bar the pinned scene, belongs to one experiment."""

    experiment: Experiment
    result: Result
    stage: Stage = field(default_factory=Stage)
    pilot: Result | None = None  # the first datasets, fitted ahead so that axes can be fixed from the start
    limits: Limits = field(default_factory=list)  # a scope's list is missing until it has been found
    trial: Trial | None = None
    pinned: "Scene | None" = None
    held: Result | None = None  # a moment ago: its newest dataset stays up while they come too fast to see
    failure: str | None = None

    @classmethod
    def of(cls, result: Result, scope: str = "range", limit: bool = True) -> "Scene":
        return cls(
            result.experiment,
            result,
            Stage(scope=scope),
            result,
            result.limits.find() if limit else result.limits.known,
        )

    @property
    def scope(self) -> str:
        return "x0" if self.stage.view == "x0" else self.stage.scope

    @property
    def count(self) -> int:
        return self.result.datasets

    @property
    def row(self) -> Row:
        return self.result.rows[self.experiment.selected]

    @property
    def numbers(self) -> Scope:
        return self.row.scope(self.scope)

    @cached_property
    def scopes(self) -> list[Scope]:
        return [row.scope(self.scope) for row in self.result.rows]

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self.result, self.scope)

    @property
    def best(self) -> int | None:
        return self.ranking.best if self.count and len(self.scopes) > 1 else None

    @property
    def any_infinite(self) -> bool:
        return any(row.learner.infinite_variance(row) for row in self.experiment.rows)

    @property
    def limits_found(self) -> bool:
        return SCOPES.index(self.scope) < len(self.limits)

    def limit_pending(self, row: int) -> bool:
        settings = self.experiment.rows[row]
        return not self.limits_found and settings.learner.has_limit(settings)

    def limit(self, row: int) -> Limit | None:
        if self.count and self.scopes[row].infinite:
            return self.scopes[row].limit
        return self.limits[SCOPES.index(self.scope)][row] if self.limits_found else None

    @property
    def pinned_row_by_row(self) -> bool:
        """Whether the pin is the same sweep in another setting."""
        theirs, knob = (self.pinned or self).experiment, self.experiment.sweep.knob
        if theirs.sweep.knob != knob:
            return False
        return theirs.key[0].at(knob, self.experiment.sweep.values[0]) != self.experiment.key[0]

    def pinned_numbers(self, row: int) -> Scope | None:
        """What a row is compared with: the pinned row of the same value, or the pinned selection in another sweep."""
        if self.pinned is None or not self.pinned.count:
            return None
        theirs, ours = self.pinned.experiment.sweep, self.experiment.sweep
        if not self.pinned_row_by_row:
            return self.pinned.row.scope(self.scope)
        if (value := ours.values[row]) in theirs.values:
            return self.pinned.result.rows[theirs.values.index(value)].scope(self.scope)
        return None
