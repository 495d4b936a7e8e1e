"""python -m tests.audit [FIRST COUNT [MODEL ...]]. Thresholds were set on experiments below 100,000."""

import sys

from joblib import Parallel, delayed

from bvtui.engine.losses import LOSSES
from tests.audit.check import Findings, check
from tests.audit.experiments import KNOBS, experiment


def one(number, models):
    return check(experiment(number, models))


first, count = map(int, sys.argv[1:3] or (100_000, 336))
models = tuple(sys.argv[3:] or KNOBS)
findings = Findings()
for found in Parallel(-1, return_as="generator")(delayed(one)(first + i, models) for i in range(count)):
    findings.merge(found)
counts = findings.counts
for model in (*models, *LOSSES):
    shown = counts[model, "intervals"]
    held = counts[model, "held"] / max(shown, 1)
    print(f"{model:10} {counts[model, 'rows']:5} rows, {shown:5} intervals, {held:.1%} held")
print(", ".join(f"{count} × {kind}" for kind, count in counts.items() if isinstance(kind, str)))
print(f"{len(findings.contradictions)} contradicted", *findings.contradictions, sep="\n")
