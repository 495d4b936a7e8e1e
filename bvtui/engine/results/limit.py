"""A candidate's decomposition as N → ∞."""

import math
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Limit:
    bias2: float
    variance: float
    total: float
    total_se: float

    @property
    def infinite(self) -> bool:
        return math.isinf(self.total)

    def to_dict(self) -> dict[str, Any]:
        return {"infinite": True} if self.infinite else asdict(self)


INFINITE = Limit(math.nan, math.inf, math.inf, math.nan)
Limits = list[list[Limit | None]]  # by scope, then by candidate
