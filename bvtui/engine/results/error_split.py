"""The numbers of each row of a sweep, and how far they can be trusted."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from bvtui.engine.results.limit import INFINITE, Limit

FLOOR = 6  # chance alone puts bias² above 6·variance/N in under 2% of runs
NEGLIGIBLE = 100  # times the estimated rounding error
UNFINISHED = 0.05  # of the fits
VAST = 1e3  # no finite log loss is this large
CLASS_ROUNDING = 1e-12  # of sums of probabilities
SMALL = 0.01  # of the truth's variance


@dataclass(frozen=True)
class ErrorSplit:
    """The numbers of one row, at x₀ or averaged over the range."""

    bias_part: float  # bias², or the loss's own bias; on a table it holds the noise too, unless that is given
    variance: float  # with `bias_part`, NaN where the error cannot be split
    noise_part: float
    formula: float
    measured: float
    gap: float
    gap_se: float | None
    median: float
    formula_se: float | None
    integration_se: float  # the part of it that comparing rows on the same draws does not cancel
    bias2_floor: float  # bias² below this cannot be told from zero
    rounding_floor: float  # nor can anything below this
    scale: float  # of the problem: the truth's variance, or the noise where the truth is flat
    wildest: int  # the index of the dataset with the largest error
    wildest_share: float  # its share of the variance
    infinite: str | None  # why the true variance is infinite, if it is
    find_limit: Callable[[], Limit | None] = field(repr=False, compare=False)
    bias_key: str = "bias2"  # or "bias", for a loss that squares nothing
    bias_includes_noise: bool = False  # the bias cannot be told from the noise
    from_table: bool = False
    disagreement: float | None = None  # under zero-one loss, how often a fit differs from the majority

    @property
    def is_split(self) -> bool:
        return not math.isnan(self.variance)

    @property
    def bias2(self) -> float | None:
        return self._terms().get("bias2")

    @property
    def bias(self) -> float | None:
        return self._terms().get("bias")

    @property
    def noise(self) -> float | None:
        return self._terms()["noise"]

    @property
    def bias2_noise(self) -> float | None:
        return self._terms().get("bias2_noise")

    @property
    def bias_noise(self) -> float | None:
        return self._terms().get("bias_noise")

    def _terms(self) -> dict[str, float | None]:
        """Under their names in JSON."""
        terms = {self.bias_key: math.nan if self.bias_includes_noise else self.bias_part, "variance": self.variance}
        terms["noise"] = math.nan if self.bias_includes_noise else self.noise_part
        if self.from_table:
            terms[f"{self.bias_key}_noise"] = self.bias_part + self.noise_part
        return {name: _finite(value) for name, value in terms.items()}

    @property
    def limit(self) -> Limit | None:
        """The value as N → ∞. It is computed on first use, which can take a second."""
        return self.find_limit()

    @property
    def settled(self) -> bool:
        return self.formula_se is not None

    @property
    def no_error_seen(self) -> bool:
        return self.formula <= self.rounding_floor

    @property
    def bias2_resolved(self) -> bool:
        return self.bias_part > self.bias2_floor

    @property
    def bias2_negligible(self) -> bool:
        """Unresolved, and so near zero that it is small beside both the truth and this row's own error."""
        if self.bias_includes_noise:
            return abs(self.bias_part) <= self.rounding_floor
        small = self.bias2_floor <= max(min(SMALL * self.scale, self.formula / 4), self.rounding_floor)
        return small and not (self.bias2_resolved or self.infinite or not self.is_split)

    def to_dict(self, limit: bool = True) -> dict[str, Any]:
        found = self.limit if limit or self.infinite else None
        values: dict[str, Any] = self._terms()
        values |= {name: _finite(getattr(self, name)) for name in ("formula", "measured", "gap_se", "median")}
        values |= {"settled": self.settled, "formula_se": self.formula_se, "limit": found and found.to_dict()}
        values[f"{self.bias_key}_resolved"] = self.bias2_resolved
        values[f"{self.bias_key}_negligible"] = self.bias2_negligible
        if self.disagreement is not None:
            values["disagreement"] = _finite(self.disagreement)
        return values


@dataclass(frozen=True)
class CandidateResult:
    value: Any
    train: float
    range: ErrorSplit
    x0: ErrorSplit | None  # None for a table
    ill_conditioned: bool  # rounding may have reached the third digit
    unconverged: float  # the share of fits whose training was stopped before it had converged

    @property
    def sound(self) -> bool:
        """Whether its numbers are the model's own, and not those of rounding or of an unfinished search."""
        return not self.ill_conditioned and self.unconverged <= UNFINISHED

    def scope(self, name: str) -> ErrorSplit:
        return self.x0 if name == "x0" and self.x0 else self.range


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def admit_impossible(row: CandidateResult) -> CandidateResult:
    """Where a probability of zero has met its class, say that the log loss is infinite."""

    def endless(value: float) -> float:
        return math.inf if value > VAST else value

    def admit(split: ErrorSplit) -> ErrorSplit:
        if split.formula <= VAST and split.measured <= VAST:
            return split
        sums = dict.fromkeys(("variance", "formula", "measured"), math.inf)
        unknown = {"bias_part": math.nan, "gap": 0.0, "gap_se": None, "formula_se": None, "bias2_floor": math.inf}
        why = "some fit gives a probability of zero to a class that occurs"
        changes: dict[str, Any] = {**sums, **unknown, "median": endless(split.median), "infinite": why}
        return replace(split, **changes, find_limit=_endless_limit)

    return replace(row, train=endless(row.train), range=admit(row.range), x0=row.x0 and admit(row.x0))


def _endless_limit() -> Limit:
    return INFINITE
