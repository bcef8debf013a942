"""What one column says about the outcome on its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.training.columns import Column
from creditcell.training.fine_bins import FineBins, fine_bins
from creditcell.validation.ranking import auc_of_counts


@dataclass(frozen=True)
class Evidence:
    """A column's fine bins, the bin of each row, and the weight of bads and goods in each bin."""

    column: Column
    bins: FineBins
    places: Indices
    bads: Floats
    goods: Floats

    @cached_property
    def rows(self) -> Floats:
        return self.bads + self.goods

    @cached_property
    def rate(self) -> float:
        return float(self.bads.sum() / self.rows.sum())

    @cached_property
    def by_risk(self) -> Indices:
        """The bins from safest to riskiest, thin ones drawn towards the overall default rate."""
        return np.argsort((self.bads + 10 * self.rate) / (self.rows + 10), kind="stable")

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
    bins = fine_bins(column, weights)
    places = bins.places(column.values)
    bads, goods = (np.bincount(places, weights * side, bins.count) * 1.0 for side in (bad, 1 - bad))
    return Evidence(column, bins, places, bads, goods)
