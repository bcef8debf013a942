"""What each cut-off would approve, lose and earn over one horizon."""

from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats
from creditcell.validation.bands import even_places
from creditcell.validation.calibration import Groups
from creditcell.validation.performance import Performance

_STEPS = 20


@dataclass(frozen=True)
class Economics:
    """Placeholders until the lender gives its own. Rates are shares of the loan."""

    loan: float = 10_000
    lgd: float = 0.45
    funding: float = 0.04
    margin: float = 0.08
    running_cost: float = 0.02
    application_cost: float = 25

    def break_even(self, pds: Floats) -> Floats:
        """The interest rate at which those who repay cover all costs and the others' losses."""
        costs = self.funding + self.running_cost + self.application_cost / self.loan
        rates: Floats = (costs + pds * self.lgd) / (1 - pds)
        return rates


@dataclass(frozen=True)
class CutOffs:
    """From the strictest cut-off to approving everybody, at the population's default rate."""

    highest_pd: Floats
    approved: Groups

    @property
    def approval_rate(self) -> Floats:
        rates: Floats = self.approved.rows / self.approved.rows[-1]
        return rates

    def expected_loss(self, economics: Economics) -> Floats:
        return self.approved.expected * economics.loan * economics.lgd

    def profit(self, economics: Economics) -> Floats:
        """By the defaults that really followed. Every application costs, approved or not."""
        rows, defaults = self.approved.rows, self.approved.defaults
        on_loans = (
            (rows - defaults) * economics.margin
            - defaults * (economics.lgd + economics.funding)
            - rows * economics.running_cost
        )
        profit: Floats = on_loans * economics.loan - rows[-1] * economics.application_cost
        return profit


def cut_offs(performance: Performance) -> CutOffs:
    pds, weights = performance.population_pds, performance.population_weights
    places = even_places(pds, weights, _STEPS)
    bands = Groups.of(places, 0, pds, performance.bad, weights)
    highest = np.zeros(len(bands.rows))
    np.maximum.at(highest, places, pds)
    return CutOffs(
        highest, Groups(bands.rows.cumsum(), bands.defaults.cumsum(), bands.expected.cumsum())
    )
