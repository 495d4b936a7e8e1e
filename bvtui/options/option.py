"""An option, declared once. The flag, the control, the TOML key and the Python keyword all come from it."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache
from typing import Any, Self

from bvtui.errors import InputError
from bvtui.options.kinds import Kind

SYNONYMS = {"lam": "lambda", "λ": "lambda", "σ": "sigma", "centers": "centres", "x₀": "x0"}


@dataclass(frozen=True, kw_only=True)
class Option:
    name: str  # in flags, files and JSON
    kind: Kind
    help: str
    default: Any = None
    symbol: str = ""  # on screen, in place of the name
    group: str = "Screen"
    sweepable: bool = False
    usual: tuple[Any, ...] = ()  # the values of a sweep that names only the option
    optional: bool = False  # None, typed as auto, leaves the value to be worked out
    fallback: Any = None  # replaces a value that the user did not give, when another change makes it invalid
    rare: bool = False  # hidden on screen until it is set
    complexity_sign: int = 0  # +1 if raising it makes a model more flexible, and −1 if less

    @property
    def label(self) -> str:
        return self.symbol or self.name

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def attribute(self) -> str:
        """The name as a Python identifier: `lambda` is a reserved word."""
        return "lam" if self.name == "lambda" else self.name

    def parse(self, value: object) -> Any:
        if self.optional and (value is None or (isinstance(value, str) and value.strip().lower() in ("auto", "none"))):
            return None
        try:
            return self.kind.parse(value)
        except InputError as error:
            raise InputError(error.reason + self._elsewhere(str(value)[:60]), self.name) from None

    def _elsewhere(self, text: str) -> str:
        """A hint to append to a refusal, naming the option that the value was probably meant for."""
        if self.name == "noise" and text[:1] in "0123456789.":
            return "; its size is the option sigma"
        if self.name == "model" and text.lower() == "ridge":
            return "; ridge is poly with the option lambda"
        several = self.sweepable and (".." in text or text.count(",") > 1)
        return f"; for several values, use the option sweep, as in {self.name}=1..5" if several else ""


def declare(option: Option, default: Any = MISSING) -> Any:
    """A field of a `Declared` dataclass."""
    return field(default=option.default if default is MISSING else default, metadata={"option": option})


@cache
def _declared(cls: Any) -> dict[str, Option]:
    return {option.name: option for f in fields(cls) if (option := f.metadata.get("option"))}


@dataclass(frozen=True)
class Declared:
    """A value whose fields are options."""

    @property
    def options(self) -> Mapping[str, Option]:
        return _declared(self.__class__)  # type: ignore[arg-type]

    def given(self, name: str) -> Any:
        return getattr(self, self.options[name].attribute)

    def at(self, name: str, value: Any) -> Self:
        """A copy with one option changed. The new value is not validated."""
        return replace(self, **{self.options[name].attribute: value})
