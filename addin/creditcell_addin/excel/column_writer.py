"""Writing columns in few blocks: each write is a slow trip between Python and Excel."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from creditcell_addin.excel.blocks import all_as_typed, as_rows, cells_of, write
from creditcell_addin.excel.looks import ACROSS
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import PutColumn

T = TypeVar("T")


def write_columns(sheet: Any, edits: Sequence[PutColumn], macro: Callable[..., Any]) -> None:
    for group in _side_by_side(edits):
        rows = np.asarray(group[0].rows)
        area = Area(int(rows[0]), group[0].column, int(rows[-1]), group[-1].column)
        block = np.full((len(area.rows), len(group)), "", dtype=object)
        for place, edit in enumerate(group):
            block[rows - area.top, place] = all_as_typed(edit.values)
        for part in _around_others(sheet, area, rows):
            for run, (code, side) in _runs(part, [(one.number_format, one.align) for one in group]):
                macro("Format", run.fixed, "" if code in (None, "@") else code, ACROSS[side])
            write(sheet, part, block[part.top - area.top :][: len(part.rows)].tolist())
            for run, like in _runs(part, [edit.like for edit in group]):
                if like is not None:
                    macro("CopyLook", Area.at(part.top, like).fixed, run.fixed)
    for edit in edits:
        if edit.width is not None:
            cells_of(sheet, Area.at(0, edit.column)).column_width = edit.width


def _side_by_side(edits: Sequence[PutColumn]) -> list[list[PutColumn]]:
    """Edits to neighbouring columns over the same rows. No edit overtakes one on its cells."""
    groups: list[list[PutColumn]] = []
    for edit in (edit for edit in edits if len(edit.rows)):
        for group in reversed(groups):
            if group[-1].column + 1 == edit.column and np.array_equal(group[0].rows, edit.rows):
                group.append(edit)
                break
            if group[0].column <= edit.column <= group[-1].column and _meet(group[0], edit):
                groups.append([edit])
                break
        else:
            groups.append([edit])
    return groups


def _meet(one: PutColumn, other: PutColumn) -> bool:
    return bool(one.rows[0] <= other.rows[-1] and other.rows[0] <= one.rows[-1])


def _around_others(sheet: Any, area: Area, rows: Any) -> Iterator[Area]:
    """The area in as few parts as leave alone whatever stands in the rows that are not ours."""
    kept: list[int] = []
    if len(rows) < len(area.rows):
        held = as_rows(cells_of(sheet, area).formula, area)
        gaps = np.setdiff1d(area.rows, rows).tolist()
        kept = [row for row in gaps if any(cell not in ("", None) for cell in held[row - area.top])]
    for above, below in zip([area.top - 1, *kept], [*kept, area.bottom + 1]):
        if below - above > 1:
            yield area._replace(top=above + 1, bottom=below - 1)


def _runs(area: Area, settings: Sequence[T]) -> Iterator[tuple[Area, T]]:
    """The area in runs of columns that have the same setting."""
    left = area.left
    for setting, run in groupby(settings):
        width = len(list(run))
        yield area._replace(left=left, right=left + width - 1), setting
        left += width
