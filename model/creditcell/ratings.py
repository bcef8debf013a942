"""The master scale: grades by PD, each with its lending terms if there is a policy."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.frozen import Frozen, require

Decision = Literal["Approve", "Refer", "Decline"]
DECISIONS: tuple[Decision, ...] = ("Approve", "Refer", "Decline")

ON_THE_BOUND = 1 - 2e-13
"""A tree's PD can be exactly a bound, and each engine rounds its last digits another way. A PD
is multiplied by this before it is compared, so that all of them give it the same grade."""


class Grade(Frozen, frozen=True, omit_defaults=True):
    """Holds the PDs above the grade before it, up to and including `pd_up_to`."""

    name: str
    pd_up_to: float
    decision: Decision | None = None
    rate: float | None = None
    limit: float | None = None


class RatingScale(Frozen, frozen=True):
    grades: tuple[Grade, ...]

    def __post_init__(self) -> None:
        bounds = [0.0, *(grade.pd_up_to for grade in self.grades)]
        require(
            bounds[-1] == 1 and all(low < high for low, high in pairwise(bounds)),
            "The grades' PD bounds must rise from above 0 to 100%.",
        )
        names = {grade.name.lower() for grade in self.grades if grade.name}
        require(len(names) == len(self.grades), "Each grade needs a name of its own.")
        decisions = {grade.decision for grade in self.grades}
        require(
            decisions == {None} or decisions <= set(DECISIONS),
            "A policy gives every grade a decision: Approve, Refer or Decline.",
        )

    @property
    def has_policy(self) -> bool:
        return self.grades[0].decision is not None

    @cached_property
    def _bounds(self) -> Floats:
        return np.array([grade.pd_up_to for grade in self.grades])

    def places(self, pds: Floats) -> Indices:
        """Each PD's place among the grades; one past the last for NaN."""
        return self._bounds.searchsorted(pds * ON_THE_BOUND)


_DEFAULT_BOUNDS = {
    "AAA": 0.0001, "AA+": 0.0002, "AA": 0.0003, "AA-": 0.0004,
    "A+": 0.0005, "A": 0.0006, "A-": 0.0008,
    "BBB+": 0.0012, "BBB": 0.002, "BBB-": 0.003,
    "BB+": 0.004, "BB": 0.007, "BB-": 0.014,
    "B+": 0.025, "B": 0.045, "B-": 0.09,
    "CCC+": 0.15, "CCC": 0.25, "CCC-": 0.4, "CC": 0.6, "C": 1.0,
}  # fmt: skip

DEFAULT_SCALE = RatingScale(tuple(Grade(*grade) for grade in _DEFAULT_BOUNDS.items()))
