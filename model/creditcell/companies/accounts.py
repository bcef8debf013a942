"""The checked accounts of one company or many, year by year."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from creditcell.arrays import Floats, Indices, Mask, Objects
from creditcell.companies.units import Unit

WINDOW = 4
"""Trends look at no more than this many years, the rated one included."""


@dataclass(frozen=True)
class Accounts:
    """Every array runs over the same company-years: by company, oldest year first."""

    names: Sequence[str]
    company: Indices
    year: Indices
    ends: Floats
    """The day number on which each year ends."""
    amounts: Mapping[str, Floats]
    """Every item. NaN means absent, never nil."""
    faults: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Why a company-year cannot be rated, nor take part in a trend."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """For each item that was found, the rows that it is from or how it was worked out."""
    remarks: Sequence[str] = ()
    unit: Unit = field(default_factory=Unit)
    ids: Sequence[str] = ()
    facts: Mapping[str, Objects] = field(default_factory=dict)
    """The raw cells in which the source gives facts, for each company-year."""
    stated: Mapping[str, Any] = field(default_factory=dict)
    """The facts that the user gave."""
    others: Mapping[str, Objects] = field(default_factory=dict)
    rows: Sequence[str] = ()
    """The names by which a correction can refer to the source's rows."""
    portfolio: bool = False

    def __len__(self) -> int:
        return len(self.year)

    def __getitem__(self, key: str) -> Floats:
        return self.amounts[key]

    @cached_property
    def sound(self) -> Mask:
        sound = np.ones(len(self), dtype=bool)
        sound[list(self.faults)] = False
        return sound

    @property
    def fault_notes(self) -> list[str]:
        return [" ".join(self.faults.get(row, ())) for row in range(len(self))]

    @cached_property
    def latest(self) -> Indices:
        """The place of each company's last year."""
        return np.flatnonzero(np.diff(self.company, append=-1))

    @cached_property
    def run(self) -> Indices:
        """How many sound years lead up to each one without a gap, as far as the window reaches."""
        follows = (np.diff(self.company) == 0) & (np.diff(self.year) == 1) & self.sound[:-1]
        places = np.arange(len(self))
        starts = np.maximum.accumulate(np.where(np.append(False, follows)[: len(self)], 0, places))
        return np.minimum(places - starts, WINDOW - 1)

    def before(self, values: Floats, years: int = 1) -> Floats:
        """The values of so many years earlier; NaN across a gap or a year that is not sound."""
        return np.where(self.run >= years, np.roll(values, years), np.nan)

    def window(self, values: Floats) -> Floats:
        """A row of values for this year, and one for each earlier year of the window."""
        return np.array([self.before(values, years) for years in range(WINDOW)])
