"""The record of how a model was made, and what its PD means."""

import datetime as dt
import math
from typing import Literal

from creditcell.frozen import Frozen, require

Cause = Literal[
    "protected", "identifier", "outcome", "afterwards", "asked", "date", "unusable", "weak"
]


class LeftOut(Frozen, frozen=True):
    column: str
    cause: Cause
    why: str


class Quality(Frozen, frozen=True):
    """Measured on rows held out of the fit. The bounds are a 95% interval for the AUC."""

    auc: float
    auc_low: float
    auc_high: float
    log_loss: float
    folds: int


class Development(Frozen, frozen=True):
    date: dt.date
    software: str
    target: str
    bad: tuple[str, ...]
    good: tuple[str, ...]
    rows: int
    defaults: int
    rows_without_outcome: int
    weighted: bool
    quality: Quality | None
    left_out: tuple[LeftOut, ...]
    remarks: tuple[str, ...]


class Calibration(Frozen, frozen=True):
    sample_rate: float
    true_rate: float | None = None
    definition: str | None = None
    horizon: str | None = None

    def __post_init__(self) -> None:
        require(
            all(rate is None or 0 < rate < 1 for rate in (self.sample_rate, self.true_rate)),
            "A default rate lies between 0 and 100%, such as 2.5% or 0.025.",
        )

    @property
    def shift(self) -> float:
        """What is added to the log-odds of default to move from the sample to the population."""
        if self.true_rate is None:
            return 0.0
        return _log_odds(self.true_rate) - _log_odds(self.sample_rate)


def _log_odds(rate: float) -> float:
    return math.log(rate / (1 - rate))
