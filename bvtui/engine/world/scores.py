"""Score a batch of fits against the truth, and against fresh labels."""

from dataclasses import dataclass

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import Fits
from bvtui.engine.losses.loss import Loss
from bvtui.engine.world.oracle import Oracle

# What is scored on each dataset, with its form under squared error, where d = f̂ − f and ε is a test label's noise:
# ERROR is the fit's expected loss beyond the noise (d²), NOISE the truth's own loss on the test labels (ε²), and CROSS
# the rest of the measured loss (−2·ε·d). GAP is measured − expected loss (ε² − σ² − 2·ε·d).
ERROR, NOISE, CROSS, GAP = range(4)


@dataclass(frozen=True, eq=False)
class Scores:
    start: int  # the index of the first dataset
    deviation: Array  # (candidates, test points, datasets): f̂ − f; for classes, f is the probability of class 1
    terms: Array  # (ERROR to GAP, candidates, scopes, datasets)
    fits: Fits
    luck: Array | None = None  # (candidates, scopes, datasets): for classes, the variance of the gap over fresh labels

    @property
    def errors(self) -> Array:
        return np.asarray(self.terms[ERROR])

    @property
    def measured(self) -> Array:
        return np.asarray(np.maximum(self.terms[:GAP].sum(axis=0), 0))


def score_quantities(fits: Fits, label_noise: Array, oracle: Oracle, start: int) -> Scores:
    """Score under squared error. `fits.predictions` is overwritten with f̂ − f, to save a copy."""
    deviation, scopes = fits.predictions, oracle.scopes
    nodes, probe = oracle.test_points.nodes, oracle.test_points.probe
    deviation -= oracle.truth[..., None]
    terms = np.empty((4, len(deviation), 2, deviation.shape[-1]))
    for misses, out in zip(deviation, terms[ERROR], strict=True):
        np.matmul(scopes, misses * misses, out=out)
    squares = label_noise**2
    for candidates in oracle.same_noise:
        sigma = oracle.sigma[candidates.start]
        weighted = label_noise * (-2 * sigma * scopes.sum(axis=0))[:, None]
        np.einsum("rgb,gb->rb", deviation[candidates, nodes], weighted[nodes], out=terms[CROSS, candidates, 0])
        np.multiply(deviation[candidates, probe], weighted[probe], out=terms[CROSS, candidates, 1])
        terms[NOISE, candidates] = (scopes * sigma**2) @ squares
    terms[GAP] = terms[NOISE] - oracle.noise[..., None] + terms[CROSS]
    return Scores(start, deviation, terms, fits)


def score_classes(fits: Fits, label_noise: Array, oracle: Oracle, start: int, loss: Loss) -> Scores:
    """Score two classes. `label_noise` is uniform on [−1, 1], and a test label is 1 where it is below 2f − 1."""
    scored = np.flatnonzero(oracle.scopes.any(axis=0))
    scopes, chance = oracle.scopes[:, scored], oracle.truth[:, scored, None]
    labels = label_noise[scored] < 2 * chance - 1
    costs, ideal = loss.costs(fits.predictions[:, :, scored]), loss.costs(np.stack([1 - chance, chance], axis=1))
    terms = np.empty((4, len(costs), 2, costs.shape[-1]))
    excess = costs - ideal
    terms[ERROR] = (scopes * (1 - chance.mT)) @ excess[:, 0] + (scopes * chance.mT) @ excess[:, 1]
    terms[NOISE] = scopes @ np.where(labels, ideal[:, 1], ideal[:, 0])
    terms[CROSS] = scopes @ np.where(labels, excess[:, 1], excess[:, 0]) - terms[ERROR]
    terms[GAP] = terms[NOISE] - oracle.noise[..., None] + terms[CROSS]
    luck = (scopes**2 * (chance * (1 - chance)).mT) @ (costs[:, 1] - costs[:, 0]) ** 2
    return Scores(start, fits.predictions[:, 1] - oracle.truth[..., None], terms, fits, luck)
