"""A result: the decomposition for every row of a sweep, and the fits and curves behind it."""

import pickle
from functools import cached_property
from typing import Any, Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.batches import MAP_COLUMNS, MAP_ROWS, SCOPES
from bvtui.engine.experiment.description import describe
from bvtui.engine.experiment.experiment import Experiment
from bvtui.engine.results.error_split import CandidateResult, admit_impossible
from bvtui.engine.results.gallery import drawn
from bvtui.engine.results.plot_data import Cloud, Curves, Dataset, Derivation, HeldOut, History, Map, Predictions
from bvtui.engine.table.accumulator import TableAccumulator
from bvtui.engine.table.error_splits import row_terms, table_rows, tested_rows
from bvtui.engine.table.source import TableSource
from bvtui.engine.world.accumulator import WorldAccumulator
from bvtui.engine.world.error_splits import world_rows
from bvtui.engine.world.limits.search import LazyLimits
from bvtui.engine.world.scores import CROSS, ERROR, GAP, NOISE
from bvtui.errors import InputError

MOST_HELD_OUT = 300


class Result:
    """Curves are numpy arrays of shape (rows, len(grid)). No array is shared with another result."""

    def __init__(self, accumulator: WorldAccumulator | TableAccumulator, experiment: Experiment) -> None:
        self.accumulator, self.experiment = accumulator, experiment
        self.datasets = accumulator.count
        self.sweep = experiment.sweep.knob
        self.limits = LazyLimits(experiment)

    def __getstate__(self) -> bytes:
        import cloudpickle  # the truth may be a lambda, and the model a class of a notebook

        return bytes(cloudpickle.dumps(vars(self)))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def selecting(self, experiment: Experiment) -> Self:
        """The same numbers, for an experiment that differs only in its selected row or number of datasets."""
        return type(self)(self.accumulator, experiment)

    # The numbers

    @cached_property
    def rows(self) -> tuple[CandidateResult, ...]:
        if not self.datasets:
            return ()
        accumulator, experiment = self.accumulator, self.experiment
        rows = (
            world_rows(accumulator, experiment, self.limits)
            if isinstance(accumulator, WorldAccumulator)
            else table_rows(accumulator, experiment)
        )
        return tuple(map(admit_impossible, rows)) if experiment.loss.needs_probabilities else rows

    def noise(self, scope: str) -> Array:
        """Each row's noise term, which is known before any dataset has come. On a table it is 0 unless it is given."""
        if isinstance(self.accumulator, TableAccumulator):
            return np.array([(table.sigma or 0.0) ** 2 for table in self.accumulator.tables])
        return self.accumulator.oracle.noise[:, SCOPES.index(scope)].copy()

    def any_infinite(self, scope: str) -> bool:
        if self.experiment.loss.needs_probabilities:
            return any(row.scope(scope).infinite for row in self.rows)
        return any(row.infinite_variance(scope) for row in self.experiment.candidates)

    def errors(self, scope: str) -> Array:
        """(rows, cases) to compare in pairs: the error on each of the first datasets, or at each row of a table."""
        if isinstance(self.accumulator, TableAccumulator):
            return self.accumulator.losses.mean[:, 0, (self.accumulator.losses.counts > 0).all(axis=(0, 1))]
        return self.accumulator.errors.first[:, SCOPES.index(scope)] + self.noise(scope)[:, None]

    @property
    def cases(self) -> int:
        """How many such cases there are in all."""
        if isinstance(self.accumulator, WorldAccumulator):
            return self.datasets
        return max(int(min(tested_rows(self.accumulator, row) for row in range(len(self.experiment.candidates)))), 1)

    def measured(self, scope: str) -> Array:
        """(rows, datasets): the error that was measured on each of the first few thousand datasets."""
        return self.accumulator.measured.first[:, SCOPES.index(scope) if self.experiment.knows_truth else 0].copy()

    def history(self, row: int, scope: str) -> History:
        """The standard errors end at the row's own."""
        counts, means, errors = self.accumulator.terms.history()
        split = self.rows[row].scope(scope)
        if isinstance(self.accumulator, TableAccumulator):
            fixed = np.sqrt(max((split.formula_se or 0) ** 2 - 2 * errors[-1, row] ** 2, 0))
            return History(counts, means[:, row], np.hypot(2**0.5 * errors[:, row], fixed), 0 * counts, 0 * counts)
        means, errors = (values[:, :, row, SCOPES.index(scope)] for values in (means, errors))
        error, error_se = (np.where(a[:, ERROR] > split.rounding_floor, a[:, ERROR], 0) for a in (means, errors))
        if split.formula_se is not None:
            sampling = max(split.formula_se**2 - split.integration_se**2, 0) ** 0.5
            error_se = np.hypot(error_se * (sampling / (error_se[-1] or 1)), split.integration_se)
        gap_se = errors[:, GAP]
        if self.experiment.source.classes:
            gap_se = (split.gap_se or 0) * np.sqrt(self.datasets / counts)
        return History(counts, error + split.noise_part, error_se, means[:, GAP], gap_se)

    def to_dict(self, limit: bool = True) -> dict[str, Any]:
        """What `bvtui run --format json` prints."""
        experiment = self.experiment
        rows = [
            {
                "value": experiment.option(self.sweep).kind.dump(row.value),
                "train": row.train if np.isfinite(row.train) else None,
                "ill_conditioned": row.ill_conditioned,
                "unconverged": row.unconverged,
                "range": row.range.to_dict(limit),
                "x0": row.x0 and row.x0.to_dict(limit),
            }
            for row in self.rows
        ]
        return {**preamble(experiment, self.datasets), "sweep": self.sweep, "rows": rows}

    # Where the truth is known

    @property
    def _known(self) -> WorldAccumulator:
        if isinstance(self.accumulator, TableAccumulator):
            raise InputError("that needs the true function, which a table does not give")
        return self.accumulator

    @cached_property
    def grid(self) -> Array:
        """The x that errors are averaged over; with several inputs, (points, inputs)."""
        test_points = self._known.test_points
        x = test_points.x[:, test_points.nodes]
        return np.array(x[0] if len(x) == 1 else x.T)

    @cached_property
    def weights(self) -> Array:
        return self._at_nodes(self._known.test_points.weights)

    @cached_property
    def truth(self) -> Array:
        return self._at_nodes(self._known.oracle.truth[self.experiment.selected])

    @property
    def mean_fit(self) -> Array:
        return self._at_nodes(self._known.oracle.truth + self._known.deviation.mean)

    @property
    def bias2(self) -> Array:
        """Or the loss's own bias."""
        return self._at_nodes(self._known.split()[0])

    @property
    def variance(self) -> Array:
        return self._at_nodes(self._known.split()[1])

    def _at_nodes(self, values: Array) -> Array:
        return values[..., self.accumulator.test_points.nodes].copy()

    def predictions(self, row: int) -> Predictions:
        accumulator = self._known
        probe, kept = accumulator.test_points.probe, accumulator.at_probe
        truth = float(accumulator.oracle.truth[row, probe])
        mean = truth + float(accumulator.deviation.mean[row, probe])
        centre, votes = mean, None
        if self.datasets and not accumulator.loss.quadratic:
            vote = accumulator.votes.mean[row : row + 1, :, probe]
            centre = float(accumulator.loss.centre(vote)[0, 1])
            votes = float(vote[0, 1]) if accumulator.loss.name == "zero-one" else None
        return Predictions(
            truth, mean, truth + kept.first[row], lambda edges: kept.histogram((row,), edges - truth), centre, votes
        )

    def derivation(self, row: int, scope: str) -> Derivation:
        accumulator, s = self._known, SCOPES.index(scope)
        means, weights = accumulator.terms.mean[:, row, s], accumulator.oracle.scopes[s]
        truth, bias = accumulator.oracle.truth[row], accumulator.deviation.mean[row]
        parts = self.rows[row].scope(scope)
        return Derivation(
            noise=float(means[NOISE]),
            noise_cross=float(means[CROSS]),
            noise_cross_se=float(accumulator.terms.standard_error[CROSS, row, s]),
            model_error=float(means[ERROR]),
            mean_cross=float(means[ERROR]) - parts.bias_part - parts.variance,  # from sums that are kept apart
            mean_square=float(means[ERROR] + weights @ (truth * (truth + 2 * bias))),
            square_mean=float(weights @ (truth + bias) ** 2),
        )

    # To be drawn

    @cached_property
    def curves(self) -> Curves:
        accumulator = self.accumulator
        curve = accumulator.test_points.curve
        x = accumulator.test_points.x[self.experiment.source.slice - 1, curve].copy()
        if isinstance(accumulator, TableAccumulator):
            mean, variance = accumulator.fits.mean[:, curve].copy(), accumulator.fits.variance[:, curve]
            unknown = np.full_like(mean, np.nan)
            return Curves(x, unknown, mean, unknown, variance, unknown)
        truth, noise = accumulator.oracle.truth[:, curve], accumulator.oracle.sigma[:, curve] ** 2
        bias, variance = (part[:, curve] for part in accumulator.split()) if self.datasets else (0 * truth, 0 * truth)
        return Curves(x, truth.copy(), truth + accumulator.deviation.mean[:, curve], bias, variance, noise)

    def _origin(self, row: int) -> Array:
        """What the gallery's fits are measured from."""
        accumulator = self.accumulator
        return (
            np.zeros(len(accumulator.test_points))
            if isinstance(accumulator, TableAccumulator)
            else accumulator.oracle.truth[row, drawn(accumulator.test_points)]
        )

    def dataset(self, row: int, index: int) -> Dataset:
        """One of the first sixteen datasets, the newest, or the row's wildest."""
        gallery, source = self.accumulator.gallery, self.experiment.candidates[row].source
        x, y = source.points(index)
        fit = self._origin(row) + gallery.fit(row, index)
        return Dataset(index, x[min(source.slice, len(x)) - 1], y, fit[gallery.curve])

    def cloud(self, row: int) -> Cloud:
        gallery = self.accumulator.gallery
        origin = self._origin(row)[gallery.curve][gallery.columns]
        return Cloud(self.curves.x[gallery.columns], origin + gallery.cloud[row].T[: self.datasets])

    @property
    def has_map(self) -> bool:
        return bool(self.accumulator.gallery.map.stop)

    def map(self, row: int, index: int | None = None) -> Map:
        """The votes of all the fits, or one dataset as `dataset` allows."""
        accumulator, source = self.accumulator, self.experiment.candidates[row].source
        shape = MAP_ROWS, MAP_COLUMNS
        across, up = accumulator.test_points.x[:, accumulator.test_points.map].reshape(2, *shape)
        origin = self._origin(row)[accumulator.gallery.map].reshape(shape)
        truth = origin if self.experiment.knows_truth else None
        if index is None:
            votes = accumulator.map_votes.mean[row] if self.datasets else np.zeros((source.classes, origin.size))
            return Map(across[0], up[:, 0], votes.reshape(-1, *shape), truth)
        fit = origin + accumulator.gallery.fit(row, index)[accumulator.gallery.map].reshape(shape)
        shares = (
            np.array([1 - fit, fit]) if source.classes == 2 else (np.arange(source.classes)[:, None, None] == fit) * 1.0
        )
        x, y = source.points(index)
        return Map(across[0], up[:, 0], shares, truth, x[[0, -1]], y)

    def held_out(self, row: int) -> HeldOut:
        """For a table."""
        accumulator = self.accumulator
        assert isinstance(accumulator, TableAccumulator)
        tested = np.flatnonzero(accumulator.losses.counts[row, 0])
        tested = tested[:: -(-len(accumulator.y) // MOST_HELD_OUT)]
        y, votes = accumulator.y[tested], accumulator.votes.mean[row : row + 1, :, tested]
        x = accumulator.tables[0].encoded.x[accumulator.tracked[tested]].T
        if self.experiment.source.classes:
            chances = accumulator.loss.centre(votes) if accumulator.loss.needs_probabilities else votes
            return HeldOut(x, y, chances[0, y.astype(int), np.arange(len(y))], np.full(len(y), np.nan))
        variance = row_terms(accumulator)[0][row, tested] - (votes[0, 0] - y) ** 2
        return HeldOut(x, y, votes[0, 0], np.sqrt(np.maximum(variance, 0)))


def preamble(experiment: Experiment, datasets: int) -> dict[str, Any]:
    """What every JSON document starts with."""
    source = experiment.source
    read = {"data": source.account(), "approximate": experiment.approximate} if isinstance(source, TableSource) else {}
    return {"experiment": describe(experiment), **read, "datasets": datasets}
