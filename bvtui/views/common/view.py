"""What a view declares: its title, its panels, where they go, and its sentence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from bvtui.engine.experiment.experiment import Experiment
from bvtui.views.common.chart import Chart
from bvtui.views.common.decomposition_report import DECOMPOSITION
from bvtui.views.common.scene import Scene
from bvtui.views.common.study import ViewStudy
from bvtui.views.common.text_table import TextTable

Picture = Chart | list[Chart] | TextTable  # several charts stand side by side
Panel = Callable[[Scene, int], Picture]  # from a scene, and about how many columns of text there are room for


@dataclass(frozen=True, kw_only=True)
class View:
    name: str
    title: str
    panels: Mapping[str, Panel]  # in the order of zooming
    sentence: Callable[[Scene], str]
    bottom: str  # the panel that lies below the others, at full width, or ""
    bottom_from: int = 0  # with fewer lines than this for all the panels, that one is left out
    wide: tuple[str, ...] = ()  # other views' panels, which join the top on a very wide screen
    scope: str | None = None  # where the view allows only one
    keys: tuple[str, ...] = ()  # the switches of the stage that matter here
    study: ViewStudy = DECOMPOSITION
    keywords: str = ""  # other words that find it in the palette
    need_truth: tuple[str, ...] = ()  # panels that a table does not have

    @property
    def top(self) -> tuple[str, ...]:
        return tuple(name for name in self.panels if name != self.bottom)

    def applies(self, experiment: Experiment) -> bool:
        return self.scope is None or self.scope in experiment.source.scopes

    def at(self, experiment: Experiment) -> "View":
        """Without the panels that this experiment does not have."""
        if experiment.source.has_truth:
            return self
        panels = {name: panel for name, panel in self.panels.items() if name not in self.need_truth}
        return replace(self, panels=panels, bottom=self.bottom if self.bottom in panels else "")
