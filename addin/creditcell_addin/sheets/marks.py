"""Hidden defined names that mark which sheets and columns are ours.

Excel keeps a name on its cells when the user renames a sheet or inserts a column.
"""

import re
from dataclasses import dataclass
from itertools import count

from creditcell.errors import CreditcellError
from creditcell.headings import result_key
from creditcell.wording import quoted
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.book import Book, named_area
from creditcell_addin.sheets.edits import DefineName, Edit, PutPage
from creditcell_addin.sheets.page import Page

PREFIX = "_creditcell_"
_PAGE = PREFIX + "page_"
_TABLE = PREFIX + "table_"
_COLUMN = re.compile(PREFIX + r"(\d+)_([\w.]+)")


def own_sheet(book: Book, role: str) -> str | None:
    """The sheet that plays a role, such as "policy", whatever it is called by now."""
    found = named_area(book, _PAGE + role)
    return found[0] if found else None


def own_sheets(book: Book) -> set[str]:
    roles = (name.removeprefix(_PAGE) for name in book.names if name.startswith(_PAGE))
    return {sheet for role in roles if (sheet := own_sheet(book, role))}


def sheet_for(book: Book, role: str, title: str) -> str:
    """The name for a page: that of its earlier self, or else one that no sheet has."""
    if found := named_area(book, _PAGE + role):
        sheet, area = found
        if book.layout(sheet).protected:
            raise CreditcellError(f"Sheet {quoted(sheet)} is protected: unprotect it first.")
        for row, column, _ in book.grid(sheet).filled():
            if not area.holds(row, column):
                raise CreditcellError(
                    f"Sheet {quoted(sheet)} has to be rewritten, which would lose what was typed "
                    f"in {address(row, column)}: move that to another sheet."
                )
        return sheet
    return free_sheet_name(book, title)


def free_sheet_name(book: Book, title: str) -> str:
    taken = {name.lower() for name in book.taken_sheet_names}
    names = (title if number == 1 else f"{title[:26]} ({number})" for number in count(1))
    return next(name for name in names if name.lower() not in taken)


def put_own_page(
    page: Page, role: str, activate: bool = False, area: Area | None = None
) -> list[Edit]:
    """Write a page and mark it. `area` is needed if further edits write beyond the page's cells."""
    marked = (area or page.area).around(page.area)
    return [PutPage(page, activate), DefineName(_PAGE + role, marked.on(page.name), hidden=True)]


def table_mark(number: int, sheet: str, header: Area) -> DefineName:
    return DefineName(f"{_TABLE}{number}", header.on(sheet), hidden=True)


def marked_tables(book: Book) -> dict[int, tuple[str, Area]]:
    """Where the user's own headings were in each table that has been scored, by its number."""
    numbers = (name.removeprefix(_TABLE) for name in book.names if name.startswith(_TABLE))
    found = {int(n): named_area(book, _TABLE + n) for n in numbers if n.isdecimal()}
    return {number: place for number, place in sorted(found.items()) if place}


@dataclass(frozen=True)
class OwnColumn:
    table: int
    """The same for all the result columns of one table."""
    result: str
    """Which result it holds, such as "Reason 1". Its heading may have a suffix."""
    sheet: str
    row: int
    column: int

    @property
    def name(self) -> str:
        spelt = re.sub("[^A-Za-z0-9 ]", lambda sign: f".{ord(sign[0]):x}.", self.result)
        return f"{PREFIX}{self.table}_{spelt.replace(' ', '_')}"

    @property
    def mark(self) -> DefineName:
        return DefineName(self.name, Area.at(self.row, self.column).on(self.sheet), hidden=True)


def marked_columns(book: Book) -> list[OwnColumn]:
    """Every mark that still points at a cell, whatever that cell now holds."""
    marks = []
    for name in book.names:
        if (match := _COLUMN.fullmatch(name)) and (found := named_area(book, name)):
            spelt = match[2].replace("_", " ")
            result = re.sub(r"\.([0-9a-f]{1,5})\.", lambda sign: chr(int(sign[1], 16)), spelt)
            marks.append(OwnColumn(int(match[1]), result, found[0], *found[1][:2]))
    return marks


def own_columns(book: Book, sheet: str) -> list[OwnColumn]:
    """Our columns on a sheet. One whose heading was changed has become the user's."""
    return [
        mark
        for mark in marked_columns(book)
        if mark.sheet == sheet
        and result_key(str(book.grid(sheet).cell(mark.row, mark.column))) == result_key(mark.result)
    ]
