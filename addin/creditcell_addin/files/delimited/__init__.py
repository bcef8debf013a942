"""CSV and its relatives, gzipped or not."""

from pathlib import Path

import pyarrow as pa

from creditcell.arrays import Objects
from creditcell.table import UNSETTLED
from creditcell.values.cells import Headed, as_array
from creditcell.values.conventions import Conventions, proved_by
from creditcell.values.numbers import DecimalMark
from creditcell_addin.files.arrow_cells import (
    EITHER_WAY,
    cells_of,
    matches,
    numbers_of,
    whole,
)
from creditcell_addin.files.delimited.blocks import read_blocks
from creditcell_addin.files.delimited.dialect import dialect_of
from creditcell_addin.files.proofs import Proofs
from creditcell_addin.sheets.grid import Grid


def read_grid(path: Path, stated: Conventions = UNSETTLED) -> tuple[Grid, Conventions]:
    """The file's cells, and the conventions that its content proves or its delimiter implies."""
    dialect = dialect_of(path)
    top, *below = (block.fields for block in read_blocks(dialect))
    body = [whole(column) for column in pa.concat_tables([top[:0], *below]).columns]
    proofs = [Proofs().add(texts).texts for texts in body]
    implied = proved_by(proofs).otherwise(dialect.implied)
    columns = [
        Headed(
            above.to_numpy(),
            _cells(texts, stated.otherwise(proved_by([own])).otherwise(implied).decimal),
        )
        for above, texts, own in zip(top.columns, body, proofs)
    ]
    return Grid(path.name, columns, range(len(columns[0])), range(len(columns))), implied


def _cells(texts: pa.Array, decimal: DecimalMark | None) -> Objects:
    """A column of mostly plain numbers has them as floats, as a workbook would."""
    cells = numbers_of(texts, lambda: decimal)
    if cells.dtype == object:
        left = [cell for cell in cells.tolist() if isinstance(cell, str)]
        # Text that can be read both ways needs the rest of its column as proof.
        if 2 * len(left) > len(cells) or matches(pa.array(left), EITHER_WAY).any():
            return as_array(cells_of(texts))
    return cells
