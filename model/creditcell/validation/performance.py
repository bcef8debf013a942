"""PDs beside the outcomes that followed them: what development and validation both measure."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from creditcell.arrays import Floats, Indices, Mask
from creditcell.ratings import RatingScale
from creditcell.validation.bands import even_places
from creditcell.validation.calibration import Groups, shifted
from creditcell.validation.ranking import Ranking
from creditcell.validation.words import Words


class Confusion(NamedTuple):
    good_accepted: float
    good_refused: float
    bad_accepted: float
    bad_refused: float

    @property
    def sensitivity(self) -> float:
        return self.bad_refused / (self.bad_refused + self.bad_accepted)

    @property
    def specificity(self) -> float:
        return self.good_accepted / (self.good_accepted + self.good_refused)

    @property
    def balanced_accuracy(self) -> float:
        return (self.sensitivity + self.specificity) / 2


@dataclass(frozen=True)
class Performance:
    pds: Floats
    """At the level of these rows, which is what their outcomes can test."""
    bad: Floats
    weights: Floats
    scale: RatingScale
    shift: float = 0.0
    """What moves the log-odds from these rows to the population, if they are a skewed sample."""
    words: Words = str
    in_sample: bool = False
    """Whether the PDs were fitted to these very rows."""

    @cached_property
    def population_pds(self) -> Floats:
        return shifted(self.pds, self.shift)

    @cached_property
    def population_weights(self) -> Floats:
        """The weights at which these rows default as often as the population."""
        weights = self.weights * np.where(self.bad, np.exp(self.shift), 1)
        scaled: Floats = weights * (self.weights.sum() / weights.sum())
        return scaled

    def grouped(self, places: Indices, count: int = 0) -> Groups:
        return Groups.of(places, count, self.pds, self.bad, self.weights)

    def of_rows(self, rows: Mask | Indices) -> "Performance":
        return replace(self, pds=self.pds[rows], bad=self.bad[rows], weights=self.weights[rows])

    @cached_property
    def total(self) -> Groups:
        return self.grouped(np.zeros(len(self.pds), dtype=np.intp), 1)

    @property
    def rows(self) -> float:
        return float(self.total.rows[0])

    @property
    def defaults(self) -> float:
        return float(self.total.defaults[0])

    @cached_property
    def ranking(self) -> Ranking | None:
        """None without at least two good and two bad borrowers."""
        if min(self.defaults, self.rows - self.defaults) < 2:
            return None
        return Ranking(self.pds, self.bad, self.weights)

    @property
    def auc(self) -> float:
        return self.ranking.auc if self.ranking else np.nan

    @property
    def brier(self) -> float:
        return float(np.average((self.pds - self.bad) ** 2, weights=self.weights))

    @property
    def log_loss(self) -> float:
        likelihood = np.where(self.bad, self.pds, 1 - self.pds).clip(min=1e-15)
        return float(-np.average(np.log(likelihood), weights=self.weights))

    @cached_property
    def grades(self) -> Groups:
        return self.grouped(self.scale.places(self.population_pds), len(self.scale.grades))

    @property
    def population_grades(self) -> Groups:
        pds, count = self.population_pds, len(self.scale.grades)
        return Groups.of(self.scale.places(pds), count, pds, self.bad, self.population_weights)

    @cached_property
    def deciles(self) -> Groups:
        """Up to ten equal bands, safest first."""
        return self.grouped(even_places(self.pds, self.weights, 10))

    @property
    def hosmer_lemeshow(self) -> tuple[float, int, float]:
        """The statistic, its degrees of freedom and its p. Fitting uses up two degrees."""
        statistic = self.deciles.chi_square[0]
        freedom = max(len(self.deciles.rows) - 2 * self.in_sample, 1)
        return statistic, freedom, float(chdtrc(freedom, statistic))

    def confusion(self, accepted: Mask) -> Confusion:
        cells = np.bincount(2 * self.bad.astype(np.intp) + ~accepted, self.weights, 4)
        return Confusion(*cells.tolist())
