"""A sheet's values, as python-calamine reads them."""

from collections.abc import Sequence
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import python_calamine as calamine

from creditcell.arrays import Objects
from creditcell.values.cells import CellError, Cells, Headed, as_array
from creditcell_addin.sheets.grid import Grid

_NONE = np.array(None)
_HEAD = 200
_CELLS_AT_A_TIME = 20_000


def grid_of(
    sheet: calamine.CalamineSheet,
    true_rows: Sequence[int],
    true_columns: Sequence[int],
) -> Grid:
    if not sheet.start or not sheet.end:
        return Grid(sheet.name, [], [], [])
    (top, left), (bottom, right) = sheet.start, sheet.end
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None)
    blocks: list[list[Objects]] = [[] for _ in range(left, right + 1)]
    for count in chain([_HEAD], repeat(_CELLS_AT_A_TIME // len(blocks) + 100)):
        if not (block := list(islice(rows, count))):
            break
        cells, width = list(chain.from_iterable(block)), len(block[0])
        for place, column in enumerate(blocks, width - len(blocks)):
            column.append(_own_errors(as_array(cells[place::width])))
    columns = [_joined(*blocks.pop(0)) for _ in range(len(blocks))]
    return Grid(sheet.name, columns, true_rows[top : bottom + 1], true_columns[left : right + 1])


def _joined(head: Objects, *rest: Objects) -> Cells:
    blocks = [head, *rest]
    if any(block.dtype == object for block in rest):
        # One None is far quicker to deal with than many NaNs, which all differ.
        return np.concatenate(
            [np.where(one != one, _NONE, one) if one.dtype != object else one for one in blocks]
        )
    return (
        Headed(head, np.concatenate(rest))
        if rest and head.dtype == object
        else np.concatenate(blocks)
    )


def _own_errors(cells: Objects) -> Objects:
    if cells.dtype == object and calamine.CellError in set(map(type, cells.tolist())):
        cells[:] = list(map(_own_error, cells.tolist()))
    return cells


def _own_error(cell: Any) -> Any:
    return CellError(cell.value) if isinstance(cell, calamine.CellError) else cell
