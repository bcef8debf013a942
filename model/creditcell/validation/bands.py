"""Cutting values into bands that hold about equal shares of the borrowers."""

from collections.abc import Callable, Sequence
from decimal import ROUND_FLOOR, Decimal
from itertools import pairwise

import numpy as np

from creditcell.arrays import Floats, Indices


def even_cuts(rows: Floats, bands: int) -> Indices:
    """Where each band but the first starts, among ordered groups that cannot be split.

    >>> even_cuts(np.ones(6), 3).tolist(), even_cuts(np.array([1.0, 98, 1]), 10).tolist()
    ([2, 4], [1, 2])
    """
    if len(rows) <= bands:
        return np.arange(1, len(rows))
    below = rows.cumsum()[:-1]
    aims = np.arange(1, bands) * rows.sum() / bands
    after = below.searchsorted(aims).clip(max=len(below) - 1)
    before = (after - 1).clip(min=0)
    nearest = np.where(aims - below[before] <= below[after] - aims, before, after)
    cuts: Indices = np.unique(nearest) + 1
    return cuts


def tally(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The distinct values that are neither blank nor unreadable, and the weight of each."""
    filled = np.isfinite(values)
    if weights.min() == weights.max():
        distinct, counts = np.unique(values[filled], return_counts=True)
        return distinct, counts * weights[0]
    distinct, places = np.unique(values[filled], return_inverse=True)
    return distinct, np.bincount(places, weights[filled]).astype(float)


def round_edges(distinct: Floats, rows: Floats, bands: int) -> list[float]:
    """The start of each band but the first, with no more digits than the bands' widths need.

    >>> round_edges(np.arange(1000) * 1.2345, np.ones(1000), 4)
    [300.0, 610.0, 920.0]
    """
    starts = distinct[even_cuts(rows, bands)]
    if not len(starts):
        return []
    widths = np.diff(starts, prepend=distinct[0], append=np.inf)
    powers = np.floor(np.log10(np.minimum(widths[:-1], widths[1:]) / 5))
    return [
        float(Decimal(repr(start)).scaleb(-int(power)).to_integral(ROUND_FLOOR).scaleb(int(power)))
        for start, power in zip(starts.tolist(), powers)
    ]


def even_places(values: Floats, weights: Floats, bands: int) -> Indices:
    """Each value's band, from the lowest. Equal values stay together."""
    distinct, rows = tally(values, weights)
    return distinct[even_cuts(rows, bands)].searchsorted(values, "right")


def range_labels(edges: Sequence[float], written: Callable[[float], str]) -> list[str]:
    """
    >>> range_labels([1, 5], str)
    ['under 1', '1 to under 5', '5 or more']
    """
    if not edges:
        return ["any number"]
    ends = list(map(written, edges))
    inner = (f"{start} to under {end}" for start, end in pairwise(ends))
    return [f"under {ends[0]}", *inner, f"{ends[-1]} or more"]
