"""How well PDs rank borrowers. A weight counts as that many rows, and a tie as a half."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats

Z_95 = 1.959964


def auc_of_counts(bads: Floats, goods: Floats) -> float:
    """The AUC of groups listed from safest to riskiest."""
    return float(bads @ _share_below(goods) / bads.sum())


def auc_and_error(pds: Floats, bad: Floats, weights: Floats) -> tuple[float, float]:
    """The AUC and DeLong's standard error."""
    ranking = Ranking(pds, bad, weights)
    return ranking.auc, ranking.error


def auc_interval(auc: float, error: float) -> tuple[float, float]:
    """A 95% interval that is symmetric in log-odds, so that it stays between 0 and 1."""
    if not 0 < auc < 1:
        return auc, auc
    middle, reach = math.log(auc / (1 - auc)), Z_95 * error / auc / (1 - auc)
    low, high = (0.5 + math.tanh((middle + side) / 2) / 2 for side in (-reach, reach))
    return low, high


class Ranking:
    """Borrowers grouped by distinct PD, safest first. It needs both good and bad ones."""

    def __init__(self, pds: Floats, bad: Floats, weights: Floats) -> None:
        _, self._groups = np.unique(pds, return_inverse=True)
        self._bad, self._weights = bad, weights
        self.bads: Floats = np.bincount(self._groups, weights * bad).astype(float)
        self.goods: Floats = np.bincount(self._groups, weights * (1 - bad)).astype(float)
        self.auc = auc_of_counts(self.bads, self.goods)

    @cached_property
    def _placements(self) -> Floats:
        """For each borrower, the share of the other class that is ranked on the right side."""
        of_bad, of_good = _share_below(self.goods), 1 - _share_below(self.bads)
        return np.where(self._bad, of_bad.take(self._groups), of_good.take(self._groups))

    def _error_of(self, deviations: Floats) -> float:
        variance = 0.0
        for weights in (self._weights * self._bad, self._weights * (1 - self._bad)):
            total = weights.sum()
            variance += weights @ deviations**2 / (total - 1) / total if total > 1 else math.nan
        return math.sqrt(variance)

    @cached_property
    def error(self) -> float:
        """DeLong's standard error of the AUC; NaN with a single good or bad borrower."""
        return self._error_of(self._placements - self.auc)

    @property
    def interval(self) -> tuple[float, float]:
        return auc_interval(self.auc, self.error)

    @property
    def gini(self) -> float:
        return 2 * self.auc - 1

    @cached_property
    def caught(self) -> tuple[Floats, Floats, Floats]:
        """The shares of all, good and bad borrowers refused as the cut-off falls, from none."""
        everyone, goods, bads = (
            np.append(0, counts[::-1].cumsum()) / counts.sum()
            for counts in (self.goods + self.bads, self.goods, self.bads)
        )
        return everyone, goods, bads

    @property
    def ks(self) -> float:
        """The widest gap between the distributions of good and bad borrowers."""
        _, goods, bads = self.caught
        return float(np.abs(bads - goods).max())

    def against(self, other: "Ranking") -> "Difference":
        """DeLong's paired test against another ranking of the same borrowers."""
        gain = self.auc - other.auc
        return Difference(gain, self._error_of(self._placements - other._placements - gain))


@dataclass(frozen=True)
class Difference:
    gain: float
    error: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.gain - Z_95 * self.error, self.gain + Z_95 * self.error

    @property
    def p(self) -> float:
        """Two-sided."""
        if not self.error > 0:
            return float(self.gain == 0) if self.error == 0 else math.nan
        return 2 * normal_tail(abs(self.gain) / self.error)


def auc_fall_p(before: float, now: float, error: float) -> float:
    """The ECB's test of an AUC against its value in development. A small p means a fall."""
    return float(now >= before) if error == 0 else normal_tail((before - now) / error)


def normal_tail(z: float) -> float:
    """The chance that a standard normal value exceeds `z`."""
    return math.erfc(z / math.sqrt(2)) / 2


def _share_below(counts: Floats) -> Floats:
    shares: Floats = (counts.cumsum() - counts / 2) / counts.sum()
    return shares
