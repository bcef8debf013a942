"""A file whose values can be read but that cannot be edited, and its copy as a new workbook."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.table import UNSETTLED
from creditcell.values.cells import as_array
from creditcell.values.conventions import Conventions
from creditcell_addin.sheets.addresses import MOST_COLUMNS, MOST_ROWS, Area
from creditcell_addin.sheets.book import Layout
from creditcell_addin.sheets.edits import Edit, PutColumn, PutPage
from creditcell_addin.sheets.grid import Grid
from creditcell_addin.sheets.page import Page

_FORMATS = {
    dt.date: "yyyy-mm-dd",
    dt.datetime: "yyyy-mm-dd hh:mm",
    dt.time: "hh:mm:ss",
    dt.timedelta: "[h]:mm:ss",
}


class ValuesBook:
    sheets_are_locked = False

    def __init__(
        self,
        path: Path,
        sheets: Sequence[str],
        read: Callable[[str], Grid],
        hidden_sheets: frozenset[str] = frozenset(),
        implied: Conventions = UNSETTLED,
    ) -> None:
        self.path = path
        self.sheets = self.taken_sheet_names = sheets
        self.hidden_sheets = hidden_sheets
        self.names: Mapping[str, str] = {}
        self.implied = implied
        self._read = cache(read)

    def grid(self, sheet: str) -> Grid:
        return self._read(sheet)

    def layout(self, sheet: str) -> Layout:
        return Layout()

    def formulas(self, sheet: str, area: Area) -> Mapping[tuple[int, int], str]:
        return {}

    def has_merged_cells(self, sheet: str, area: Area) -> bool:
        return False

    def copy(self) -> Iterator[Edit]:
        """The edits that write every value into a new workbook."""
        for sheet in self.sheets:
            grid = self.grid(sheet)
            rows = grid.row_array
            if (
                rows.max(initial=0) >= MOST_ROWS
                or max(grid.column_numbers, default=0) >= MOST_COLUMNS
            ):
                raise CreditcellError(f"{self.path} is larger than a sheet: write CSV or Parquet.")
            page = Page(sheet, hidden=sheet in self.hidden_sheets)
            times = []
            for column, cells in zip(grid.column_numbers, grid.columns):
                lengths = sorted(len(str(cell)) for cell in cells[:200])
                page.widen(column, min(max(lengths[-2:][0], len(str(cells[0])), 8), 40) + 2)
                yield PutColumn(sheet, column, rows, cells)
                types = list(map(type, cells))
                for kind in _FORMATS.keys() & types:
                    own = np.array([one is kind for one in types])
                    times.append(
                        PutColumn(sheet, column, rows[own], as_array(cells)[own], _FORMATS[kind])
                    )
            yield from times
            yield PutPage(page)
