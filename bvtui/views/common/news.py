"""What has to be said about a decomposition before any view's own sentence."""

import math

from bvtui.views.common.scene import Scene
from bvtui.views.common.text import number
from bvtui.views.common.verdicts import doubt, subject
from bvtui.views.common.words import endless_name
from bvtui.views.wording import wording

OPENING = 3  # up to this many datasets, the sentence introduces them and gives no verdict


def urgent_news(scene: Scene) -> str:
    """A warning or an introduction that replaces the view's own sentence, or "" if none is due."""
    if not scene.count:
        return "No dataset has been fitted yet."
    if scene.selected.ill_conditioned:
        return f"{subject(scene)} is too ill-conditioned for double precision: its numbers are partly rounding error."
    if scene.settings.wildest:
        return wording(scene.experiment).wildest(scene)
    if scene.split.infinite:
        text = f"{subject(scene)} has {endless_name(scene.experiment)} ∞: {scene.split.infinite}."
        return text if math.isinf(scene.split.median) else f"{text} Its median error is {number(scene.split.median)}."
    if scene.count <= OPENING:
        return wording(scene.experiment).opening(scene)[scene.count - 1] + doubt(scene)
    return ""
