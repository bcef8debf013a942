"""Finding where each input's value lies, with one search an input."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.values.cells import BLANK, UNREADABLE

_FEW_ROWS = 4


def cuts_at(edges: Iterable[float], alone: Iterable[float] = ()) -> list[float]:
    """The cuts that start a slot at each edge, and give each of some numbers a slot to itself."""
    return sorted({*edges, *(c for one in alone for c in (one, math.nextafter(one, math.inf)))})


class Slots:
    """Each input's values, cut into slots that are numbered through all the inputs.

    An input has a slot below its first cut and one from each cut, then a slot for an unreadable
    cell, and last a slot for a blank.
    """

    def __init__(self, cuts: Sequence[Sequence[float]]) -> None:
        # NaN sorts last, so a search puts a blank in the slot after the unreadable one.
        self._cuts = [np.array([*own, UNREADABLE, BLANK]) for own in cuts]
        sizes = np.array([len(own) + 1 for own in self._cuts], dtype=np.intp)
        self.count = int(sizes.sum())
        self._blanks = sizes.cumsum()[:, None] - 1
        self.firsts = self._blanks + 1 - sizes[:, None]
        self._padded = np.full((len(cuts), 1, sizes.max(initial=1)), BLANK)
        for padded, own in zip(self._padded, self._cuts):
            padded[0, : len(own)] = own

    def examples(self, place: int) -> Floats:
        """A value from each of one input's slots; the lowest, in a slot that has one."""
        cuts = self._cuts[place]
        return np.concatenate([[math.nextafter(cuts[0], -math.inf)], cuts])

    def find(self, values: Floats) -> Indices:
        """The slot of each value, given a row of values for each input."""
        if values.shape[1] <= _FEW_ROWS:
            passed: Indices = (self._padded <= values[:, :, None]).sum(axis=2)
            found: Indices = np.where(np.isnan(values), self._blanks, passed + self.firsts)
            return found
        slots = np.empty(values.shape, dtype=np.intp)
        for place, cuts in enumerate(self._cuts):
            slots[place] = cuts.searchsorted(values[place], "right")
        slots += self.firsts
        return slots
