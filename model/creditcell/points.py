"""The points scale: a straight line in the log-odds of not defaulting."""

import math

import numpy as np

from creditcell.arrays import Floats
from creditcell.frozen import Frozen, require

EXACT = 6
"""Sums of points are rounded to this many decimals, so the order of adding cannot matter."""


class PointsScale(Frozen, frozen=True):
    """`score` points at good-to-bad `odds`, with `pdo` points to double the odds.

    >>> scale = PointsScale()
    >>> round(scale.factor, 6), round(scale.offset, 6)
    (28.853901, 487.122876)
    """

    score: float = 600.0
    odds: float = 50.0
    pdo: float = 20.0

    def __post_init__(self) -> None:
        require(
            abs(self.score) < 1e6 and 0 < self.odds < 1e9 and 0.01 <= self.pdo < 1e6,
            "The points scale needs a score, odds above 0, and 0.01 points or more to double them.",
        )

    @property
    def factor(self) -> float:
        return self.pdo / math.log(2)

    @property
    def offset(self) -> float:
        return self.score - self.factor * math.log(self.odds)

    @property
    def decimals(self) -> int:
        """The decimals to which points are rounded: enough to place the odds within 0.4%."""
        return max(0, math.ceil(math.log10(100 / self.pdo)))

    def pd(self, scores: Floats) -> Floats:
        odds: Floats = np.exp(np.minimum((scores - self.offset) / self.factor, 700))
        return 1 / (1 + odds)
