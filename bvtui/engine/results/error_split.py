"""The numbers of each candidate of a sweep, and how far they can be trusted."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bvtui.engine.losses.loss import Loss, TermName
from bvtui.engine.results.limit import INFINITE, Limit

FLOOR = 6  # chance alone puts bias² above 6·variance/N in under 2% of runs
NEGLIGIBLE = 100  # times the estimated rounding error
UNFINISHED = 0.05  # of the fits
VAST = 1e3  # no finite log loss is this large
CLASS_ROUNDING = 1e-12  # of sums of probabilities
SMALL = 0.01  # of the truth's variance


# How a term reads: as a number; as "≈ 0", if it is too small to measure; as "–", if it cannot be told; or as "∞".
Status = Literal["measured", "negligible", "unknown", "infinite"]


@dataclass(frozen=True)
class Term:
    name: TermName
    value: float  # NaN where the error cannot be split
    error: float | None  # chance or rounding alone could make a value this large; None for a term that is known exactly


@dataclass(frozen=True)
class ErrorSplit:
    """One candidate's error, at x₀ or averaged over the range, as a sum of named terms.

    Its attributes include the JSON's fields, such as `bias2`, `variance` and `noise`. A term that this loss or this
    source does not have is None.
    """

    terms: tuple[Term, ...]
    loss: Loss
    formula: float  # the sum of the terms
    formula_se: float | None  # None where no standard error can be backed
    measured: float  # on test labels
    median: float  # of the datasets' measured errors
    integration_se: float  # the part of `formula_se` that does not cancel between candidates on the same draws
    rounding_floor: float  # anything smaller is only rounding error
    scale: float  # of the problem: the truth's variance, or the noise where the truth is flat
    wildest: int  # the index of the dataset with the largest error
    wildest_share: float  # its share of the variance
    gap: float = 0.0  # measured − formula
    gap_se: float | None = None
    lower_bound: float = -math.inf  # on the true error, where one holds even without a standard error
    infinite: str | None = None  # why the true variance is infinite, if it is
    disagreement: float | None = None  # under zero-one loss, how often a fit differs from the majority
    sums: Mapping[str, float] = field(default_factory=dict)  # of some of the terms, under their names in JSON
    find_limit: Callable[[], Limit | None] | None = field(default=None, repr=False, compare=False)

    # The terms

    def term(self, role: str) -> Term | None:
        return next((term for term in self.terms if term.name.role == role), None)

    def with_terms(self, **values: float) -> "ErrorSplit":
        """With other values for the terms that have these roles."""
        terms = tuple(replace(term, value=values.get(term.name.role, term.value)) for term in self.terms)
        return replace(self, terms=terms)

    def __getattr__(self, key: str) -> float | None:
        if key not in ("bias2", "bias", "noise", "bias2_noise", "bias_noise"):
            raise AttributeError(key)
        return self._by_key().get(key)

    def _by_key(self) -> dict[str, float | None]:
        values = {name.key: math.nan for name in self.loss.terms} | {term.name.key: term.value for term in self.terms}
        return {key: _finite(value) for key, value in {**values, **self.sums}.items()}

    @property
    def bias_part(self) -> float:
        """The first term: bias², the loss's own bias, or either of those with the noise."""
        return self.terms[0].value

    @property
    def variance(self) -> float:
        return self.terms[1].value

    @property
    def noise_part(self) -> float:
        return noise.value if (noise := self.term("noise")) else 0.0

    @property
    def bias_includes_noise(self) -> bool:
        return self.term("noise") is None

    @property
    def is_split(self) -> bool:
        return not math.isnan(self.variance)

    # How far they can be trusted

    def status(self, term: Term) -> Status:
        if term.error is None:
            return "measured"
        if term.name.role == "bias":
            return self.bias_status
        if self.infinite:
            return "infinite"
        if math.isnan(term.value):
            return "unknown"
        return "negligible" if abs(term.value) <= term.error else "measured"

    @property
    def bias_status(self) -> Status:
        """With infinite variance the mean fit may not exist. On a table, the estimate can be clearly negative."""
        if self.infinite or not self.is_split or self.bias_part < -self.bias2_floor:
            return "unknown"
        return "measured" if self.bias2_resolved else "negligible" if self.bias2_negligible else "unknown"

    @property
    def bias2_floor(self) -> float:
        return self.terms[0].error or 0.0

    @property
    def bias2_resolved(self) -> bool:
        return self.bias_part > self.bias2_floor

    @property
    def bias2_negligible(self) -> bool:
        """Unresolved, and so near zero that it is small beside both the truth and this candidate's own error."""
        if self.bias_includes_noise:
            return abs(self.bias_part) <= self.rounding_floor
        small = self.bias2_floor <= max(min(SMALL * self.scale, self.formula / 4), self.rounding_floor)
        return small and not (self.bias2_resolved or self.infinite or not self.is_split)

    @property
    def settled(self) -> bool:
        return self.formula_se is not None

    @property
    def unsettled(self) -> bool:
        """Whether some of the error had to be estimated, and has no interval."""
        estimated = sum(abs(term.value) for term in self.terms if term.error is not None)
        exact = not self.infinite and (self.no_error_seen or estimated <= self.rounding_floor)
        return not (self.settled or exact)

    @property
    def no_error_seen(self) -> bool:
        return self.formula <= self.rounding_floor

    @property
    def limit(self) -> Limit | None:
        """The value as N → ∞. It is computed on first use, which can take a second."""
        return self.find_limit() if self.find_limit else None

    def to_dict(self, limit: bool = True) -> dict[str, Any]:
        found = self.limit if limit or self.infinite else None
        values: dict[str, Any] = self._by_key()
        values |= {name: _finite(getattr(self, name)) for name in ("formula", "measured", "gap_se", "median")}
        values |= {"settled": self.settled, "formula_se": self.formula_se, "limit": found and found.to_dict()}
        values[f"{self.loss.bias.key}_resolved"] = self.bias2_resolved
        values[f"{self.loss.bias.key}_negligible"] = self.bias2_negligible
        if self.disagreement is not None:
            values["disagreement"] = _finite(self.disagreement)
        return values


def make_terms(names: Sequence[TermName], **by_role: tuple[float, float | None]) -> tuple[Term, ...]:
    """From a value and an error for each role."""
    return tuple(Term(name, *by_role[name.role]) for name in names)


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


def admit_impossible(candidate: CandidateResult) -> CandidateResult:
    """Where a probability of zero has met its class, say that the log loss is infinite."""

    def endless(value: float) -> float:
        return math.inf if value > VAST else value

    def admit(split: ErrorSplit) -> ErrorSplit:
        if split.formula <= VAST and split.measured <= VAST:
            return split
        names = [term.name for term in split.terms]
        return replace(
            split,
            terms=make_terms(names, bias=(math.nan, math.inf), variance=(math.inf, 0), noise=(split.noise_part, None)),
            formula=math.inf,
            formula_se=None,
            measured=math.inf,
            median=endless(split.median),
            gap=0.0,
            gap_se=None,
            infinite="some fit gives a probability of zero to a class that occurs",
            find_limit=_endless_limit,
        )

    return replace(
        candidate, train=endless(candidate.train), range=admit(candidate.range), x0=candidate.x0 and admit(candidate.x0)
    )


def _endless_limit() -> Limit:
    return INFINITE
