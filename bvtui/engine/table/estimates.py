"""A table's numbers. Its candidates are compared case by case, where a case is a row or a set of related rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Self

import numpy as np

from bvtui.arrays import Array
from bvtui.engine.results.error_split import CandidateResult, ErrorSplit
from bvtui.engine.results.estimates import Estimates, PairedChange
from bvtui.engine.results.limit import Limit
from bvtui.engine.table.accumulator import TableAccumulator
from bvtui.engine.table.error_splits import row_terms, table_results, tested_cases


class TableEstimates(Estimates):
    accumulator: TableAccumulator

    def candidates(self, limits: Callable[[int, str], Limit | None]) -> tuple[CandidateResult, ...]:
        return table_results(self.accumulator)

    def noise(self, scope: str) -> Array:
        return np.array([(table.sigma or 0.0) ** 2 for table in self.accumulator.tables])

    def case_errors(self, scope: str) -> Array:
        losses = self.accumulator.losses
        return self.accumulator.by_case(losses.mean[:, 0], losses.counts.min(axis=(0, 1)) > 0)

    @property
    def cases(self) -> int:
        return max(int(min(tested_cases(self.accumulator, each) for each in range(len(self.accumulator.tables)))), 1)

    def change_to(
        self, after: Self, scope: str, old: ErrorSplit, new: ErrorSplit, noted: tuple[list[Array], list[Array]]
    ) -> PairedChange:
        first, second = self.accumulator, after.accumulator
        both = (first.losses.counts[0, 0] > 0) & (second.losses.counts[0, 0] > 0)
        terms_before, terms_after = (first.by_case(np.array(row_terms(run))[:, 0], both) for run in (first, second))
        total, variance = terms_after - terms_before
        by_shuffles = 0.0
        if np.array_equal(first.losses.counts, second.losses.counts):  # the two datasets of a pair count as one
            by_shuffles = (second.measured.first - first.measured.first).std() * np.sqrt(2 / first.count)
        elif old.settled and new.settled and len(total):
            # Another n leaves other rows to test on, whose luck would swamp a small gain. So the new error is taken
            # to be the old one plus the mean change at the rows that both have tested.
            error = max(old.formula + float(total.mean()), 0)
            new = replace(new, formula=error, measured=error).with_terms(bias=new.bias_part + error - new.formula)
        # A row affects the change twice: as a test row, and through the fits that it trains. The spread over rows
        # shows only the first, so it is doubled.
        spreads = np.std([total - variance, variance, total], axis=1) if len(total) else np.full(3, np.inf)
        by_rows = 2 * spreads / np.sqrt(max(min(tested_cases(first, 0), tested_cases(second, 0)), 1))
        # The two runs share most of their `integration_se`, so only the difference between them is counted.
        errors = np.sqrt(by_rows**2 + by_shuffles**2 + (new.integration_se - old.integration_se) ** 2)
        return PairedChange(new, errors, terms_before[0], terms_after[0], margin=2, other_evidence=False)
