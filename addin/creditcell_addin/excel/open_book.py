"""A workbook that is open in Excel, as a `Book`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import starmap, zip_longest
from operator import ne
from pathlib import Path
from typing import Any

from creditcell_addin.excel.blocks import area_of, as_rows, cells_of, read_grid
from creditcell_addin.excel.folders import local_path
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import ExcelTable, Layout
from creditcell_addin.sheets.grid import Grid

_SEPARATOR = "\x1f"
_VISIBLE = (True, -1)


class OpenBook:
    def __init__(self, workbook: Any, macro: Callable[..., Any]) -> None:
        self._workbook = workbook
        self._name: str = workbook.name
        self._macro = macro
        self._grids: dict[str, Grid] = {}
        self._layouts = cache(self._read_layout)

    @cached_property
    def path(self) -> Path | None:
        return local_path(self._macro("FullName", self._name))

    @cached_property
    def sheets(self) -> Sequence[str]:
        return [sheet.name for sheet in self._workbook.sheets]

    @cached_property
    def hidden_sheets(self) -> frozenset[str]:
        return hidden_sheets(self._workbook)

    @cached_property
    def taken_sheet_names(self) -> Sequence[str]:
        return self._listed("SheetNames")

    @cached_property
    def sheets_are_locked(self) -> bool:
        return bool(self._macro("IsLocked", self._name))

    @cached_property
    def names(self) -> Mapping[str, str]:
        fields = self._listed("Names")
        return {_unquoted(name): text[1:] for name, text in zip(fields[::2], fields[1::2])}

    def grid(self, sheet: str) -> Grid:
        if sheet not in self._grids:
            self._grids[sheet] = self._read_grid(sheet)
        return self._grids[sheet]

    def layout(self, sheet: str) -> Layout:
        return self._layouts(sheet)

    def formulas(self, sheet: str, area: Area) -> Mapping[tuple[int, int], str]:
        grid = self.grid(sheet).within(area)
        if not (grid.row_numbers and grid.column_numbers):
            return {}
        rows, columns = grid.row_numbers, grid.column_numbers
        used = Area(rows[0], columns[0], rows[-1], columns[-1])
        texts = as_rows(cells_of(self._workbook.sheets[sheet], used).formula, used)
        return {
            (row, column): text[1:]
            for row, cells in zip(used.rows, texts)
            for column, text in zip(used.columns, cells)
            # Text that starts with "=" reads the same as a formula and as a value.
            if isinstance(text, str) and text[:1] == "=" and text != grid.cell(row, column)
        }

    def has_merged_cells(self, sheet: str, area: Area) -> bool:
        """Excel answers neither yes nor no if only some cells are merged."""
        return cells_of(self._workbook.sheets[sheet], area).merge_cells is not False

    def changed_sheets(self) -> list[str]:
        """Those that no longer hold what was read from them."""
        return [
            sheet
            for sheet, grid in self._grids.items()
            if any(starmap(ne, zip_longest(grid.filled(), self._read_grid(sheet).filled())))
        ]

    def _listed(self, macro: str) -> list[str]:
        return str(self._macro(macro, self._name) or "").split(_SEPARATOR)[:-1]

    def _read_grid(self, sheet: str) -> Grid:
        is_empty = partial(self._macro, "IsEmpty", self._name, sheet)
        return read_grid(self._workbook.sheets[sheet], lambda area: is_empty(area.fixed))

    def _read_layout(self, sheet: str) -> Layout:
        tables = tuple(
            ExcelTable(table.name, area_of(table.range), bool(table.show_totals))
            for table in self._workbook.sheets[sheet].tables
            if table.show_headers
        )
        filtered = self._macro("FilterRange", self._name, sheet)
        protected = bool(self._macro("IsProtected", self._name, sheet))
        return Layout(tables, Area.parse(filtered) if filtered else None, protected)


def hidden_sheets(workbook: Any) -> frozenset[str]:
    return frozenset(one.name for one in workbook.sheets if one.visible not in _VISIBLE)


def _unquoted(name: str) -> str:
    """
    >>> _unquoted("'Bob''s loans'!Rate"), _unquoted("Rate")
    ("Bob's loans!Rate", 'Rate')
    """
    sheet, mark, local = name.rpartition("!")
    return (sheet[1:-1].replace("''", "'") if sheet[:1] == "'" else sheet) + mark + local
