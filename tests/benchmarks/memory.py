"""Memory after many datasets, and after many changes in the explorer."""

import os
import subprocess

from tests.support.terminal import BVTUI, Terminal


def peak_megabytes(datasets):
    process = subprocess.Popen([BVTUI, "run", "--datasets", str(datasets)], stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def megabytes_after_changes(marks):
    """Every change is to a seed that has not been seen, at 4,000 datasets, at the rate of a held key."""
    with Terminal([BVTUI, "--arrived", "4000"]) as terminal:
        terminal.wait_for("Degree")
        for change in range(1, max(marks) + 1):
            terminal.press("s")
            terminal.read_for(1 / 60)
            if change in marks:
                terminal.read_for(2)
                yield terminal.family()[0].memory_info().rss / 2**20


def measure():
    pairs = {
        "10,000 and 10 million datasets": (peak_megabytes(10_000), peak_megabytes(10_000_000)),
        "1,000 and 10,000 changes": tuple(megabytes_after_changes((1000, 10_000))),
    }
    for name, (few, many) in pairs.items():
        print(f"{name:32} {few:5.0f} MB {many:5.0f} MB  {many / few - 1:+.1%}  (target 10%)")
