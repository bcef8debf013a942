"""Whether defaults came as often as the PDs said."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, betaincinv, chdtrc, expit, logit

from creditcell.arrays import Floats, Indices


@dataclass(frozen=True)
class Groups:
    """Borrowers counted by grade, band or segment. An empty group's figures are NaN."""

    rows: Floats
    defaults: Floats
    expected: Floats
    """The sum of the group's PDs."""

    @classmethod
    def of(cls, places: Indices, count: int, pds: Floats, bad: Floats, weights: Floats) -> "Groups":
        totals = (np.bincount(places, weights * each, count) * 1.0 for each in (1, bad, pds))
        return cls(*totals)

    def pooled(self) -> "Groups":
        return Groups(*(x.sum(keepdims=True) for x in (self.rows, self.defaults, self.expected)))

    @cached_property
    def _rows(self) -> Floats:
        return np.where(self.rows > 0, self.rows, np.nan)

    @property
    def _goods(self) -> Floats:
        return np.maximum(self._rows - self.defaults, 0)

    @property
    def shares(self) -> Floats:
        shares: Floats = self.rows / self.rows.sum()
        return shares

    @property
    def rate(self) -> Floats:
        return self.defaults / self._rows

    @property
    def pd(self) -> Floats:
        return np.clip(self.expected / self._rows, 1e-15, 1 - 1e-15)

    @property
    def ratio(self) -> Floats:
        """Defaults over expected defaults."""
        return self.rate / self.pd

    @property
    def jeffreys(self) -> Floats:
        """A small p means that the PD is too low."""
        p: Floats = betainc(self.defaults + 0.5, self._goods + 0.5, self.pd)
        return p

    @property
    def binomial(self) -> Floats:
        """The chance of at least so many defaults if the PD is right."""
        tail = betainc(np.maximum(self.defaults, 1e-300), self._goods + 1, self.pd)
        return np.where((self.defaults == 0) & (self.rows > 0), 1.0, tail)

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """Jeffreys' 95% interval for the default rate."""
        low, high = (betaincinv(self.defaults + 0.5, self._goods + 0.5, q) for q in (0.025, 0.975))
        return np.minimum(low, self.rate), np.maximum(high, self.rate)

    @property
    def chi_square(self) -> tuple[float, float]:
        """The statistic and its p, with a degree of freedom a group, as on held-out rows."""
        terms = (self.defaults - self.expected) ** 2 / (self._rows * self.pd * (1 - self.pd))
        statistic = float(np.nansum(terms))
        return statistic, float(chdtrc(np.count_nonzero(self.rows), statistic))

    @property
    def misplaced(self) -> float:
        """The groups' gaps between defaults and expected defaults, over all expected defaults."""
        return float(np.abs(self.defaults - self.expected).sum() / self.expected.sum())

    def own_bounds(self, level: float) -> Floats:
        """The highest PD under which so few defaults still have a chance of 1 - `level`."""
        bounds = betaincinv(self.defaults + 1, np.maximum(self._goods, 1e-300), level)
        return np.where(self._goods == 0, 1.0, bounds)

    def upper_bounds(self, level: float) -> Floats:
        """Pluto and Tasche's most prudent PDs, which pool each grade with all worse ones."""
        pooled = (each[::-1].cumsum()[::-1] for each in (self.rows, self.defaults, self.expected))
        return np.where(self.rows > 0, Groups(*pooled).own_bounds(level), np.nan)


def shifted(pds: Floats, shift: float) -> Floats:
    """PDs with `shift` added to their log-odds."""
    moved: Floats = expit(logit(pds) + shift) if shift else pds
    return moved


def shift_to(rate: float, pds: Floats, weights: Floats) -> float:
    """What must be added to the log-odds for the mean PD to be `rate`."""
    from scipy.optimize import brentq

    log_odds = logit(pds.clip(1e-15, 1 - 1e-15))
    return float(
        brentq(lambda by: np.average(expit(log_odds + by), weights=weights) - rate, -80, 80)
    )
