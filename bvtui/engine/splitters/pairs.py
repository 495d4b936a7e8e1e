"""`pairs`: a shuffle gives two disjoint training sets, one from each end, and both are tested on the middle."""

from bvtui.engine.splitters.splitter import RowSupply, Split, Splitter


class Pairs(Splitter):
    name = "pairs"
    paired = True

    def split(self, supply: RowSupply, index: int) -> Split:
        order, n = supply.shuffle(index // 2), supply.n
        train, rest = (order[:n], order[n:]) if index % 2 == 0 else (order[-n:], order[:-n])
        return train, order[n:-n] if self.gives_variance(supply) else rest

    def usual_n(self, supply: RowSupply) -> int:
        return supply.rows // 2 if supply.has_test_table else int(0.4 * supply.rows)

    def gives_variance(self, supply: RowSupply) -> bool:
        """Whether there are enough rows for two disjoint training sets, and test rows besides."""
        return 2 * supply.n <= supply.most_n
