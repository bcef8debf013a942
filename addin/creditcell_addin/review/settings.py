"""The review's settings: named cells, on a sheet that the first review adds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from creditcell.errors import CreditcellError
from creditcell.values.cells import is_blank
from creditcell_addin.review.identifiers import written
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.book import Book, named_area, named_value
from creditcell_addin.sheets.edits import DefineName, Edit, PutColumn
from creditcell_addin.sheets.found import Found
from creditcell_addin.sheets.marks import PREFIX, put_own_page, sheet_for
from creditcell_addin.sheets.page import Page

USUAL_LGD = 0.45
REVIEWED_TABLE = PREFIX + "reviewed"
LAST_RECORD = PREFIX + "last_record"
"""Holds the file name of the last audit record, which starts with its date."""


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    about: str

    def text(self, book: Book) -> str:
        value = named_value(book, self.name)
        return "" if is_blank(value) else written(value) or str(value)


_FOUND = 'Leave it empty to find it by its heading, or type "none".'
IDENTIFIER = Setting(
    "CreditIdentifier", "Identifier", "The column that tells one borrower from another."
)
EXPOSURE = Setting("CreditExposure", "Exposure", f"The column of amounts owed. {_FOUND}")
FLAG = Setting("CreditDefaultFlag", "Default flag", f"A column of 1 or Yes for default. {_FOUND}")
DAYS = Setting("CreditDaysPastDue", "Days past due", f"90 days or more is a default. {_FOUND}")
LGD = Setting(
    "CreditLGD", "Loss given default", "A share, or the heading of a column that holds it."
)
AUDIT = Setting(
    "CreditAudit", "Audit folder", "Holds the history. Keep it with this workbook, and back it up."
)
_SETTINGS = (IDENTIFIER, EXPOSURE, FLAG, DAYS, LGD, AUDIT)


def identifier_of(book: Book) -> str | None:
    return IDENTIFIER.text(book) or None


def is_loan_book(book: Book, found: Found) -> bool:
    """Whether this is the table that was reviewed last."""
    return bool(named_value(book, REVIEWED_TABLE) == str(found.number))


def settings_edits(book: Book, changed: Mapping[Setting, str]) -> Iterator[Edit]:
    """Record some settings, adding the sheet if any of its cells is gone."""
    cells = {setting: named_area(book, setting.name) for setting in _SETTINGS}
    if not all(cells.values()):
        now: dict[Setting, object] = {one: named_value(book, one.name) for one in _SETTINGS}
        now[LGD] = USUAL_LGD if now[LGD] is None else now[LGD]
        yield from _page(sheet_for(book, "review_settings", "Review settings"), now | dict(changed))
        return
    for setting, text in changed.items():
        if (cell := cells[setting]) and text != setting.text(book):
            if book.layout(cell[0]).protected:
                raise CreditcellError(f"{setting.label} has to change: unprotect {cell[0]} first.")
            yield PutColumn(cell[0], cell[1].left, [cell[1].top], [text])


def _page(sheet: str, values: Mapping[Setting, object]) -> Iterator[Edit]:
    page = Page(sheet, widths={0: 20, 1: 28, 2: 76}, landscape=True)
    page.put_title("Review settings", "Edit the shaded cells, then refresh the ratings.")
    for row, setting in enumerate(_SETTINGS, 3):
        look = styles.ENTRY.but(align="left", indent=1)
        look = look.but(number_format="0.0%") if setting is LGD else look
        page.put(row, 0, setting.label, styles.LABEL)
        yield DefineName(setting.name, page.put(row, 1, values[setting], look).on(sheet))
        page.put(row, 2, setting.about, styles.REMARK.but(indent=1, align="left"))
        page.heights[row] = 20
    yield from put_own_page(page, "review_settings")
