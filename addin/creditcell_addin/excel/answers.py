"""A cell function's result, in the form in which our VBA takes it."""

import datetime as dt
import math
from typing import Any

import numpy as np

from creditcell.values.cells import CellError
from creditcell_addin.excel.error_values import NOT_AVAILABLE, NUMBERS

LONGEST_TEXT = 255
"""Longer text in an array can turn the whole result into #VALUE!."""


def answer_of(result: Any) -> list[list[object]]:
    """Rows of floats, text and booleans, with each error as the int that CVErr takes.

    They are lists because COM would take a tuple for a result followed by output arguments.

    >>> answer_of([("Rows", 3), ("AUC", math.nan), ("Note",)])
    [['Rows', 3.0], ['AUC', 2042], ['Note', '']]
    """
    if isinstance(result, np.ndarray):
        result = result.tolist()
    if not isinstance(result, list | tuple):
        return [[result if isinstance(result, str) else _sendable(result)]]
    rows = [
        [
            cell
            if (type(cell) is str and len(cell) <= LONGEST_TEXT)
            or (type(cell) is float and cell - cell == 0)
            else _sendable(cell)
            for cell in row
        ]
        for row in result
    ]
    widths = set(map(len, rows))
    if len(widths) > 1:
        rows = [row + [""] * (max(widths) - len(row)) for row in rows]
    return rows if any(widths) else [[""]]


def _sendable(cell: Any) -> object:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return str(cell) if len(cell) <= LONGEST_TEXT else cell[: LONGEST_TEXT - 1] + "…"
    if isinstance(cell, CellError):
        return NUMBERS[cell.value]
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, dt.date):  # A function cannot format its cell, so a date goes as text.
        return cell.isoformat()[:10]
    return float(cell) if math.isfinite(cell) else _sendable(NOT_AVAILABLE)
