"""The views, as data. Each has a folder, and is listed here in the order of its tab."""

from bvtui.views.choose.view import CHOOSE
from bvtui.views.common.view import register
from bvtui.views.converge.view import CONVERGE
from bvtui.views.explore.view import EXPLORE
from bvtui.views.probe.view import PROBE
from bvtui.views.remedies.view import REMEDIES_VIEW
from bvtui.views.traintest.view import TRAIN_TEST

VIEWS = register(EXPLORE, PROBE, TRAIN_TEST, CONVERGE, REMEDIES_VIEW, CHOOSE)
PANELS = {name: panel for view in VIEWS.values() for name, panel in view.panels.items()}
