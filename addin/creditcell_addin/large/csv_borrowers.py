"""Which rows of a long CSV file are borrowers, judged a block at a time as if it were whole."""

from collections.abc import Sequence

import numpy as np

from creditcell.arrays import Mask, Objects
from creditcell.values.cells import floats_among
from creditcell_addin.sheets.borrower_rows import borrower_rows

NEARBY = 100
"""How many rows before and after a row can bear on whether it is a borrower."""


class Borrowers:
    """Remembers the first rows, the sums of the rest, and the rows around the last borrower."""

    def __init__(self, headings: Sequence[str]) -> None:
        self._headings = headings
        self._earlier: list[Objects] = [np.empty(0)] * len(headings)

    def among(self, columns: Sequence[Objects], later: Sequence[Objects]) -> Mask:
        """`later` holds the first rows of the next block."""
        start = len(self._earlier[0])
        end = start + len(columns[0])
        window = [np.concatenate(parts) for parts in zip(self._earlier, columns, later)]
        keep = borrower_rows(self._headings, window)[:end]
        last = int(np.flatnonzero(keep)[-1:].sum())
        self._earlier = [_abridged(cells[:end], last) for cells in window]
        return keep[start:]


def _abridged(cells: Objects, last: int) -> Objects:
    if len(cells) > last + NEARBY:
        cells = np.concatenate([cells[: last + NEARBY], cells[-1:]])
    between = cells[NEARBY : max(last - NEARBY, 0)]
    if not len(between):
        return cells
    figures = between[floats_among(between)].astype(float) if cells.dtype == object else between
    summary = cells[last : last + 1].copy()
    if np.isfinite(figures).any():
        summary[0] = float(np.nansum(figures))
    return np.concatenate([cells[:NEARBY], summary, cells[last - NEARBY :]])
