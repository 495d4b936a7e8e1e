"""The sentence under a view, which says what the selected row means. The view's own gives way to more urgent news."""

import math

from bvtui.engine.world.source import World
from bvtui.views import VIEWS
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import number, percent
from bvtui.views.common.verdicts import doubt, subject
from bvtui.views.common.words import counts_mistakes, endless_name, sliced

OPENING = 3  # datasets


def sentence(scene: Scene) -> str:
    view = VIEWS[scene.settings.view]
    if scene.failure:
        return scene.failure
    if view.tries_remedies or view.cross_validates:
        return view.sentence(scene)
    if not scene.count:
        return "No dataset has been fitted yet."
    if scene.row.ill_conditioned:
        return f"{subject(scene)} is too ill-conditioned for double precision: its numbers are partly rounding error."
    if scene.settings.wildest:
        return _wildest(scene)
    if scene.split.infinite:
        text = f"{subject(scene)} has {endless_name(scene.experiment)} ∞: {scene.split.infinite}."
        median = scene.split.median
        return text if math.isinf(median) else f"{text} Its median error is {number(median)}."
    if scene.count <= OPENING:
        return _opening(scene)[scene.count - 1] + doubt(scene)
    return view.sentence(scene)


def _opening(scene: Scene) -> tuple[str, str, str]:
    experiment, source = scene.experiment, scene.experiment.source
    if not experiment.knows_truth:
        return (
            f"One dataset: {source.n:,} of the table's rows, to train the model. Other rows test it.",
            "Other rows of the same table give another fit.",
            "How far the fits disagree is variance. The error that they share is bias and noise.",
        )
    points = "labels drawn with the true probability" if source.classes else "noisy points drawn from the truth"
    first = f"One dataset: {points}, and the model fitted to them."
    if sliced(experiment) and not scene.result.has_map:
        first += " The points lie outside this slice."
    third = "How far the fits spread is variance. How far their centre misses is bias."
    if counts_mistakes(experiment):
        third = "Where most fits pick the less likely class, that is bias. Where they disagree, that is variance."
    return first, "Another dataset from the same world gives another fit.", third


def _wildest(scene: Scene) -> str:
    split, source = scene.split, scene.experiment.source
    if source.classes or not isinstance(source, World):
        return f"Dataset {split.wildest + 1:,} has the largest error of the {scene.count:,}."
    share = percent(split.wildest_share)
    text = f"Dataset {split.wildest + 1:,} is the wildest of {scene.count:,}, with {share} of the variance so far."
    if source.dimension > 1 or source.design == "normal":
        return text
    x = scene.result.dataset(scene.experiment.selected, split.wildest).x
    low, high = source.range
    left, right = x.min() - low, high - x.max()
    if max(left, right) <= 3 * (high - low) / (len(x) + 1):
        return text
    edge = f"right of x = {x.max():.4g}" if right > left else f"left of x = {x.min():.4g}"
    return f"{text} It has no point {edge}."
