"""Blocks of cells to and from Excel, through xlwings' `Range`."""

import datetime as dt
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from creditcell.arrays import Objects
from creditcell.values.cells import CellError, Cells, Headed, as_array, map_distinct
from creditcell_addin.excel.error_values import with_errors
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.grid import Grid

_CELLS_AT_ONCE = 500_000
"""One Apple event cannot carry many more."""
_READ_WITHOUT_LOOKING = 4_000_000
_HEAD = 200
"""Rows that may hold titles and headings, above a column of numbers."""


def cells_of(sheet: Any, area: Area) -> Any:
    return sheet.range(area.fixed)


def area_of(cells: Any) -> Area:
    top, left, (height, width) = cells.row - 1, cells.column - 1, cells.shape
    return Area(top, left, top + height - 1, left + width - 1)


def as_rows(read: Any, area: Area) -> Sequence[Sequence[Any]]:
    """Excel drops the dimensions of a single cell, and on macOS those of a row or a column."""
    if not isinstance(read, tuple | list):
        return [[read]]
    if isinstance(read[0], tuple | list):
        return read
    return [read] if area.top == area.bottom else [[cell] for cell in read]


def read_grid(sheet: Any, is_empty: Callable[[Area], bool]) -> Grid:
    used = area_of(sheet.used_range)
    row_spans, column_spans = [used.rows], [used.columns]
    if len(used.rows) * len(used.columns) > _READ_WITHOUT_LOOKING:
        # A format or a stray cell far away stretches the used range over billions of cells.
        row_spans = _filled(
            used.rows, 4096, lambda span: is_empty(used._replace(top=span[0], bottom=span[-1]))
        )
        column_spans = _filled(
            used.columns, 32, lambda span: is_empty(used._replace(left=span[0], right=span[-1]))
        )
    columns: list[Cells] = []
    for span in column_spans:
        step = max(_CELLS_AT_ONCE // len(span), 1)
        parts = [
            _read(sheet, Area(top, span[0], min(top + step - 1, rows[-1]), span[-1]))
            for rows in row_spans
            for top in rows[::step]
        ]
        columns += map(_joined, zip(*parts))
    return Grid(sheet.name, columns, [*chain(*row_spans)], [*chain(*column_spans)])


def _filled(lines: range, fewest: int, is_empty: Callable[[range], bool]) -> list[range]:
    """The runs of rows or columns that hold something, each with an empty one after it."""

    def halves(span: range) -> Iterator[range]:
        if is_empty(span):
            return
        if len(span) <= fewest:
            yield span
        else:
            yield from halves(span[: len(span) // 2])
            yield from halves(span[len(span) // 2 :])

    runs: list[range] = []
    for span in halves(lines):
        start = runs.pop().start if runs and runs[-1].stop >= span.start else span.start
        runs.append(range(start, min(span.stop + 1, lines.stop)))
    return runs


def _read(sheet: Any, area: Area) -> Sequence[Sequence[Any]]:
    """The area's columns."""
    cells, width = cells_of(sheet, area), len(area.columns)

    def columns_of(read: Any) -> list[list[Any]]:
        flat = list(chain.from_iterable(as_rows(read, area)))
        return [flat[place::width] for place in range(width)]

    columns = columns_of(cells.raw_value)
    if type(cells.impl).__module__ == "xlwings._xlmac":
        exact, shown = (columns_of(x.get()) for x in (cells.api.value2, cells.api.string_value))
        return [list(map(_mac_cell, *column)) for column in zip(columns, exact, shown)]
    exactly = cache(lambda: columns_of(cells.api.Value2))
    for place, column in enumerate(columns):
        kinds = set(map(type, column))
        if Decimal in kinds:  # A value read as currency has been cut to four decimals.
            pairs = zip(column, exactly()[place])
            column = [fine if type(cell) is Decimal else cell for cell, fine in pairs]
        if any(issubclass(kind, dt.datetime) for kind in kinds):
            column = [_plain_date(one) if isinstance(one, dt.datetime) else one for one in column]
        columns[place] = with_errors(column) if int in kinds else column
    return columns


def _joined(parts: Sequence[Sequence[Any]]) -> Cells:
    cells = list(chain.from_iterable(parts))
    if len(cells) <= _HEAD:
        return cells
    head, body = np.fromiter(cells[:_HEAD], object), as_array(cells[_HEAD:])
    return np.concatenate([head, body]) if body.dtype == object else Headed(head, body)


def _plain_date(marked: dt.datetime) -> dt.datetime:
    """COM marks every date as UTC, though a cell has no time zone."""
    return dt.datetime.combine(marked.date(), marked.time())


def _mac_cell(value: Any, exact: Any, shown: Any) -> Any:
    """Apple events give an error cell no value, so only what it shows tells it from a blank."""
    if isinstance(value, dt.datetime):
        return value
    if isinstance(exact, bool | float) or (isinstance(exact, str) and exact):
        return exact
    if isinstance(exact, int):
        return float(exact)
    return CellError(shown) if isinstance(shown, str) and shown.startswith("#") else None


def write(sheet: Any, area: Area, rows: Sequence[Sequence[Any]]) -> None:
    """Write cells that `as_typed` has made ready. xlwings' converters would visit each again."""
    step = max(_CELLS_AT_ONCE // len(area.columns), 1)
    for start in range(0, len(rows), step):
        part = rows[start : start + step]
        top = area.top + start
        cells_of(sheet, area._replace(top=top, bottom=top + len(part) - 1)).raw_value = part


def all_as_typed(values: Cells) -> Objects:
    cells = as_array(values)
    if cells.dtype.kind != "f":
        return np.fromiter(map_distinct(as_typed, cells.tolist()), object, len(cells))
    typed = cells.astype(object)
    typed[~np.isfinite(cells)] = ""
    return typed


def as_typed(value: Any) -> Any:
    """What must be written for a cell to hold a value: Excel parses text as if it were typed.

    >>> [as_typed(value) for value in ("00123", "=1+1", CellError("#N/A"), math.nan, 2)]
    ["'00123", "'=1+1", '#N/A', '', 2.0]
    """
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else ""
    if isinstance(value, str):
        return value and "'" + value
    if value is None or isinstance(value, CellError):
        return str(value or "")
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, dt.date):
        time = value.time() if isinstance(value, dt.datetime) else dt.time()
        # COM would move a time that is not marked as UTC, and Apple events take no mark.
        return dt.datetime.combine(value, time, None if sys.platform == "darwin" else dt.UTC)
    return as_typed(float(value))
