"""How far a table reaches from its header."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from creditcell.arrays import Indices
from creditcell.headings import heading_key
from creditcell.values.categories import read_category
from creditcell.values.cells import as_array, blanks, is_blank
from creditcell_addin.sheets.addresses import MOST_ROWS, Area
from creditcell_addin.sheets.book import Book, ExcelTable
from creditcell_addin.sheets.borrower_rows import is_word
from creditcell_addin.sheets.grid import Grid


def key_of(cell: Any) -> str:
    return heading_key(read_category(cell) or "")


def table_area(book: Book, sheet: str, table: ExcelTable) -> Area:
    """An Excel table's header and data, with the rows that were added straight under it."""
    area = table.area
    if table.has_totals:
        return area._replace(bottom=area.bottom - 1)
    below = book.grid(sheet).within(area._replace(top=area.bottom + 1, bottom=MOST_ROWS))
    bottom = area.bottom
    for row, cells in zip(below.row_numbers, zip(*below.columns)):
        if row > bottom + 1 or all(map(is_blank, cells)):
            break
        bottom = row
    # Excel calls a table over merged cells damaged.
    added = range(area.bottom + 1, bottom + 1)
    bottom = area.bottom + bisect_left(
        added,
        True,
        key=lambda row: book.has_merged_cells(sheet, area._replace(top=added[0], bottom=row)),
    )
    return area._replace(bottom=bottom)


def rows_under(
    grid: Grid, table: ExcelTable | None, area: Area, tables: Sequence[ExcelTable]
) -> Indices:
    """The well-filled rows below an Excel table, which the user may think are in it."""
    if not table:
        return np.empty(0, dtype=np.intp)
    top = max(area.bottom, table.area.bottom) + 1
    ends = [one.area.top - 1 for one in tables if one.area.top >= top]
    below = grid.within(area._replace(top=top, bottom=min(ends, default=MOST_ROWS)))
    filled = np.sum([~blanks(as_array(cells)) for cells in below.columns], axis=0)
    return below.row_array.compress(filled >= max(len(below.columns) // 3, 2))


def plain_area(grid: Grid, header: Area, tables: Sequence[ExcelTable]) -> Area:
    """Spread from the known columns over their neighbours, and over a gap to columns as long."""
    top = grid.row_numbers.index(header.top)
    first, last = map(grid.column_numbers.index, (header.left, header.right))

    def reach(place: int) -> int:
        cells = grid.columns[place]
        if not is_blank(cells[-1]):
            return len(cells) - 1 - top
        return int(np.flatnonzero(~blanks(as_array(cells[top + 1 :]))).max(initial=-1)) + 1

    length = sorted(map(reach, range(first, last + 1)))[(last - first + 1) // 2]

    known = {key_of(cells[top]) for cells in grid.columns[max(first - 1, 0) : last + 2]} - {""}

    def spread(edge: int, places: range) -> int:
        for place in places:
            if any(table.area.holds(header.top, grid.column_numbers[place]) for table in tables):
                break
            headed = not is_blank(grid.columns[place][top])
            under_a_heading = top and reach(place) and is_word(grid.columns[place][top - 1])
            adjoins = abs(grid.column_numbers[place] - grid.column_numbers[edge]) == 1
            as_long = abs(reach(place) - length) <= length // 10 and length > 0
            if not adjoins and key_of(grid.columns[place][top]) in known:
                break  # Another table like this one.
            if (adjoins and (headed or as_long or under_a_heading)) or (headed and as_long):
                edge = place
            elif headed:
                break
        return edge

    left = spread(first, range(first - 1, -1, -1))
    right = spread(last, range(last + 1, len(grid.columns)))
    return Area(
        header.top, grid.column_numbers[left], grid.row_numbers[-1], grid.column_numbers[right]
    )
