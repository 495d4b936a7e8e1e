"""`forest`: bagging that tries only some of the inputs at each split."""

from dataclasses import dataclass
from typing import Any

from bvtui.engine.models.bagging import Bagging
from bvtui.engine.source import Source
from bvtui.errors import InputError
from bvtui.options.kinds import Number
from bvtui.options.option import Option, declare

TRIES = Option(
    name="tries",
    group="Model",
    kind=Number(1, 200, whole=True, even_to=20),
    optional=True,
    help="Inputs that are tried at each split; a third of them unless given.",
    sweepable=True,
    complexity_sign=1,
)


@dataclass(frozen=True)
class Forest(Bagging):
    name = "forest"

    tries: int | None = declare(TRIES)

    def tried(self, inputs: int) -> int:
        return self.tries or max(inputs // 3, 1)

    def value(self, knob: str, source: Source) -> Any:
        return self.tried(source.width) if knob == "tries" else self.given(knob)

    def check(self, source: Source) -> None:
        super().check(source)
        if self.tried(source.width) > source.width:
            raise InputError(f"'{self.tries}' is more than the number of inputs, {source.width}", "tries")
