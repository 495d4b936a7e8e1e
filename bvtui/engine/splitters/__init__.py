"""Ways to divide rows into those that train a model and those that test it. `--resample` offers those listed here."""

from bvtui.engine.splitters.bootstrap import Bootstrap
from bvtui.engine.splitters.pairs import Pairs
from bvtui.engine.splitters.splitter import Splitter

SPLITTERS: dict[str, Splitter] = {splitter.name: splitter for splitter in (Pairs(), Bootstrap())}
