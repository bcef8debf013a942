"""Finding where each input's value lies, with one search an input."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.values.cells import BLANK, UNREADABLE

_FEW_COMPARISONS_AN_INPUT = 600
"""Up to this many, comparing with every cut at once beats a search for each input."""


def cuts_at(edges: Iterable[float], alone: Iterable[float] = ()) -> list[float]:
    """The cuts that start a slot at each edge, and give each of some numbers a slot to itself."""
    return sorted({*edges, *(c for one in alone for c in (one, math.nextafter(one, math.inf)))})


def places_among(cuts: Floats, values: Floats) -> Indices:
    """How many of the rising cuts each value has reached. A blank is past them all."""
    if len(cuts) > 100 or len(values) < 100 * len(cuts):
        return cuts.searchsorted(values, "right")
    # For many values, counting is several times as quick as searching: it never guesses a branch.
    values, places = np.ascontiguousarray(values), np.full(len(values), len(cuts), np.uint8)
    for cut in cuts.tolist():
        places -= (values < cut).view(np.uint8)
    return places.astype(np.intp)


class Slots:
    """Each input's values, cut into slots that are numbered through all the inputs.

    An input has a slot below its first cut and one from each cut, then a slot for an unreadable
    cell, and last a slot for a blank.
    """

    def __init__(self, cuts: Sequence[Sequence[float]]) -> None:
        self._cuts = [np.array([*own, UNREADABLE, BLANK]) for own in cuts]
        sizes = np.array([len(own) + 1 for own in self._cuts], dtype=np.intp)
        self.count = int(sizes.sum())
        self._blanks = sizes.cumsum()[:, None] - 1
        self.firsts = self._blanks + 1 - sizes[:, None]
        self._longest = int(sizes.max(initial=1))

    @cached_property
    def _padded(self) -> Floats:
        padded = np.full((len(self._cuts), 1, self._longest), BLANK)
        for row, own in zip(padded, self._cuts):
            row[0, : len(own)] = own
        return padded

    def examples(self, place: int) -> Floats:
        """A value from each of one input's slots; the lowest, in a slot that has one."""
        cuts = self._cuts[place]
        return np.concatenate([[math.nextafter(cuts[0], -math.inf)], cuts])

    def find(self, values: Floats) -> Indices:
        """The slot of each value, given a row of values for each input."""
        if 0 < values.shape[1] * self._longest <= _FEW_COMPARISONS_AN_INPUT:
            passed: Indices = (self._padded <= values[:, :, None]).sum(axis=2)
            found: Indices = np.where(np.isnan(values), self._blanks, passed + self.firsts)
            return found
        slots = np.empty(values.shape, dtype=np.intp)
        for place, cuts in enumerate(self._cuts):
            slots[place] = places_among(cuts[:-1], values[place])
        slots += self.firsts
        slots += np.isnan(values)
        return slots
