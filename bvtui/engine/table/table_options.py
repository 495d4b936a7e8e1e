"""The options that describe a table, and how it is resampled."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bvtui.engine.splitters import SPLITTERS
from bvtui.engine.world import world_options as world
from bvtui.options.kinds import Choice, Kind, Number
from bvtui.options.option import Option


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


DATA = Option(
    name="data",
    group="World",
    kind=Data(),
    optional=True,
    help="Your own table, in place of a known truth: a CSV, TSV or xlsx file, or sklearn:diabetes.",
)
TARGET = Option(name="target", group="World", kind=Name(), help="The column to predict; the last unless given.")
COLUMNS = Option(
    name="columns",
    group="World",
    kind=Names(),
    optional=True,
    rare=True,
    help="The columns to predict from; all the others unless given.",
)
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
