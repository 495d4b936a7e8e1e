"""How soon each built-in model and each preset answers, in a pty at 120×40, beside the default."""

import random
import statistics

from bvtui.engine.models import MODELS
from bvtui.files.setup import presets
from tests.support.terminal import BVTUI, Terminal

FIRST_FIT = r"(?<![0-9,])[1-9][0-9,]* / [0-9]"


def refit_ms(model):
    """From `s`, which changes every dataset, to the first frame that shows fits to the new ones."""
    with Terminal([BVTUI, "--model", model], env={"COLORTERM": "truecolor"}) as terminal:
        terminal.wait_for(FIRST_FIT)
        terminal.press("f")
        times = []
        for seed in range(1, 10):
            terminal.read_for(random.uniform(0.3, 0.4))
            terminal.text()
            sent = terminal.press("s")
            terminal.read_for(0.5)
            times.append(terminal.first_showed(rf"(?s){FIRST_FIT}.*seed +{seed}\b") - sent)
    return 1e3 * statistics.median(times)


def first_fit_seconds(preset):
    with Terminal([BVTUI, "--preset", preset]) as terminal:
        terminal.read_for(2.5 if "data" in presets()[preset].options else 1.3)
        return terminal.first_showed(FIRST_FIT) - terminal.started


def measure():
    keys = {model: refit_ms(model) for model in MODELS}
    for model, ms in keys.items():
        print(f"{model:10} key to new fits {ms:5.0f} ms, {ms / keys['poly']:.1f}× the default's (target 3×)")
    firsts = {name: statistics.median(first_fit_seconds(name) for _ in range(3)) for name in presets()}
    for name, seconds in firsts.items():
        print(
            f"preset {name:16} first fit {seconds:.2f} s, {seconds / firsts['default']:.2f}× (target 1.3× in a world)"
        )
