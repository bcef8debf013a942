"""Writing columns in few blocks: each write is a slow trip between Python and Excel."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from creditcell_addin.excel.blocks import as_rows, as_typed, cells_of
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import PutColumn

_FONT = ("name", "size", "bold", "italic", "color")
_TEXT_FORMAT = "@"


def write_columns(sheet: Any, edits: Sequence[PutColumn]) -> None:
    for group in _side_by_side(edits):
        rows = np.asarray(group[0].rows)
        area = Area(int(rows[0]), group[0].column, int(rows[-1]), group[-1].column)
        block = np.full((len(area.rows), len(group)), "", dtype=object)
        for place, edit in enumerate(group):
            values = edit.values.tolist() if isinstance(edit.values, np.ndarray) else edit.values
            block[rows - area.top, place] = list(map(as_typed, values))
        for part in _around_others(sheet, area, rows):
            _write(sheet, part, group, block[part.top - area.top : part.bottom - area.top + 1])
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


def _write(sheet: Any, area: Area, group: list[PutColumn], block: Any) -> None:
    cells = cells_of(sheet, area)
    before = cells.number_format
    for place, edit in enumerate(group):
        column = area.column(place)
        if edit.number_format or before in (_TEXT_FORMAT, None):
            _set_format(cells_of(sheet, column), edit.number_format)
    cells.value = block.tolist()
    for like in {edit.like for edit in group} - {None}:
        places = [place for place, edit in enumerate(group) if edit.like == like]
        whole = len(places) == len(group)
        for part in [area] if whole else map(area.column, places):
            _copy_look(sheet, Area.at(area.top, like or 0), part)


def _set_format(cells: Any, wanted: str | None) -> None:
    """A cell formatted as text would keep the apostrophe that marks text, and spoil a number."""
    if wanted not in (None, _TEXT_FORMAT):
        cells.number_format = wanted
    elif cells.number_format in (_TEXT_FORMAT, None):
        cells.number_format = "General"


def _copy_look(sheet: Any, source: Area, target: Area) -> None:
    """Without the clipboard. Only what differs is set, so that a table's style still shows."""
    model, first = cells_of(sheet, source), cells_of(sheet, Area.at(target.top, target.left))
    cells = cells_of(sheet, target)
    for name in _FONT:
        if (wanted := getattr(model.font, name)) not in (None, getattr(first.font, name)):
            setattr(cells.font, name, wanted)
    if (fill := model.color) != first.color:
        cells.color = fill
    rule = model.borders["edge_bottom"]
    if (style := rule.line_style) not in (None, "none"):
        sides = ["edge_bottom"] + ["inside_horizontal"] * (len(target.rows) > 1)
        cells.borders.set(sides, line_style=style, weight=rule.weight, color=rule.color)
