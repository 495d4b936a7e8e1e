"""`features`: exactly the listed expressions, all of them penalised."""

from dataclasses import dataclass
from typing import Any

from bvtui.engine.batches import QuadratureNeeds
from bvtui.engine.models.least_squares import FEATURES, LAMBDA, LeastSquares
from bvtui.engine.source import Source
from bvtui.errors import InputError
from bvtui.expressions.function import Function, parse_function
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

USUAL = tuple(map(parse_function, ("1", "x", "x^2", "x^3", "x^4", "x^5")))
TERMS = Option(
    name="terms",
    group="Model",
    kind=Number(0, 200, whole=True, even_to=50),
    optional=True,
    help="How many of the features, or of the inputs, to keep; all unless given.",
    sweepable=True,
    complexity_sign=1,
)


@dataclass(frozen=True)
class Features(LeastSquares):
    name = "features"
    fitted_together = ("terms", "lambda")
    complexity = "terms"
    intercept = False

    features: tuple[Function, ...] = declare(FEATURES)
    terms: int | None = declare(TERMS)
    lam: float = declare(LAMBDA)

    @property
    def penalises(self) -> str:
        return "every weight, as typed"

    @property
    def listed(self) -> tuple[Function, ...]:
        return (self.features or USUAL)[: self.terms]

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("terms", range(1, len(self.features or USUAL) + 1))

    def value(self, knob: str, source: Source) -> Any:
        return {"features": self.features or USUAL, "terms": len(self.listed), "lambda": self.lam}[knob]

    def check(self, source: Source) -> None:
        if source.width > 1 and not self.features:
            raise InputError("with several inputs, list them, as in '1, x1, x2, x1 x2'", "features")
        super().check(source)
        if self.terms == 0:
            raise InputError("at least one feature has to be kept", "terms")
        if self.terms and self.terms > len(self.listed):
            raise InputError(f"'{self.terms}' is more than the {len(self.listed)} features that are listed", "terms")

    def quadrature_needs(self, source: Source) -> QuadratureNeeds:
        return QuadratureNeeds(64, features=self.listed, degree=5)
