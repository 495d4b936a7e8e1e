"""An error as a stack of its parts, for bars in charts and tables."""

import math
import statistics
from collections.abc import Sequence

from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.error_split import ErrorSplit
from bvtui.views.common.text_table import Bar

ROLES = ("noise", "bias", "unsplit", "variance", "gain")  # from the bottom up
OVERSHOOT = 1.01  # of a bar that is cut off, so that it still shows as cut


def part_names(experiment: Experiment) -> dict[str, str]:
    labels = {name.role: name.label for name in experiment.term_names}
    return {role: role for role in ROLES} | labels | {"gain": "var. < 0"}


def parts(split: ErrorSplit) -> dict[str, float]:
    """By role. What looks like bias but may be chance is not shown as bias.

    A negative variance takes the top off the bias. That piece is the gain, and the parts under it add up to the error.
    """
    found = dict.fromkeys(ROLES, 0.0)
    found["noise"] = noise = min(split.noise_part, split.formula)  # a table's may have been given too large
    if split.infinite:
        return found | {"variance": math.inf}
    if not split.is_split or split.bias_part < -split.rounding_floor:
        return found | {"unsplit": split.formula - noise}
    found |= {term.name.role: term.value for term in split.terms if split.status(term) == "measured"} | {"noise": noise}
    if found["variance"] < 0:
        found["variance"], found["gain"] = 0, -found["variance"]
    if not split.bias2_negligible:
        found["bias" if split.bias2_resolved else "unsplit"] = max(split.bias_part - found["gain"], 0)
    return found


def ceiling(totals: Sequence[float]) -> float:
    """Where bars are cut off: above all of them if that leaves the shortest plain, and always above half of them."""
    middle = statistics.median_low(totals)
    if max(totals) <= 2 * middle:  # a cut would gain little
        return max(totals)
    return min(max(totals), max(3.5 * min(totals), 1.2 * middle))


def cut_parts(split: ErrorSplit, top: float) -> dict[str, float]:
    """Above its noise, a bar that is cut off keeps its proportions, or the part on top would be the one to vanish."""
    found = parts(split)
    noise = found["noise"]
    room, rest = OVERSHOOT * top - noise, sum(found.values()) - noise
    if not 0 < room < rest < math.inf:
        return found
    return {role: value * room / rest for role, value in found.items()} | {"noise": noise}


def bar(split: ErrorSplit, top: float) -> Bar:
    return {role: value / top for role, value in cut_parts(split, top).items()}
