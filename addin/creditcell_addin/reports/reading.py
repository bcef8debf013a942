"""The table that a report is about."""

from dataclasses import replace

from creditcell.headings import heading_key
from creditcell.table import Table
from creditcell_addin.lending.typed_over import Shown
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.found import Found

_EARLIER_RESULTS = ("PD", "Score", "Rating", "Previous rating", "Final rating")


def with_earlier_results(book: Book, found: Found) -> Table:
    """The table with the PDs and ratings that we wrote before, to compare with today's."""
    table, grid, shown = found.table, book.grid(found.sheet), Shown(book, found)
    headings, columns = list(table.headings), list(table.columns)
    for own in found.own:
        heading = str(grid.cell(own.row, own.column) or "")
        if own.result in _EARLIER_RESULTS and heading_key(heading) not in map(
            heading_key, headings
        ):
            headings.append(heading)
            columns.append(shown.cells(own.result))
    last = len(table.headings) - 1
    return replace(
        table,
        headings=tuple(headings),
        columns=columns,
        address=lambda row, column: (
            table.address(row, column) if column <= last else f"row {found.rows[row] + 1}"
        ),
    )
