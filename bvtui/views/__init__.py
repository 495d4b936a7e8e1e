"""The views, as data. Each has a folder, and is listed here in the order of its tab."""

from bvtui.views.choose.view import CHOOSE
from bvtui.views.common.decomposition_report import DECOMPOSITION
from bvtui.views.common.news import urgent_news
from bvtui.views.common.scene import Scene
from bvtui.views.common.study import Report
from bvtui.views.converge.view import CONVERGE
from bvtui.views.explore.view import EXPLORE
from bvtui.views.probe.view import PROBE
from bvtui.views.remedies.view import REMEDIES_VIEW
from bvtui.views.traintest.view import TRAIN_TEST

VIEWS = {view.name: view for view in (EXPLORE, PROBE, TRAIN_TEST, CONVERGE, REMEDIES_VIEW, CHOOSE)}
PANELS = {name: panel for view in VIEWS.values() for name, panel in view.panels.items()}


def sentence(scene: Scene) -> str:
    """The sentence under the scene's view. A failure replaces it, as does `urgent_news` in a decomposition view."""
    view = VIEWS[scene.settings.view]
    return scene.failure or (view.study is DECOMPOSITION and urgent_news(scene)) or view.sentence(scene)


def report(scene: Scene) -> Report:
    return VIEWS[scene.settings.view].study.report(scene)
