"""Whether borrowers are spread over bands and grades as they were before."""

import math
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats
from creditcell.validation.bands import even_cuts, tally
from creditcell.validation.ranking import normal_tail

PSI_BANDS = 10


@dataclass(frozen=True)
class Shift:
    """The rows in each band, before and now."""

    before: Floats
    now: Floats

    @property
    def shares(self) -> tuple[Floats, Floats]:
        return self.before / self.before.sum(), self.now / (self.now.sum() or 1)

    @property
    def _filled(self) -> tuple[Floats, Floats]:
        """A band that is empty on one side counts as holding half a row there, but never a larger
        share than on the other side."""
        before, now = self.shares
        before, now = (
            np.where(own > 0, own, np.minimum(0.5 / max(rows.sum(), 0.5), other))
            for own, other, rows in ((before, now, self.before), (now, before, self.now))
        )
        return before, now

    @property
    def log_ratios(self) -> Floats:
        before, now = self._filled
        logs: Floats = np.log(np.divide(now, before, out=np.ones(len(now)), where=before > 0))
        return logs

    @property
    def terms(self) -> Floats:
        """Each band's part of the PSI."""
        before, now = self._filled
        return (now - before) * self.log_ratios

    @property
    def psi(self) -> float:
        return float(self.terms.sum())

    @property
    def freedom(self) -> int:
        return max(int(np.count_nonzero(self.before + self.now)) - 1, 1)

    def limit(self, level: float = 0.95) -> float:
        """The PSI that chance alone stays under at these sample sizes (Yurdakul, 2018)."""
        from scipy.special import chdtri

        scarcity = 1 / self.before.sum() + 1 / max(self.now.sum(), 1)
        return float(chdtri(self.freedom, 1 - level) * scarcity)


def shift_of_numbers(before: Floats, now: Floats) -> Shift:
    """Over ten equal bands of the earlier numbers."""
    distinct, rows = tally(before, np.ones(len(before)))
    edges = distinct[even_cuts(rows, PSI_BANDS)]
    places = (edges.searchsorted(values, "right") for values in (before, now))
    return Shift(*(np.bincount(each, minlength=len(edges) + 1) * 1.0 for each in places))


def concentration(rows: Floats) -> float:
    """The ECB's Herfindahl index: 0 if all grades are equally full, 1 if one holds everybody."""
    if len(rows) < 2:
        return 1.0
    return 1 + math.log((_variation(rows) ** 2 + 1) / len(rows)) / math.log(len(rows))


def concentration_p(before: Floats, now: Floats) -> float:
    """A small p means that borrowers crowd into fewer grades than before."""
    earlier, later = _variation(before), _variation(now)
    if not later:
        return 1.0
    spread = math.sqrt(later**2 * (0.5 + later**2))
    return normal_tail(math.sqrt(len(now) - 1) * (later - earlier) / spread)


def _variation(rows: Floats) -> float:
    return math.sqrt(len(rows) * ((rows / rows.sum() - 1 / len(rows)) ** 2).sum())
