"""`boosting`: small trees, each fitted to what those before it have left unexplained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.losses.loss import Loss
from bvtui.engine.models.base import Tails
from bvtui.engine.models.looped import Looped, OneDataset, require_sklearn
from bvtui.engine.models.tree import DEPTH, grow
from bvtui.engine.source import Source
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare
from bvtui.options.sweep import Sweep

ROUNDS = Option(
    name="rounds",
    group="Model",
    kind=Number(1, 2000, whole=True, even_to=20),
    default=20,
    help="Trees that are added, one after another.",
    sweepable=True,
    complexity_sign=1,
)
RATE = Option(
    name="rate",
    group="Model",
    kind=Number(0.001, 1, unit=0.001, even_to=0.001, rungs=(1, 2, 3, 5)),
    default=0.2,
    help="The share of each tree that is added.",
    sweepable=True,
    usual=(0.01, 0.03, 0.1, 0.3, 1.0),
    complexity_sign=1,
)


@dataclass(frozen=True)
class Boosting(Looped):
    name = "boosting"
    fitted_together = ("rounds",)
    complexity = "rounds"
    most_datasets = 1000

    rounds: int = declare(ROUNDS)
    depth: int = declare(DEPTH, default=2)
    rate: float = declare(RATE)

    def default_sweep(self, source: Source) -> Sweep:
        return Sweep.of("rounds", (1, 2, 5, 10, 20, 35, 60, 100))

    def step_complexity(self, source: Source, direction: int) -> int:
        return 2 * self.rounds if direction > 0 else self.rounds // 2

    def check(self, source: Source) -> None:
        require_sklearn(self.name)

    def cost(self, source: Source) -> float:
        return super().cost(source) * max(source.classes, 1)

    def size(self, source: Source) -> int:
        return self.rounds

    def tails(self, source: Source) -> Tails:
        return "light"

    def predict_one(self, models: Sequence[Self], one: OneDataset) -> Array:
        state, depth = one.state(), np.array([self.depth])
        predicted, stages = np.full(len(one.at), one.y.mean()), {booster.rounds: np.zeros(0) for booster in models}
        for done in range(1, max(stages) + 1):
            residual = replace(one, y=one.y - predicted[-len(one.y) :])
            predicted = predicted + self.rate * grow(depth, residual, state)[0][0, 0]
            if done in stages:
                stages[done] = predicted
        return np.array([stages[booster.rounds] for booster in models])

    def classify_one(self, models: Sequence[Self], one: OneDataset, loss: Loss) -> Array:
        from sklearn.ensemble import GradientBoostingClassifier

        if one.one_class:
            return np.array([one.certain(one.y[0])] * len(models))
        wanted = [booster.rounds for booster in models]
        model = GradientBoostingClassifier(
            n_estimators=max(wanted), max_depth=self.depth, learning_rate=self.rate, random_state=one.state()
        )
        stages = enumerate(model.fit(one.x, one.y).staged_predict_proba(one.at), 1)
        kept = {done: one.spread_over(model.classes_, chances) for done, chances in stages if done in wanted}
        return np.array([kept[rounds] for rounds in wanted])
