"""The sheet that lists every borrower who is new, departed, unscored or over their limit."""

import numpy as np

from creditcell.arrays import Indices, Objects
from creditcell_addin.lending.columns import FINAL_RATING, PREVIOUS_RATING
from creditcell_addin.review.rating import Review
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import MOST_ROWS, Area
from creditcell_addin.sheets.edits import Edit, PutColumn
from creditcell_addin.sheets.marks import put_own_page
from creditcell_addin.sheets.page import Page

ROLE = "movements"
_HEADINGS = ("What", "Borrower", PREVIOUS_RATING, FINAL_RATING, "Exposure", "Limit")
_HEADER_ROW = 3


def movements_edits(sheet: str, review: Review) -> list[Edit]:
    parts = [
        _present("New", review.new, review),
        _departed(review),
        _present("Unscored", np.flatnonzero(review.places < 0), review),
        _present("Over limit", review.breaches, review),
    ]
    columns = [np.concatenate(cells)[: MOST_ROWS - _HEADER_ROW - 1] for cells in zip(*parts)]
    area = Area(_HEADER_ROW, 0, _HEADER_ROW + max(len(columns[0]), 1), len(_HEADINGS) - 1)
    page = Page(sheet, frozen=(_HEADER_ROW + 1, 0), filter=area)
    page.widths = dict.fromkeys(area.columns, 19.0)
    page.widen(1, min(max(map(len, columns[1].tolist()), default=0), 50) + 4)
    page.put_title(
        f"Movements at {review.as_of}",
        "New, departed, unscored and over-limit borrowers. Each refresh rewrites this sheet.",
    )
    looks = [styles.TEXT] * 4 + [styles.WHOLE.but(indent=2)] * 2
    page.put_table(_HEADER_ROW, 0, _HEADINGS, [], looks)
    rows = np.arange(len(columns[0])) + _HEADER_ROW + 1
    cells = [
        PutColumn(
            sheet, place, rows, values, look.number_format, align="left" if place < 4 else "right"
        )
        for place, (values, look) in enumerate(zip(columns, looks))
    ]
    return [*put_own_page(page, ROLE, area=area), *(cells if len(rows) else [])]


def _texts(texts: list[str]) -> Objects:
    return np.array(texts, dtype=object)


def _present(what: str, rows: Indices, review: Review) -> list[Objects]:
    nothing = np.full(len(review.places), np.nan)
    exposure = nothing if review.standing.exposure is None else review.standing.exposure
    return [
        _texts([what] * len(rows)),
        _texts([review.identifiers.texts[row] for row in rows.tolist()]),
        review.columns[PREVIOUS_RATING][rows],
        review.columns[FINAL_RATING][rows],
        exposure[rows],
        review.columns.get("Limit", nothing)[rows],
    ]


def _departed(review: Review) -> list[Objects]:
    rows, previous = review.departed, review.previous
    if not previous:
        return _present("", rows, review)
    return [
        _texts(["Departed"] * len(rows)),
        _texts([previous.identifiers.texts[row] for row in rows.tolist()]),
        previous.rating[rows],
        _texts([""] * len(rows)),
        previous.exposure[rows],
        np.full(len(rows), np.nan),
    ]
