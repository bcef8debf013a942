"""Turning whatever goes wrong in reading a workbook into one plain refusal."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from isal import isal_zlib
from python_calamine import CalamineError, PasswordError

from creditcell.errors import CreditcellError
from creditcell_addin.files.xlsx.markup import DamagedError

_DAMAGE: tuple[Any, ...] = (
    CalamineError, DamagedError, EOFError, NotImplementedError, OverflowError, ValueError,
    isal_zlib.error, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


MOST_CELLS = 100_000_000
"""In a sheet's block of used rows and columns. The reader has the same limit."""


class TooManyCellsError(Exception):
    pass


def is_too_many_cells(error: BaseException) -> bool:
    from_reader = isinstance(error, CalamineError) and "Cell limit" in str(error)
    return from_reader or isinstance(error, TooManyCellsError)


def encrypted(path: Path | None) -> CreditcellError:
    return CreditcellError(f"{path} is encrypted: save a copy without the password.")


@contextmanager
def reading(path: Path | None, os_errors: bool = True) -> Iterator[None]:
    try:
        yield
    except CreditcellError:
        raise
    except PasswordError:
        raise encrypted(path) from None
    except OSError as error:
        if not os_errors:  # They come from the file that is being written meanwhile.
            raise
        raise CreditcellError(f"{path} cannot be read: {error.strerror or error}.") from None
    except BaseException as error:
        if is_too_many_cells(error):
            raise CreditcellError(
                f"{path} has a sheet of over {MOST_CELLS:,} cells: save it as CSV or Parquet."
            ) from None
        # A fault inside the Rust reader arrives as a class that cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error).split())[:120]
        raise CreditcellError(
            f"{path} is damaged or cut short ({cause}): save it again from Excel."
        ) from None
