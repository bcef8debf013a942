"""The Overrides sheet. It is the analyst's: a refresh adds it once, and then only reads it."""

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any, NoReturn

from creditcell.errors import CreditcellError
from creditcell.frozen import Frozen
from creditcell.headings import find_columns, heading_key
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import is_blank
from creditcell.values.conventions import Conventions
from creditcell.values.dates import date_of
from creditcell.wording import listed, quoted
from creditcell_addin.review.identifiers import key_of, written
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.edits import Edit
from creditcell_addin.sheets.marks import free_sheet_name, own_sheet, put_own_page
from creditcell_addin.sheets.page import Choices, Page

HEADINGS = ("Borrower", "Grade", "Reason", "Name", "Expiry")
_ROLE, _TITLE = "overrides", "Overrides"
_READY_ROWS = 22
_EARLIEST = dt.date(1990, 1, 1)


class Override(Frozen, frozen=True):
    borrower: str
    grade: str
    reason: str
    name: str
    expiry: dt.date
    """The last day on which it holds."""


def _sheet(book: Book) -> str | None:
    """Ours, or one of the same name and headings that the analyst made or copied in."""
    alike = (sheet for sheet in book.sheets if sheet.lower() == _TITLE.lower())
    return own_sheet(book, _ROLE) or next((s for s in alike if _header(book.grid(s).rows())), None)


def _header(rows: list[list[Any]]) -> tuple[int, tuple[str, ...]] | None:
    wanted = set(map(heading_key, HEADINGS))
    for place, row in enumerate(rows):
        headings = tuple(map(written, row))
        if len(wanted.intersection(map(heading_key, headings))) > 2:
            return place, headings
    return None


def read_overrides(
    book: Book, grades: Sequence[str], as_of: dt.date, stated: Conventions, assumed: Conventions
) -> list[Override]:
    if not (sheet := _sheet(book)):
        return []
    grid = book.grid(sheet)
    rows = grid.rows()
    top, headings = _header(rows) or (0, ())
    try:
        columns = find_columns(HEADINGS, headings)
    except CreditcellError as error:
        raise CreditcellError(f"Sheet {quoted(sheet)}: {error}") from None
    used = [n for n in range(top + 1, len(rows)) if not all(is_blank(rows[n][c]) for c in columns)]
    table = Table(
        HEADINGS,
        [[rows[row][column] for row in used] for column in columns],
        lambda row, column: f"{sheet}!{grid.address(used[row], columns[column])}",
        stated,
        assumed,
    )
    return _checked(table, grades, as_of) if used else []


def _checked(table: Table, grades: Sequence[str], as_of: dt.date) -> list[Override]:
    def refuse(row: int, column: int, problem: str) -> NoReturn:
        raise CreditcellError(f"{table.address(row, column)}: {problem}.")

    by_key = {grade.lower(): grade for grade in grades}
    overrides: list[Override] = []
    in_force: dict[str, int] = {}
    for row, day in enumerate(table.numbers(4, dates=True).tolist()):
        borrower, grade, reason, name = texts = [written(cells[row]) for cells in table.columns[:4]]
        if not all(texts):
            refuse(row, texts.index(""), f"give the override's {HEADINGS[texts.index('')].lower()}")
        if not math.isfinite(day) or date_of(day) < _EARLIEST:
            refuse(row, 4, "give the override's expiry as a date, such as 2027-06-30")
        known = by_key.get((read_category(grade) or "").lower())
        if date_of(day) >= as_of:
            if not known:
                choices = listed(grades, len(grades), "or")
                refuse(row, 1, f"{quoted(grade)} is not a grade: choose {choices}")
            if (other := in_force.setdefault(key_of(borrower), row)) != row:
                twin = table.address(other, 0)
                refuse(row, 0, f"{quoted(borrower)} has an override in {twin} too: let one expire")
        overrides.append(Override(borrower, known or grade, reason, name, date_of(day)))
    return overrides


def overrides_edits(book: Book, grades: Sequence[str]) -> list[Edit]:
    return [] if _sheet(book) else overrides_sheet(free_sheet_name(book, _TITLE), grades)


def overrides_sheet(
    sheet: str, grades: Sequence[str], overrides: Sequence[Override] = ()
) -> list[Edit]:
    page = Page(sheet, widths={0: 18, 1: 11, 2: 60, 3: 24, 4: 14}, frozen=(4, 0), landscape=True)
    page.put_title(
        _TITLE, "A row for each override, with all five cells. It holds up to and on its expiry."
    )
    entry = styles.ENTRY.but(align="left", indent=1)
    looks = [*[entry.but(number_format="@")] * 4, entry.but(number_format="yyyy-mm-dd")]
    rows: list[Sequence[Any]] = [
        (o.borrower, o.grade, o.reason, o.name, o.expiry) for o in overrides
    ]
    area = page.put_table(3, 0, HEADINGS, rows + [[None] * 5] * _READY_ROWS, looks)
    if len(",".join(grades)) < 250 and not any("," in grade or '"' in grade for grade in grades):
        page.choices.append(Choices(area.column(1), tuple(grades)))
    return put_own_page(page, _ROLE)
