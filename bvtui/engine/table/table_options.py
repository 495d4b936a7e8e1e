"""The options that describe a table, and how it is resampled."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bvtui.engine.splitters import SPLITTERS
from bvtui.engine.world import world_options as world
from bvtui.errors import InputError
from bvtui.options.kinds import Choice, Kind, Number
from bvtui.options.option import Option
from bvtui.tables.request import AUTO, NONE


class Data(Kind):
    """A file's name, or from Python the table itself."""

    metavar = "FILE"

    def parse(self, value: object) -> Any:
        return value.strip() if isinstance(value, str) else value


class Name(Kind):
    metavar = "NAME"

    def parse(self, value: object) -> str:
        return str(value)


class Names(Kind):
    metavar = "A,B"

    def parse(self, value: object) -> tuple[str, ...]:
        """As a line of CSV, so a name with a comma goes in double quotes."""
        if isinstance(value, str):
            value = filter(
                None, map(str.strip, next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), []))
            )
        return tuple(map(str, value if isinstance(value, Iterable) else [value]))

    def dump(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def text(self, value: tuple[str, ...]) -> str:
        quoted = ('"' + name.replace('"', '""') + '"' if set(name) & set(',"') else name for name in value)
        return ", ".join(quoted)


class Role(Name):
    """A column's name, or auto or none."""

    def parse(self, value: object) -> str:
        if not isinstance(value, str | int | None):
            raise InputError("give the name of one of the table's columns, and not its values")
        text = NONE if value is None else str(value).strip()
        return text.lower() if text.lower() in (AUTO, NONE) else text or AUTO


class Codes(Names):
    """Columns' names. Here none is an empty list, and auto leaves the choice to the evidence."""

    def parse(self, value: object) -> tuple[str, ...] | None:  # type: ignore[override]
        word = value.strip().lower() if isinstance(value, str) else ""
        return None if value is None or word == AUTO else () if word == NONE else super().parse(value)

    def text(self, value: tuple[str, ...] | None) -> str:
        return AUTO if value is None else super().text(value) or NONE


DATA = Option(
    name="data",
    group="World",
    kind=Data(),
    optional=True,
    help="Your own table, in place of a known truth: a CSV, xlsx or Parquet file, or sklearn:diabetes.",
)
TARGET = Option(
    name="target",
    group="World",
    kind=Name(),
    help="The column to predict, or an expression such as log(price); the last unless given.",
)
COLUMNS = Option(
    name="columns",
    group="World",
    kind=Names(),
    optional=True,
    rare=True,
    help="The columns to predict from; all the others unless given.",
)
EXCLUDE = replace(COLUMNS, name="exclude", help="Columns to leave out of the inputs.")
CATEGORICAL = Option(
    name="categorical",
    group="World",
    kind=Codes(),
    rare=True,
    symbol="codes",
    help="Columns whose numbers are codes, and not quantities; or none. Found from the rows unless given.",
)
GROUP = Option(
    name="group",
    group="World",
    kind=Role(),
    default=AUTO,
    rare=True,
    help="Rows with the same value in this column, such as a patient, stay together in every split; or none.",
)
TIME = replace(GROUP, name="time", help="Test on the latest rows by this column, and train on earlier ones; or none.")
MISSING = replace(COLUMNS, name="missing", help="Values that stand for a missing one, such as -200.")
SHEET = Option(name="sheet", group="World", kind=Name(), optional=True, rare=True, help="The workbook's sheet to read.")
TEST = Option(
    name="test",
    group="World",
    kind=Data(),
    optional=True,
    rare=True,
    help="A second table to test on, in place of held-out rows.",
)
RESAMPLE = Option(
    name="resample",
    group="World",
    kind=Choice(lambda: tuple(SPLITTERS)),
    default="pairs",
    help="Pairs of disjoint training sets, which is unbiased; or the bootstrap, which is approximate.",
)
OF_A_TABLE = (DATA, SHEET, MISSING, TARGET, COLUMNS, EXCLUDE, CATEGORICAL, GROUP, TIME, TEST, RESAMPLE)
N = replace(world.N, kind=Number(2, 2_000_000, whole=True, even_to=50), help="Rows in each training set.", usual=())
SIGMA = replace(
    world.SIGMA,
    kind=Number(0, 1e12, unit=0.02, even_to=1),
    default=None,
    optional=True,
    rare=True,
    sweepable=False,
    help="The standard deviation of the noise, if you know it.",
)
SEEN = replace(world.SEEN, kind=Number(1, 2000, whole=True, even_to=20))
