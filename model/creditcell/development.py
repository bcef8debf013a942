"""The record of how a model was made, and what its PD means."""

import datetime as dt
import math
from typing import Literal

from creditcell.frozen import Frozen, require
from creditcell.validation.baseline import Baseline

Cause = Literal[
    "protected", "identifier", "outcome", "afterwards", "asked", "date", "unusable", "weak",
    "screen", "elimination",
]  # fmt: skip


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
    method: str
    """How rows were held out, such as "5-fold cross-validation"."""


class Entry(Frozen, frozen=True):
    """One kind's line on the leaderboard. All were measured on the same held-out rows."""

    kind: str
    auc: float
    log_loss: float
    behind: float
    """By how much its AUC falls short of the best."""
    p: float
    """Of that shortfall, by DeLong's paired test."""
    chosen: bool


class Coefficient(Frozen, frozen=True):
    """One term of a logistic regression. The intercept has no variance inflation factor."""

    term: str
    estimate: float
    error: float
    p: float
    vif: float | None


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
    kind: str = "scorecard"
    response: bool = False
    """Whether the outcome is an event such as a marketing response, and not a default."""
    derivation: str | None = None
    """How the outcome was worked out from payment status, if it was."""
    importance: tuple[float, ...] = ()
    """For each input, the points by which it moves a training row's score, on average."""
    added_back: tuple[str, ...] = ()
    """The inputs that selection dropped and then took back."""
    leaderboard: tuple[Entry, ...] = ()
    coefficients: tuple[Coefficient, ...] = ()
    settings: tuple[tuple[str, str], ...] = ()
    """The command-line options, each with its value, that differ from the defaults."""
    versions: tuple[str, ...] = ()
    baseline: Baseline | None = None

    @property
    def event(self) -> str:
        return "response" if self.response else "default"

    def check(self, inputs: int) -> None:
        require(self.bad and self.good, "it does not say which outcomes are good and bad")
        spreads = len(self.baseline.inputs) if self.baseline else inputs
        require(
            spreads == inputs and len(self.importance) in (0, inputs),
            "its record of training and its inputs differ",
        )


class Recalibration(Frozen, frozen=True):
    """A shift of the log-odds, fitted to later outcomes."""

    date: dt.date
    rows: int
    defaults: int
    shift: float

    def __post_init__(self) -> None:
        require(abs(self.shift) < 100, "its recalibration is absurd")


class Calibration(Frozen, frozen=True):
    sample_rate: float
    true_rate: float | None = None
    definition: str | None = None
    horizon: str | None = None
    recalibration: Recalibration | None = None
    cut_off: float | None = None
    """For a response model, the probability from which a response is predicted."""

    def __post_init__(self) -> None:
        require(
            all(rate is None or 0 < rate < 1 for rate in (self.sample_rate, self.true_rate)),
            "A default rate lies between 0 and 100%, such as 2.5% or 0.025.",
        )
        require(
            self.cut_off is None or 0 < self.cut_off < 1,
            "A cut-off lies between 0 and 100%, such as 20% or 0.2.",
        )

    @property
    def threshold(self) -> float:
        return self.cut_off or self.true_rate or self.sample_rate

    @property
    def shift(self) -> float:
        """What is added to the log-odds of default to move from the sample to the population."""
        shift = _log_odds(self.true_rate or self.sample_rate) - _log_odds(self.sample_rate)
        return shift + (self.recalibration.shift if self.recalibration else 0.0)


def _log_odds(rate: float) -> float:
    return math.log(rate / (1 - rate))
