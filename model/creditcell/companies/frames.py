"""Statements as Python users hold them: data frames, or rows of cells."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.companies.lines import Sheet
from creditcell.errors import CreditcellError

if TYPE_CHECKING:
    from pandas import DataFrame


def sheets_of(statements: Any) -> list[Sheet]:
    """From a DataFrame or rows of cells, or a mapping of sheet names to either."""
    named = statements.items() if isinstance(statements, Mapping) else [("", statements)]
    return [_sheet(str(name), one) for name, one in named]


def _sheet(name: str, rows: Any) -> Sheet:
    if hasattr(rows, "iloc") and rows.ndim == 2:
        return _from_frame(name, rows)
    if isinstance(rows, np.ndarray):
        rows = rows.tolist()
    if not isinstance(rows, Sequence) or not all(isinstance(row, list | tuple) for row in rows):
        raise CreditcellError(
            "Give statements as a DataFrame or a list of rows, or as a dict of them by sheet name, "
            f"not as {type(rows).__name__}."
        )
    return Sheet.of(name, rows)


def _from_frame(name: str, frame: "DataFrame") -> Sheet:
    labels = frame.index
    if labels.dtype.kind not in "iu" or labels.name or (len(labels) and labels.min() > 1900):
        frame = frame.reset_index(allow_duplicates=True)
    headings: list[Any] = list(frame.columns)
    counted = headings == list(range(len(headings)))
    headings = ["" if counted or str(one).startswith("Unnamed: ") else one for one in headings]
    columns = [[heading, *cells.tolist()] for heading, (_, cells) in zip(headings, frame.items())]
    where = f"{name}, " if name else ""

    def address(row: int, column: int) -> str:
        heading = f"column {headings[column] or column + 1}"
        return f"{where}row {labels[row - 1]}, {heading}" if row else where + heading

    return Sheet(name, columns, address)
