"""What one column says about the outcome on its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.training.columns import Column
from creditcell.training.fine_bins import FineBins, fine_bins
from creditcell.validation.bands import tally
from creditcell.validation.ranking import auc_of_counts


@dataclass(frozen=True)
class Evidence:
    """A column's fine bins, the bin of each row, and the weight of bads and goods in each bin."""

    column: Column
    bins: FineBins
    places: Indices
    bads: Floats
    goods: Floats
    weights: Floats
    """Of each row."""

    @cached_property
    def rows(self) -> Floats:
        return self.bads + self.goods

    def ordinary(self) -> tuple[Floats, Floats]:
        """The distinct numbers that are not special codes, and the weight of each."""
        values, rows = tally(self.column.values, self.weights)
        ordinary = ~np.isin(values, self.bins.codes)
        return values[ordinary], rows[ordinary]

    @cached_property
    def rate(self) -> float:
        return float(self.bads.sum() / self.rows.sum())

    @cached_property
    def by_risk(self) -> Indices:
        """The bins from safest to riskiest, thin ones drawn towards the overall default rate."""
        return np.argsort((self.bads + 10 * self.rate) / (self.rows + 10), kind="stable")

    @cached_property
    def riskiest_value(self) -> float:
        """A value that training saw, from the bin in which defaults are commonest."""
        bins, direction = self.bins, self.column.wishes.direction
        order = [place for place in self.by_risk.tolist() if place != bins.unreadable]
        if direction:
            end = bins.ordered - 1 if direction == "riskier" else 0
            order = [end if place < bins.ordered else place for place in order]
        place = next((place for place in reversed(order) if self.rows[place]), order[-1])
        if place >= bins.ordered or not self.rows[place]:
            return float(bins.examples[place])
        return float(self.column.values[self.places == place].max())

    @cached_property
    def auc(self) -> float:
        return auc_of_counts(self.bads[self.by_risk], self.goods[self.by_risk])

    @cached_property
    def signal(self) -> float:
        """Standard deviations by which the bins' chi-square exceeds that of pure noise."""
        rows, bads = self.rows[self.rows > 0], self.bads[self.rows > 0]
        chi_square = ((bads - rows * self.rate) ** 2 / rows).sum() / self.rate / (1 - self.rate)
        freedom = max(len(rows) - 1, 1)
        return round(float((chi_square - freedom) / np.sqrt(2 * freedom)), 6)


def evidence_of(column: Column, bad: Floats, weights: Floats) -> Evidence:
    return counted_in(fine_bins(column, weights), column, bad, weights)


def counted_in(bins: FineBins, column: Column, bad: Floats, weights: Floats) -> Evidence:
    places = bins.places(column.values)
    of_bad = weights * bad
    bads, goods = (
        np.bincount(places, side, bins.count) * 1.0 for side in (of_bad, weights - of_bad)
    )
    # A byte a cell, because a table may have thousands of columns.
    small: Indices = places.astype("int8" if bins.count < 128 else "int16")
    return Evidence(column, bins, small, bads, goods, weights)
