"""Checking a file's format and size, and reading a workbook's bytes.

NumPy is not imported here, so that a long sheet can be loading while everything else is.
"""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell_addin.files.faults import encrypted, reading
from creditcell_addin.files.xlsx.loading import Loader

EDITABLE = (".xlsx", ".xlsm")
WORKBOOKS = (*EDITABLE, ".xls", ".xlsb", ".ods")
TEXT = (".csv", ".tsv", ".txt", ".gz")
MOST_BYTES = 1 << 30
MOST_UNPACKED_BYTES = 4 << 30

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Fetched:
    path: Path
    content: Loader | bytes | None
    """Of an editable workbook, or of another. CSV and Parquet are left to their readers."""


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def format_of(path: Path) -> str:
    """The suffix of a file that is there and can be read."""
    suffix = path.suffix.lower()
    if path.is_dir():
        raise CreditcellError(f"{path} is a folder: name a file.")
    if not path.is_file():
        raise CreditcellError(f"There is no file at {path}.")
    if suffix == ".json":
        raise CreditcellError(f"{path} is JSON, as a model is: name a workbook or a CSV file.")
    if suffix not in (*WORKBOOKS, *TEXT, ".parquet"):
        formats = ", ".join([*WORKBOOKS, ".csv"])
        raise CreditcellError(f"{path} is of no known format: save it as {formats} or .parquet.")
    return suffix


def fetch(path: Path, load_ahead: bool = False) -> Fetched:
    if (suffix := format_of(path)) not in WORKBOOKS:
        return Fetched(path, None)
    with reading(path):
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(path, f"is over {MOST_BYTES >> 30} GB")
        if not (data := path.read_bytes()):
            raise CreditcellError(f"{path} is empty.")
        actual = _true_format(path, data)
        if actual != (".xlsx" if suffix in EDITABLE else suffix):
            raise CreditcellError(
                f"{path} is mislabelled: it is {actual}, so rename it or save it anew."
            )
        if suffix not in EDITABLE:
            return Fetched(path, data)
        loader = Loader(data)
        if load_ahead:
            loader.start_longest()
        return Fetched(path, loader)


def _too_large(path: Path, how: str) -> CreditcellError:
    return CreditcellError(f"{path} {how}: save it as CSV or Parquet.")


def _true_format(path: Path, data: bytes) -> str:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted(path)
        return ".xls"
    if not data.startswith(b"PK"):
        return "not a workbook but text or a web page"
    members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
        raise _too_large(path, f"unpacks to over {MOST_UNPACKED_BYTES >> 30} GB")
    if any(member.flag_bits & 1 for member in members):
        raise encrypted(path)
    names = {member.filename.lower() for member in members}
    return ".xlsb" if "xl/workbook.bin" in names else ".ods" if "mimetype" in names else ".xlsx"
