"""Noticing what someone has typed over the columns that a review adds."""

from collections.abc import Iterator

import numpy as np

from creditcell.validation.migration import grade_places
from creditcell.values.cells import blanks
from creditcell_addin.lending.columns import CHANGE, OVERRIDE, PREVIOUS_RATING
from creditcell_addin.lending.typed_over import Cell, Shown, Terms, typed_over
from creditcell_addin.review.rating import FORMATS
from creditcell_addin.review.records import Record
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.found import Found


def typed_over_review(book: Book, found: Found, last: Record | None, terms: Terms) -> set[Cell]:
    cells = set(_never_recorded(Shown(book, found), last)) if last else set()
    # A typed override would also put the blame on the sound final rating beside it.
    rows = {row for row, _ in cells}
    return cells | {cell for cell in typed_over(book, found, terms) if cell[0] not in rows}


def _never_recorded(shown: Shown, last: Record) -> Iterator[Cell]:
    """The cells that no borrower of that PD had in the last record.

    Rows are matched by PD, since an extract may have been pasted over the identifiers.
    """
    pd_now, pd_then = (
        np.nan_to_num(pd, nan=blank, posinf=2).round(11)
        for pd, blank in ((shown.numbers("PD"), 3), (last.column("PD"), 2))
    )
    for result in (PREVIOUS_RATING, CHANGE, OVERRIDE, *FORMATS):
        if result not in shown.columns or result not in last:
            continue
        then = last.column(result)
        if result in FORMATS:
            now = shown.numbers(result)
            now, then = (np.nan_to_num(one, posinf=-1).astype(np.float32) for one in (now, then))
        else:
            texts = sorted(set(then.tolist()))
            now, then = (grade_places(one, texts) for one in (shown.cells(result), then))
        if np.array_equal(pd_now, pd_then) and np.array_equal(now, then):
            continue
        strange = np.flatnonzero(~np.isin(pd_now + 1j * now, pd_then + 1j * then))
        # A row whose PD is unknown was cleared or came from elsewhere; the other checks judge it.
        strange = strange[np.isin(pd_now[strange], pd_then)]
        rows = shown.found.rows[strange[~blanks(shown.cells(result)[strange])]]
        yield from ((row, shown.columns[result]) for row in rows.tolist())
