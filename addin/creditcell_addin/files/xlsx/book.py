"""An .xlsx or .xlsm file as a `Book`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from creditcell.table import UNSETTLED
from creditcell.values.cells import CellError, as_array
from creditcell_addin.files.cell_values import grid_of
from creditcell_addin.files.faults import reading
from creditcell_addin.files.xlsx.loading import Loader
from creditcell_addin.files.xlsx.markup import unescaped
from creditcell_addin.files.xlsx.sheet_xml import Outline
from creditcell_addin.files.xlsx.survey import Survey, survey
from creditcell_addin.files.xlsx.tables import tables_of
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import Layout
from creditcell_addin.sheets.grid import Grid

NEVER_CALCULATED = CellError("a formula that was never calculated")


class XlsxBook:
    implied = UNSETTLED

    def __init__(self, source: bytes | Loader, path: Path | None = None) -> None:
        self._loader = Loader(source) if isinstance(source, bytes) else source
        self.data, self.path = self._loader.data, path
        self._package, self._workbook = self._loader.package, self._loader.workbook
        self.sheets: Sequence[str] = list(self._workbook.parts)
        self.hidden_sheets = self._workbook.hidden_sheets
        self.taken_sheet_names = self._workbook.sheet_names
        self.sheets_are_locked = self._workbook.sheets_are_locked
        self.names = self._workbook.names
        self._grids: dict[str, Grid] = {}
        self._surveys: dict[str, Survey] = {}
        self._layouts: dict[str, Layout] = {}

    def grid(self, sheet: str) -> Grid:
        if sheet not in self._grids:
            with reading(self.path):
                loading = self._loader.take(sheet)
                uncalculated = self._survey(sheet).uncalculated
                self._grids[sheet] = _with_errors(grid_of(*loading.result()), uncalculated)
        return self._grids[sheet]

    def _survey(self, sheet: str) -> Survey:
        if sheet not in self._surveys:
            with reading(self.path), self._package.open(self._workbook.parts[sheet]) as file:
                self._surveys[sheet] = survey(file, self._workbook.zero_is_placeholder)
        return self._surveys[sheet]

    def layout(self, sheet: str) -> Layout:
        if sheet not in self._layouts:
            found = self._survey(sheet)
            with reading(self.path):
                tables = tables_of(self._package, self._workbook.parts[sheet])
            self._layouts[sheet] = Layout(tables, found.filter, found.protected)
        return self._layouts[sheet]

    def formulas(self, sheet: str, area: Area) -> Mapping[tuple[int, int], str]:
        return {
            (row, column): text and unescaped(text)
            for column, rows in self._survey(sheet).formulas.items()
            if column in area.columns
            for row, text in rows.items()
            if area.top <= row <= area.bottom
        }

    def outlines(self, sheet: str) -> Sequence[Outline | None]:
        return self._survey(sheet).outlines

    def has_merged_cells(self, sheet: str, area: Area) -> bool:
        return any(map(area.overlaps, self._survey(sheet).merged))


def _with_errors(grid: Grid, uncalculated: Mapping[int, Sequence[int]]) -> Grid:
    """Mark the formulas that have no result, which the reader gives as empty or leaves out."""
    if not uncalculated:
        return grid
    rows = sorted({*grid.row_numbers}.union(*uncalculated.values()))
    numbers = sorted({*grid.column_numbers, *uncalculated})
    columns = {number: np.full(len(rows), None) for number in numbers}
    places = np.searchsorted(rows, grid.row_numbers)
    for number, cells in zip(grid.column_numbers, grid.columns):
        columns[number][places] = as_array(cells)
    for number, marked in uncalculated.items():
        columns[number][np.searchsorted(rows, marked)] = NEVER_CALCULATED
    return Grid(grid.sheet, list(columns.values()), rows, numbers)
