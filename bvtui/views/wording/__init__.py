"""What is said differently about a world and about a table. The views ask here, and not which of the two they have."""

from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.source import Source
from bvtui.engine.table.source import TableSource
from bvtui.engine.world.source import World
from bvtui.views.common.scene import Scene
from bvtui.views.wording.base import Wording
from bvtui.views.wording.table import TableWording
from bvtui.views.wording.world import WorldWording

WORDINGS: dict[type[Source], type[Wording]] = {World: WorldWording, TableSource: TableWording}


def wording(experiment: Experiment) -> Wording:
    return WORDINGS[type(experiment.source)](experiment)


def where(scene: Scene) -> str:
    """Where the scene's errors are measured, such as "at x₀ = 2"."""
    return wording(scene.experiment).scope_name(scene.scope)
