"""Opening a data file of any format as a `Book`."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from creditcell.errors import CreditcellError
from creditcell.table import UNSETTLED, Table
from creditcell.values.conventions import Conventions
from creditcell_addin.files.cell_values import grid_of, load_sheet
from creditcell_addin.files.faults import encrypted, reading
from creditcell_addin.files.values_book import ValuesBook
from creditcell_addin.files.xlsx.book import XlsxBook
from creditcell_addin.sheets.finding import find_table, without_results
from creditcell_addin.sheets.grid import Grid

FileBook = XlsxBook | ValuesBook

EDITABLE = (".xlsx", ".xlsm")
WORKBOOKS = (*EDITABLE, ".xls", ".xlsb", ".ods")
TEXT = (".csv", ".tsv", ".txt", ".gz")
MOST_BYTES = 1 << 30
MOST_UNPACKED_BYTES = 4 << 30

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def format_of(path: Path) -> str:
    """The suffix of a file that is there and can be read."""
    suffix = path.suffix.lower()
    if not path.is_file():
        raise CreditcellError(f"There is no file at {path}.")
    if suffix not in (*WORKBOOKS, *TEXT, ".parquet"):
        formats = ", ".join([*WORKBOOKS, ".csv"])
        raise CreditcellError(f"{path} is of no known format: save it as {formats} or .parquet.")
    return suffix


def open_book(path: Path, stated: Conventions = UNSETTLED) -> FileBook:
    if (suffix := format_of(path)) in WORKBOOKS:
        with reading(path):
            return _open_workbook(path, suffix)
    reader = import_module(f"{__package__}.{'delimited' if suffix in TEXT else 'parquet'}")
    grid, implied = reader.read_grid(path, stated)
    sheet = re.sub(r"[\[\]:*?/\\']", " ", path.name.partition(".")[0])[:31].strip() or "Data"
    return ValuesBook(path, [sheet], lambda _: replace(grid, sheet=sheet), implied=implied)


def read_table(
    path: Path,
    wanted: Sequence[str],
    where: str | None = None,
    stated: Conventions = UNSETTLED,
    assumed: Conventions = UNSETTLED,
) -> Table:
    """The borrowers in the table that has the wanted columns, without any results of ours."""
    book = open_book(path, stated)
    found = find_table(book, wanted, where, stated, book.implied.otherwise(assumed))
    return without_results(found.table, wanted)


def _open_workbook(path: Path, suffix: str) -> FileBook:
    if path.stat().st_size > MOST_BYTES:
        raise CreditcellError(f"{path} is over {MOST_BYTES >> 30} GB: save it as CSV or Parquet.")
    data = path.read_bytes()
    actual = _true_format(path, data)
    if actual != (".xlsx" if suffix in EDITABLE else suffix):
        raise CreditcellError(
            f"{path} is mislabelled: it is {actual}, so rename it or save it anew."
        )
    if suffix in EDITABLE:
        return XlsxBook(data, path)

    def read(sheet: str) -> Grid:
        with reading(path):
            return grid_of(load_sheet(data, sheet))

    listed = CalamineWorkbook.from_filelike(io.BytesIO(data)).sheets_metadata
    sheets = [one.name for one in listed if one.typ == SheetTypeEnum.WorkSheet]
    hidden = frozenset(one.name for one in listed if one.visible != SheetVisibleEnum.Visible)
    return ValuesBook(path, sheets, read, hidden)


def _true_format(path: Path, data: bytes) -> str:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted(path)
        return ".xls"
    if not data.startswith(b"PK"):
        return "not a workbook but " + ("text or a web page" if data.strip() else "empty")
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        raise CreditcellError(
            f"{path} unpacks to over {MOST_UNPACKED_BYTES >> 30} GB: save it as CSV or Parquet."
        )
    if any(member.flag_bits & 1 for member in members):
        raise encrypted(path)
    names = {member.filename.lower() for member in members}
    return ".xlsb" if "xl/workbook.bin" in names else ".ods" if "mimetype" in names else ".xlsx"
