"""A cell function's result, in the form in which our VBA takes it."""

import datetime as dt
import math
from typing import Any

import numpy as np

from creditcell.values.cells import CellError
from creditcell_addin.excel.error_values import NOT_AVAILABLE, NUMBERS

LONGEST_TEXT = 255
"""Longer text in an array can turn the whole result into #VALUE!."""


class Answer(list[list[object]]):
    """Rows of floats, text and booleans, with each error as the int that CVErr takes.

    They are lists because COM would take a tuple for a result followed by output arguments.
    """


def answer_of(result: Any) -> Answer:
    """
    >>> answer_of([("Rows", 3), ("AUC", math.nan), ("Note",)])
    [['Rows', 3.0], ['AUC', 2042], ['Note', '']]
    """
    if isinstance(result, Answer):
        return result
    if isinstance(result, np.ndarray):
        result = result.tolist()
    if not isinstance(result, list | tuple):
        return Answer([[result if isinstance(result, str) else _sendable(result)]])
    width = max(map(len, result), default=0)
    rows = [[*map(_sendable, row), *[""] * (width - len(row))] for row in result]
    return Answer(rows if width else [[""]])


def shortened(texts: list[str]) -> list[str]:
    if max(map(len, set(texts)), default=0) <= LONGEST_TEXT:
        return texts
    return list(map(_short, texts))


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


def _sendable(cell: Any) -> object:
    if isinstance(cell, str):
        return _short(str(cell))
    if cell is None:
        return ""
    if isinstance(cell, CellError):
        return NUMBERS[cell.value]
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, dt.date):  # A function cannot format its cell, so a date goes as text.
        return cell.isoformat()[:10]
    return float(cell) if math.isfinite(cell) else _sendable(NOT_AVAILABLE)
