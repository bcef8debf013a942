"""A sheet's raw values."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from creditcell.arrays import Indices
from creditcell.values.cells import Cells, is_blank
from creditcell_addin.sheets.addresses import Area, address


@dataclass(frozen=True)
class Grid:
    """Columns of equal length. An empty cell is None, empty text or NaN; an error is a CellError.

    A long run of empty rows or columns may be cut short, so that a stray cell far away costs
    nothing. `row_numbers` and `column_numbers` give the sheet's own number for each place.
    """

    sheet: str
    columns: Sequence[Cells]
    row_numbers: Sequence[int]
    column_numbers: Sequence[int]

    @classmethod
    def of(cls, sheet: str, rows: Sequence[Sequence[Any]], top: int = 0, left: int = 0) -> "Grid":
        columns = list(zip_longest(*rows))
        return cls(sheet, columns, range(top, top + len(rows)), range(left, left + len(columns)))

    @property
    def row_array(self) -> Indices:
        rows = self.row_numbers
        return np.arange(rows.start, rows.stop) if isinstance(rows, range) else np.array(rows, int)

    def rows(self) -> list[list[Any]]:
        return [list(row) for row in zip(*self.columns)]

    def address(self, row_place: int, column_place: int) -> str:
        return address(self.row_numbers[row_place], self.column_numbers[column_place])

    def within(self, area: Area) -> "Grid":
        rows = _span(self.row_numbers, area.top, area.bottom)
        columns = _span(self.column_numbers, area.left, area.right)
        return Grid(
            self.sheet,
            [cells[rows] for cells in self.columns[columns]],
            self.row_numbers[rows],
            self.column_numbers[columns],
        )

    def cell(self, row: int, column: int) -> Any:
        return next((value for _, _, value in self.within(Area.at(row, column)).filled()), None)

    def block(self, area: Area) -> list[list[Any]]:
        """Every row of an area, with None in its empty cells."""
        block: list[list[Any]] = [[None] * len(area.columns) for _ in area.rows]
        for row, column, value in self.within(area).filled():
            block[row - area.top][column - area.left] = value
        return block

    def filled(self) -> Iterator[tuple[int, int, Any]]:
        """The row, column and value of each cell that is not empty, column by column."""
        for column, cells in zip(self.column_numbers, self.columns):
            for row, value in zip(self.row_numbers, cells):
                if not is_blank(value):
                    yield row, column, value


def _span(numbers: Sequence[int], first: int, last: int) -> slice:
    return slice(bisect_left(numbers, first), bisect_right(numbers, last))
