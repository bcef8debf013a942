"""Opening a data file of any format as a `Book`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from python_calamine import SheetTypeEnum, SheetVisibleEnum

from creditcell.table import UNSETTLED, Table
from creditcell.values.conventions import Conventions
from creditcell_addin.files.cell_values import grid_of
from creditcell_addin.files.faults import reading
from creditcell_addin.files.fetching import TEXT, Fetched, fetch
from creditcell_addin.files.values_book import ValuesBook
from creditcell_addin.files.xlsx.book import XlsxBook
from creditcell_addin.files.xlsx.loading import Loader, reader_of, sheet_of
from creditcell_addin.sheets.finding import find_table
from creditcell_addin.sheets.grid import Grid
from creditcell_addin.sheets.own_results import without_results

FileBook = XlsxBook | ValuesBook


def open_book(source: Path | Fetched, stated: Conventions = UNSETTLED) -> FileBook:
    fetched = fetch(source) if isinstance(source, Path) else source
    path, content = fetched.path, fetched.content
    if isinstance(content, Loader):
        return XlsxBook(content, path)
    if content:
        return _values_of(path, content)
    module = "delimited" if path.suffix.lower() in TEXT else "parquet"
    grid, implied = import_module(f"{__package__}.{module}").read_grid(path, stated)
    sheet = re.sub(r"[\[\]:*?/\\']", " ", path.name.partition(".")[0])[:31].strip() or "Data"
    return ValuesBook(path, [sheet], lambda _: replace(grid, sheet=sheet), implied=implied)


def read_table(
    path: Path,
    wanted: Sequence[str],
    where: str | None = None,
    stated: Conventions = UNSETTLED,
    assumed: Conventions = UNSETTLED,
) -> tuple[Table, list[str]]:
    """The borrowers in the table that has the wanted columns, and a line on rows passed over."""
    book = open_book(path, stated)
    found = find_table(book, wanted, where, stated, book.implied.otherwise(assumed))
    return without_results(found.table, wanted), found.remarks


def _values_of(path: Path, data: bytes) -> ValuesBook:
    with reading(path):
        reader = reader_of(data)

    def read(sheet: str) -> Grid:
        with reading(path):
            return grid_of(*sheet_of(reader, sheet))

    listed = reader.sheets_metadata
    sheets = [one.name for one in listed if one.typ == SheetTypeEnum.WorkSheet]
    hidden = frozenset(one.name for one in listed if one.visible != SheetVisibleEnum.Visible)
    return ValuesBook(path, sheets, read, hidden)
