"""The cross-validation numbers that a caption can name. Per-candidate numbers refer to the selected candidate."""

from collections.abc import Callable

from bvtui.engine.studies.choice import Choice, favourite
from bvtui.engine.studies.picks import Pick
from bvtui.views.choose.sentence import score
from bvtui.views.common.scene import Scene
from bvtui.views.common.text import candidate_name, percent, rough

Say = Callable[[Scene, Choice, Pick], str]


def _error(scene: Scene, value: float | None) -> str:
    return "unknown" if value is None else score(scene, value)


def _true_error(scene: Scene, pick: Pick, candidate: int) -> str:
    return _error(scene, None if pick.errors is None else pick.errors[candidate])


def _share(share: float | None) -> str:
    if share is None:
        return "unknown"
    return percent(share) if share else "0%"


def _field(say: Say) -> Callable[[Scene], str]:
    return lambda scene: say(scene, scene.choice, scene.pick) if scene.choice and scene.pick else "…"


_ON_SHOW: dict[str, Say] = {
    "folds": lambda scene, choice, _: f"{choice.folds:,}",
    "cv": lambda scene, _, pick: score(scene, pick.cv[scene.experiment.selected]),
    "cv_se": lambda scene, _, pick: rough(pick.cv_se[scene.experiment.selected]),
    "true_error": lambda scene, _, pick: _true_error(scene, pick, scene.experiment.selected),
    "pick": lambda scene, _, pick: candidate_name(scene, pick.winner),
    "pick_1se": lambda scene, _, pick: "unknown" if pick.simplest is None else candidate_name(scene, pick.simplest),
    "pick_cv": lambda scene, _, pick: score(scene, pick.cv[pick.winner]),
    "pick_error": lambda scene, _, pick: _true_error(scene, pick, pick.winner),
}
_OVER_ALL: dict[str, Say] = {
    "favourite": lambda scene, choice, _: candidate_name(scene, favourite(choice)),
    "picked": lambda scene, choice, _: _share(choice.rows[scene.experiment.selected].picked),
    "picked_1se": lambda scene, choice, _: _share(choice.rows[scene.experiment.selected].picked_1se),
    "cv_median": lambda scene, choice, _: score(scene, choice.rows[scene.experiment.selected].cv_median),
    "true_median": lambda scene, choice, _: _error(scene, choice.rows[scene.experiment.selected].median),
    "chosen_cv": lambda scene, choice, _: score(scene, choice.chosen.cv_median),
    "chosen_error": lambda scene, choice, _: _error(scene, choice.chosen.median),
}
NEED_TRUTH = ("true_error", "pick_error", "true_median", "chosen_error")
FIELDS = {name: _field(say) for name, say in (_ON_SHOW | _OVER_ALL).items()}
