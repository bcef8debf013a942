"""The rows and columns that one fit sees, and the ways to split them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices, Mask, Objects
from creditcell.training.columns import Column
from creditcell.training.evidence import Evidence, evidence_of

_MOST_PIECES = 100_000
_LATEST_SHARE = 0.25


@dataclass(frozen=True)
class Sample:
    pool: list[Evidence]
    """The candidate columns, over all the rows that have an outcome."""
    bad: Floats
    weights: Floats
    rows: Indices | None = None
    """Which of the pool's rows these are, if not all of them in order."""
    borrowers: Indices | None = None
    """A number for each row's borrower, where a borrower may have several rows."""

    def __len__(self) -> int:
        return len(self.bad)

    @cached_property
    def names(self) -> list[str]:
        return [one.column.name for one in self.pool]

    @cached_property
    def columns(self) -> list[Column]:
        rows = self.rows
        return [one.column if rows is None else one.column.take(rows) for one in self.pool]

    @cached_property
    def evidence(self) -> list[Evidence]:
        """Binned afresh, so that rows outside the sample have no say."""
        if self.rows is None:
            return self.pool
        return [evidence_of(column, self.bad, self.weights) for column in self.columns]

    @cached_property
    def values(self) -> Floats:
        return np.array([column.values for column in self.columns]).reshape(-1, len(self))

    @cached_property
    def rate(self) -> float:
        return float(np.average(self.bad, weights=self.weights))

    @property
    def fewer_class(self) -> int:
        """The number of bad rows, or of good ones if those are fewer."""
        return int(min(self.bad.sum(), len(self) - self.bad.sum()))

    @property
    def relative_weights(self) -> Floats | None:
        """Weights as libraries like them: 1 on average, and None if they are all equal."""
        return self.weights / self.weights.mean() if np.ptp(self.weights) else None

    def in_pool(self, of_pool: Objects) -> Objects:
        """This sample's part of an array that covers the pool's rows."""
        return of_pool if self.rows is None else of_pool[self.rows]

    def take(self, rows: Mask | Indices) -> "Sample":
        own = np.arange(len(self)) if self.rows is None else self.rows
        borrowers = None if self.borrowers is None else self.borrowers[rows]
        return Sample(self.pool, self.bad[rows], self.weights[rows], own[rows], borrowers)

    def only(self, names: Collection[str]) -> "Sample":
        return replace(self, pool=[one for one in self.pool if one.column.name in names])

    def folds(self, count: int) -> list[Mask]:
        """The rows that each fold holds out: whole borrowers, with an even share of the bad."""
        units = np.arange(len(self))
        if self.borrowers is not None:
            units = np.unique(self.borrowers, return_inverse=True)[1]
        ever_bad = np.bincount(units, self.bad) > 0
        turns = np.where(ever_bad, ever_bad.cumsum(), (~ever_bad).cumsum()) - 1
        fold = (turns % count)[units]
        return [fold == place for place in range(count)]

    def split(self, parts: int) -> tuple["Sample", "Sample"]:
        """The rest and one part. Rows too few to part serve as both."""
        held = self.folds(parts)[0]
        rest, part = self.take(~held), self.take(held)
        return (rest, part) if rest.fewer_class and part.fewer_class else (self, self)

    def thinned(self, rows: int) -> "Sample":
        """About so many rows, with the same share of bad ones."""
        return self if len(self) <= rows else self.take(self.folds(-(-len(self) // rows))[0])

    def evened(self, rows: int) -> "Sample":
        """At most so many rows, as evenly bad and good as can be, since those tell the most."""
        if len(self) <= rows:
            return self
        each = max(rows // 2, rows - self.fewer_class)
        return self.take(np.where(self.bad, self.bad.cumsum(), (1 - self.bad).cumsum()) <= each)

    def latest(self, dates: Floats) -> tuple[Mask, Mask]:
        """The rows to fit and the latest quarter to hold out, which share no date or borrower."""
        start = np.quantile(dates, 1 - _LATEST_SHARE, weights=self.weights, method="inverted_cdf")
        held = dates >= start if start > dates.min() else dates > start
        if self.borrowers is None:
            return ~held, held
        return ~np.isin(self.borrowers, self.borrowers[held]), held


def shuffled(sample: Sample, keys: Sequence[Floats]) -> tuple[Sample, Indices]:
    """The sample in a random order that depends on its content alone, and where each row went.

    A row of weight 3 and three equal rows come out alike. Equal rows are joined, so that no copy
    is held out of a fit that saw another. But equal rows with both outcomes, or very many of them,
    are plainly different borrowers, and are parted. Rows with different `keys` are not equal.
    """
    pool = sorted(sample.pool, key=lambda one: one.column.name)
    looks = _hashed([*(one.column.values for one in pool), *keys])
    _, first, kinds = np.unique(_hashed([sample.bad], looks), True, True)
    weights = np.bincount(kinds, sample.weights).round(9)
    _, alike, outcomes = np.unique(looks[first], return_inverse=True, return_counts=True)
    crowd = (outcomes[alike] > 1) | (weights > max(weights.sum() / 100, 1))
    unit = max(1, weights[crowd].sum() / _MOST_PIECES)
    pieces = np.where(crowd, np.ceil(weights / unit), 1).astype(np.intp).clip(min=1)

    kind_of = np.repeat(np.arange(len(first)), pieces)
    order = np.random.default_rng(0).permutation(len(kind_of))
    whole = replace(sample, pool=pool).take(first[kind_of[order]])
    by_kind = np.argsort(kinds, kind="stable").argsort()
    went = order.argsort()[(pieces.cumsum() - pieces)[kinds] + by_kind % pieces[kinds]]
    return replace(whole, weights=(weights / pieces)[kind_of[order]]), went


def _hashed(columns: Sequence[Floats], start: np.ndarray | None = None) -> np.ndarray:
    digest = np.zeros(len(columns[0]), dtype=np.uint64) if start is None else start.copy()
    for values in columns:
        digest += np.where(np.isnan(values), -1e300, values + 0.0).view(np.uint64)
        for _ in range(2):
            digest ^= digest >> np.uint64(31)
            digest *= np.uint64(0x9E3779B97F4A7C15)
    return digest
