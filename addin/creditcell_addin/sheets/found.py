"""The table under a header: its borrowers, and where each of them is on the sheet."""

from dataclasses import dataclass, replace

import numpy as np

from creditcell.arrays import Indices, Mask
from creditcell.table import UNSETTLED, Table
from creditcell.values.categories import read_category
from creditcell.values.cells import as_array, blanks
from creditcell.values.conventions import Conventions
from creditcell.wording import counted, listed
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.book import Book, ExcelTable
from creditcell_addin.sheets.borrower_rows import borrower_rows
from creditcell_addin.sheets.extents import plain_area, rows_under, table_area
from creditcell_addin.sheets.grid import Grid
from creditcell_addin.sheets.marks import (
    OwnColumn,
)
from creditcell_addin.sheets.own_results import own_results
from creditcell_addin.sheets.totals import summing_rows


@dataclass(frozen=True)
class Header:
    """Where a table starts: a row, and the first and last columns known to belong to it."""

    sheet: str
    row: int
    left: int
    right: int

    def __str__(self) -> str:
        return f"{self.sheet}!{address(self.row, self.left)}"


@dataclass(frozen=True)
class Found:
    sheet: str
    area: Area
    """From the header to the last borrower, with our own result columns if they adjoin."""
    table: Table
    """The borrowers' rows, without our own result columns."""
    rows: Indices
    columns: tuple[int, ...]
    """The sheet's number for each row and each column of `table`."""
    skipped: Indices
    """The rows that hold something, but no borrower."""
    number: int
    """The number that marks this table as scored, or that will."""
    own: tuple[OwnColumn, ...]
    excel_table: ExcelTable | None

    def without(self, others: Mask) -> "Found":
        """With some more rows passed over."""
        rows, table = self.rows[~others], self.table
        kept = replace(
            table,
            columns=[as_array(cells)[~others] for cells in table.columns],
            address=lambda row, column: address(int(rows[row]), self.columns[column]),
        )
        area = self.area._replace(bottom=int(rows.max(initial=self.area.top)))
        skipped = np.union1d(self.skipped, self.rows[others])
        return replace(self, area=area, table=kept, rows=rows, skipped=skipped)

    @property
    def remarks(self) -> list[str]:
        return passed_over(self.skipped)


def passed_over(rows: Indices) -> list[str]:
    """A line on the rows that hold something but no borrower, if there are any."""
    numbers = listed((str(row + 1) for row in rows.tolist()), most=6)
    line = (
        f"Passed over {counted(len(rows), 'row')} as totals, notes or outside the table: {numbers}."
    )
    return [line] if len(rows) else []


def read_at(
    book: Book, header: Header, stated: Conventions = UNSETTLED, assumed: Conventions = UNSETTLED
) -> Found:
    """The table under a header."""
    sheet = header.sheet
    grid, tables = book.grid(sheet), book.layout(sheet).tables
    known = Area(header.row, header.left, header.row, header.right)
    excel_table = next((t for t in tables if t.area.holds(header.row, header.left)), None)
    area = table_area(book, sheet, excel_table) if excel_table else plain_area(grid, known, tables)
    for other in tables:
        if other.area.top > area.top and other.area.overlaps(area):
            area = area._replace(bottom=other.area.top - 1)
    number, own = own_results(book, sheet, area)
    part = grid.within(area)
    ours = {mark.column for mark in own}
    kept = [place for place, column in enumerate(part.column_numbers) if column not in ours]
    headings = tuple(_heading(grid, area.top, part.column_numbers[place]) for place in kept)
    body = [as_array(part.columns[place][1:]) for place in kept]
    all_rows = part.row_array[1:]
    keep = borrower_rows(headings, body)
    if keep.any():
        first, last = all_rows[keep][[0, -1]].tolist()
        totals = summing_rows(book, sheet, area._replace(top=first, bottom=last))
        keep[all_rows.searchsorted(totals)] = False
    rows, columns = all_rows[keep], tuple(part.column_numbers[place] for place in kept)
    others = np.flatnonzero(~keep)
    skipped = others[~np.all([blanks(cells[others]) for cells in body], axis=0)]
    table = Table(
        headings,
        [cells[keep] for cells in body] if len(others) else body,
        lambda row, column: address(int(rows[row]), columns[column]),
        stated,
        assumed,
    )
    area = area._replace(bottom=int(rows[-1]) if len(rows) else area.top)
    left = np.append(all_rows[skipped], rows_under(grid, excel_table, area, tables))
    left = np.array(sorted(set(left.tolist())), dtype=np.intp)
    return Found(sheet, area, table, rows, columns, left, number, own, excel_table)


def _heading(grid: Grid, row: int, column: int) -> str:
    """One that is merged over two rows is stored in the upper."""
    cell = grid.cell(row, column)
    return read_category(grid.cell(row - 1, column) if cell is None else cell) or ""
