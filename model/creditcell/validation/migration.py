"""How borrowers moved between grades, with the ECB's measures of that movement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.validation.ranking import normal_tail
from creditcell.values.categories import read_category
from creditcell.values.cells import Cells, map_distinct


@dataclass(frozen=True)
class Migration:
    grades: tuple[str, ...]
    """Best first."""
    counts: Indices
    """A row for each earlier grade, and a column for each grade now."""
    left_out: int = 0
    """The borrowers who lack one of the two ratings, or whose rating is not on the scale."""
    off_scale: tuple[str, ...] = ()
    """The earlier ratings that are no grade of the scale."""

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def unchanged(self) -> int:
        return int(self.counts.trace())

    def downgraded(self, notches: int = 1) -> int:
        """The borrowers who fell by at least so many notches."""
        return int(np.triu(self.counts, notches).sum())

    def upgraded(self, notches: int = 1) -> int:
        return int(np.tril(self.counts, -notches).sum())

    @property
    def shares(self) -> Floats:
        """Each row as shares of its total; NaN where no borrower had that grade."""
        totals = self.counts.sum(axis=1, keepdims=True)
        return self.counts / np.where(totals, totals, np.nan)

    @property
    def in_use(self) -> slice:
        """The grades from the best to the worst that anybody had, then or now."""
        return in_use(self.counts.sum(axis=0) + self.counts.sum(axis=1))

    @property
    def bandwidths(self) -> tuple[float, float]:
        """How far downgrades and upgrades went, from 0 to 1: the matrix weighted bandwidths."""
        start, end = np.indices(self.counts.shape)
        farthest = np.maximum(start, len(self.grades) - 1 - start)
        down, up = (
            float((moved * np.abs(end - start)).sum() / max((moved * farthest).sum(), 1))
            for moved in (np.triu(self.counts, 1), np.tril(self.counts, -1))
        )
        return down, up

    @property
    def z(self) -> Floats:
        """By how many standard errors each cell is below its neighbour nearer the diagonal."""
        start, end = np.indices(self.counts.shape)
        cell = self.shares
        nearer = cell[start, end + np.sign(start - end)]
        spread = nearer * (1 - nearer) + cell * (1 - cell) + 2 * nearer * cell
        testable = (start != end) & (spread > 0)
        totals = self.counts.sum(axis=1, keepdims=True)
        z: Floats = (nearer - cell) * np.sqrt(totals / np.where(testable, spread, np.nan))
        return z

    @property
    def p(self) -> Floats:
        """A small p means that a longer move is commoner than the shorter one before it."""
        p: Floats = np.vectorize(normal_tail, otypes=[float])(-self.z)
        return p


def count_migration(before: Cells, now: Cells, grades: Sequence[str]) -> Migration:
    """The matrix of two ratings for each borrower. Letter case and spaces do not matter.

    >>> count_migration(["A", "a ", "B", None], ["A", "B", "B", "B"], ["A", "B"]).counts.tolist()
    [[1, 1], [0, 1]]
    """
    start, end = grade_places(before, grades), grade_places(now, grades)
    both = (start >= 0) & (end >= 0)
    size = len(grades)
    counts = np.bincount(start[both] * size + end[both], minlength=size * size)
    others = map_distinct(
        read_category, [before[row] for row in np.flatnonzero(start < 0).tolist()]
    )
    return Migration(
        tuple(grades),
        counts.reshape(size, size),
        int(np.count_nonzero(~both)),
        tuple(dict.fromkeys(filter(None, others))),
    )


def in_use(rows: Floats | Indices) -> slice:
    """From the first grade that has any rows to the last."""
    used = np.flatnonzero(rows)
    return slice(int(used[0]), int(used[-1]) + 1) if len(used) else slice(0, 0)


def grade_places(ratings: Cells, grades: Sequence[str]) -> Indices:
    """Each rating's place among the grades, or -1."""
    places = {_key(grade): place for place, grade in enumerate(grades)}
    return np.array(map_distinct(lambda cell: places.get(_key(cell), -1), ratings), dtype=np.intp)


def _key(rating: object) -> str:
    return (read_category(rating) or "").lower()
