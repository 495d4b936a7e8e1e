"""Where datasets come from, and where their fits are tested."""

from bvtui.engine.table.source import TableSource
from bvtui.engine.world.source import World

__all__ = ["Source", "TableSource", "World"]

Source = World | TableSource
