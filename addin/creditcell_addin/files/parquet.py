"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from creditcell.errors import CreditcellError
from creditcell.table import UNSETTLED
from creditcell.values.cells import Headed, as_array
from creditcell.values.conventions import Conventions
from creditcell_addin.files.arrow_cells import cells_of, whole
from creditcell_addin.sheets.grid import Grid

MOST_CELLS = 1_000_000_000
"""In a file that is read whole. Scoring reads a piece at a time, and has no limit."""


@contextmanager
def opened(path: Path) -> Iterator[pq.ParquetFile]:
    """The file, set to be read in flat memory however large its row groups are."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
        if start != b"PAR1":
            what = "is encrypted: decrypt it" if start == b"PARE" else "is not Parquet: rename it"
            raise CreditcellError(f"{path} {what} first.")
        with pq.ParquetFile(
            path, buffer_size=1 << 16, pre_buffer=False, page_checksum_verification=True
        ) as file:
            yield file
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        if reason := getattr(error, "strerror", None):
            raise CreditcellError(f"{path} cannot be read: {reason}.") from None
        raise CreditcellError(f"{path} is truncated or damaged: get a whole copy.") from None


def read_grid(path: Path, stated: Conventions = UNSETTLED) -> tuple[Grid, Conventions]:
    """The file's cells under their headings. The format implies no convention for text."""
    with opened(path) as file:
        if file.metadata.num_rows * file.metadata.num_columns > MOST_CELLS:
            raise CreditcellError(f"{path} has over {MOST_CELLS:,} cells: use a sample of it.")
        table = file.read()
        columns = [
            Headed(np.array([name], object), as_array(cells_of(whole(column))))
            for name, column in zip(table.column_names, table.columns)
        ]
    return Grid(path.name, columns, range(len(table) + 1), range(len(columns))), UNSETTLED
