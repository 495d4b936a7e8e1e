"""What a run has to fit: a candidate for each value of the sweep, and which of them share their work."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bvtui.engine.batches import QuadratureNeeds
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Model, Tails
from bvtui.engine.source import Source
from bvtui.options.sweep import Sweep


@dataclass(frozen=True)
class Candidate:
    """One value of a sweep: a model, and where its datasets come from."""

    source: Source
    model: Model

    def at(self, name: str, value: Any) -> "Candidate":
        if name in self.model.options:
            return Candidate(self.source, self.model.at(name, value))
        return Candidate(self.source.at(name, value), self.model) if name in self.source.options else self

    @property
    def _has_theory(self) -> bool:
        """Whether the model's `tails`, `has_limit` and `infinite_variance` apply: only to regression in a world."""
        return self.source.has_truth and not self.source.classes

    def infinite_variance(self, scope: str) -> str | None:
        """Why the true variance is infinite, where that is known."""
        return self.model.infinite_variance(self.source, scope) if self._has_theory else None

    @property
    def has_limit(self) -> bool:
        """Whether the value as N → ∞ can be worked out. The method needs uniform x, or a grid."""
        return self._has_theory and self.source.given("design") != "normal" and self.model.has_limit(self.source)

    def tails(self, loss: Loss) -> Tails:
        if self._has_theory:
            return self.model.tails(self.source)
        bounded = self.model.votes or not loss.needs_probabilities
        return "light" if self.source.classes and bounded else "unknown"


@dataclass(frozen=True, eq=False)
class Plan:
    sweep: Sweep
    candidates: tuple[Candidate, ...]
    loss: Loss
    datasets: int
    jobs: int | None  # the most processes or threads
    least_nodes: int  # the fewest quadrature nodes; lets a lone candidate use the same test points as its sweep
    mapped: bool  # whether classes over two inputs are predicted on a lattice too, to be drawn

    @cached_property
    def key_apart_from_probe(self) -> object:
        """Equal for two plans that differ only in x₀."""
        return self.sweep, self.loss, tuple(candidate.at("x0", None) for candidate in self.candidates)

    @cached_property
    def groups(self) -> tuple[tuple[int, ...], ...]:
        """The candidates that are fitted together."""
        every = tuple(range(len(self.candidates)))
        together = self.sweep.knob in self.candidates[0].model.fitted_together
        return (every,) if together else tuple((index,) for index in every)

    def models(self, group: tuple[int, ...]) -> tuple[Model, ...]:
        return tuple(self.candidates[index].model for index in group)

    @cached_property
    def quadrature_needs(self) -> list[QuadratureNeeds]:
        needs = [candidate.model.quadrature_needs(candidate.source) for candidate in self.candidates]
        if self.loss.for_classes:  # the predicted class changes in a step, however smooth its probability
            needs = [replace(one, nodes=max(one.nodes, 192), stepped=True) for one in needs]
        return [replace(one, nodes=max(one.nodes, self.least_nodes)) for one in needs]

    @property
    def has_user_estimator(self) -> bool:
        return self.candidates[0].model.is_user_estimator

    @property
    def slow(self) -> bool:
        return any(candidate.model.slow(candidate.source) for candidate in self.candidates)

    @cached_property
    def cost(self) -> float:
        """Microseconds for one dataset, roughly. Where the largest fit gives the others too, only that one counts."""
        costs = [candidate.model.cost(candidate.source) for candidate in self.candidates]
        nested = self.sweep.knob == "lambda" or self.slow
        nested &= not (self.loss.for_classes and "lambda" in self.candidates[0].model.knobs)  # logistic refits each λ
        return max(costs) + len(costs) if nested and len(self.groups) == 1 else sum(costs)
