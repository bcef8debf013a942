"""The narrow bins from which an input's final bins are merged."""

import math
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.inputs import NEW_CATEGORY
from creditcell.slots import places_among
from creditcell.training.columns import Column
from creditcell.validation.bands import tally
from creditcell.values.cells import BLANK, UNREADABLE

FEWEST_ROWS = 5
FEWEST_IN_CATEGORY = 10
MOST_CATEGORIES = 100

# Twenty even steps, and finer ones in the tails, where risk changes fastest.
_TAIL = np.array([0.0025, 0.005, 0.01, 0.025])
_SHARES = np.concatenate([_TAIL, np.arange(1, 20) / 20, 1 - _TAIL[::-1]])
_SLACK = np.minimum(np.minimum(_SHARES, 1 - _SHARES) / 3, 0.02)
_NINES = {10**digits - less for digits in range(2, 10) for less in (1, 2, 3, 4)}


@dataclass(frozen=True)
class FineBins:
    """Ordered bins come first. The rest stand alone: a bin for each of `codes` (special numbers,
    or common categories), then for all other categories, for blanks, and for unreadable cells."""

    edges: Floats | None
    codes: Floats
    shared: Indices | None = None
    """The bin of each category in `codes`, if the user has grouped them."""

    @property
    def coded(self) -> int:
        return len(self.codes) if self.shared is None else int(self.shared.max(initial=-1)) + 1

    @property
    def ordered(self) -> int:
        return 0 if self.edges is None else len(self.edges) + 1

    @property
    def blank(self) -> int:
        return self.ordered + self.coded + (self.edges is None)

    @property
    def unreadable(self) -> int:
        return self.blank + 1

    @property
    def count(self) -> int:
        return self.blank + 2

    @property
    def examples(self) -> Floats:
        """A value from each bin. Unreadable cells are taken as blank."""
        if self.edges is None:
            firsts = np.unique(self.places(self.codes), return_index=True)[1]
            return np.array([*self.codes[firsts], NEW_CATEGORY, BLANK, BLANK])
        starts = np.append(-np.inf, self.edges)
        taken = np.isinf(starts) | np.isin(starts, self.codes)
        starts[taken] = np.nextafter(starts[taken], np.inf)
        return np.array([*starts, *self.codes, BLANK, BLANK])

    def places(self, values: Floats) -> Indices:
        if self.edges is None:
            places = np.full(len(values), self.coded)
        else:
            places = places_among(self.edges, values)
        if len(self.codes):
            nearest = self.codes.searchsorted(values).clip(max=len(self.codes) - 1)
            own = nearest if self.shared is None else self.shared[nearest]
            places = np.where(self.codes[nearest] == values, self.ordered + own, places)
        places[np.isnan(values)] = self.blank
        places[values == UNREADABLE] = self.unreadable
        return places


def fine_bins(column: Column, weights: Floats) -> FineBins:
    values, rows = tally(column.values, weights)
    if column.wishes.groups:
        group_of = {name: n for n, names in enumerate(column.wishes.groups) for name in names}
        groups = np.array([group_of.get(column.categories[int(v)].lower(), -1) for v in values])
        shared = np.unique(groups[groups >= 0], return_inverse=True)[1]
        return FineBins(None, values[groups >= 0], shared)
    if column.kind == "category":
        common = np.argsort(-rows, kind="stable")[:MOST_CATEGORIES]
        return FineBins(None, np.sort(values[common[rows[common] >= FEWEST_IN_CATEGORY]]))
    special, edges = column.wishes.special, column.wishes.edges
    codes = np.unique(special) if special is not None else _special_codes(values, rows)
    ordinary = ~np.isin(values, codes)
    return FineBins(np.array(edges or _edges(values[ordinary], rows[ordinary])), codes)


def _special_codes(values: Floats, rows: Floats) -> Floats:
    """Repeated whole numbers that stand apart at either end, such as -9, 98 or 9999."""
    if len(values) < 4:
        return np.empty(0)
    codes = []
    negative = values[values < 0]
    few_and_whole = 0 < len(negative) <= 4 and (negative % 1 == 0).all()
    # A short scale such as -2 to 8 is ordered throughout; -1 among amounts is not.
    if few_and_whole and (negative[-1] <= -5 or len(values) > 20):
        codes += list(negative)
    for end in (values[::-1][:6], -values[:6]):
        nines = next((place for place, value in enumerate(end) if value not in _NINES), 0)
        if nines and end[nines] < 0.88 * end[nines - 1]:
            codes += [value if value in values[-6:] else -value for value in end[:nines]]
    found = np.unique(codes)
    return found if rows[np.isin(values, found)].sum() >= FEWEST_ROWS else np.empty(0)


def _edges(values: Floats, rows: Floats) -> list[float]:
    if len(values) < 2:
        return []
    below = np.concatenate([[0], rows.cumsum()])
    total = below[-1]
    if len(values) <= len(_SHARES):
        windows = [(cut, cut, cut) for cut in range(1, len(values))]
    else:
        roomy = np.minimum(_SHARES, 1 - _SHARES) * total >= 2 * FEWEST_ROWS
        shares = (_SHARES + _SLACK * np.array([[-1], [0], [1]]))[:, roomy]
        windows = list(zip(*below.searchsorted(shares * total).tolist()))
        # A value that many rows share, as 0 often is, gets a bin to itself.
        for heavy in np.flatnonzero(rows >= total / 20).tolist():
            reach = int(below.searchsorted(below[heavy + 1] + total / 200))
            windows += [(heavy, heavy, heavy), (heavy + 1, heavy + 1, max(reach - 1, heavy + 1))]
    last = len(values) - 1
    edges: list[float] = []
    taken = 0.0
    for edge in sorted(
        {
            roundest(values[first - 1], values[min(end, last)], values[min(aim, last)])
            for first, aim, end in windows
            if 0 < first <= last
        }
    ):
        under = below[values.searchsorted(edge)]
        if min(under - taken, total - under) >= FEWEST_ROWS:
            edges.append(edge)
            taken = under
    return edges


def roundest(above: float, up_to: float, near: float) -> float:
    """The roundest number that is above one bound and at most another.

    >>> roundest(18_700, 21_300, 19_000), roundest(0.0101, 0.0114, 0.0105), roundest(-3, 2, 1)
    (20000.0, 0.011, 0.0)
    """
    above, up_to, near = float(above), float(up_to), float(near)
    if above < 0 <= up_to:
        return 0.0
    top = math.floor(math.log10(max(abs(above), abs(up_to))))
    for power in range(top, max(top - 15, -300), -1):
        for step in (5, 1):
            units = math.floor(near / (step * 10.0**power))
            inside = [
                edge
                for edge in (float(f"{(units + more) * step}e{power}") for more in (0, 1))
                if above < edge <= up_to
            ]
            if inside:
                return min(inside, key=lambda edge: abs(edge - near))
    return up_to
