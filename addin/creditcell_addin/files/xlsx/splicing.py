"""Putting cells into a stream of rows."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import repeat

import numpy as np

from creditcell.values.cells import map_distinct
from creditcell_addin.files.xlsx.cell_xml import CellXml
from creditcell_addin.files.xlsx.markup import Element
from creditcell_addin.files.xlsx.sheet_xml import LastCell, Rows, SheetXml
from creditcell_addin.files.xlsx.styles_part import StylesPart
from creditcell_addin.sheets.addresses import column_number, letters
from creditcell_addin.sheets.edits import PutColumn

_NEW_ROWS_AT_A_TIME = 5000

Styles = str | tuple[str | None, ...] | None
"""The style that a row's new cells are modelled on, or one for each of them."""
Gap = tuple[str, Styles, str]
"""A row's XML before and after the block, with the styles between."""


def blocks(edits: Iterable[PutColumn]) -> list[list[PutColumn]]:
    """Group the edits that stand side by side on the same rows, keeping their order."""
    groups: list[list[PutColumn]] = []
    for edit in edits:
        last = groups[-1][-1] if groups else None
        beside = last and (last.column + 1, last.like) == (edit.column, edit.like)
        if last and beside and np.array_equal(last.rows, edit.rows):
            groups[-1].append(edit)
        elif len(edit.rows):
            groups.append([edit])
    return groups


class Splice:
    """Writes one block of columns. `share` is the first number that no shared formula has."""

    def __init__(
        self,
        block: Sequence[PutColumn],
        sheet: SheetXml,
        styles: StylesPart,
        cells: CellXml,
        share: int,
    ) -> None:
        self._block, self._sheet, self._styles, self._cells = block, sheet, styles, cells
        self._share = share
        self._numbers: list[int] = (np.asarray(block[0].rows) + 1).tolist()
        self._any_cell = f"<{sheet.prefix}c"
        self._like, self._first, self._last = block[0].like, block[0].column, block[-1].column
        self._start = sheet.cell_start
        self._opening = cache(lambda column: f'{self._any_cell} r="{letters(column)}')
        self._styled = cache(self._style_attributes)
        self._column_number = cache(column_number)

    def __call__(self, stream: Iterable[Rows]) -> Iterator[Rows]:
        done = 0
        for rows in stream:
            end = bisect_right(self._numbers, max(rows.numbers, default=0), done)
            yield self._filled(rows, done, end) if end > done else rows
            done = end
        for start in range(done, len(self._numbers), _NEW_ROWS_AT_A_TIME):
            yield self._filled(Rows([], []), start, start + _NEW_ROWS_AT_A_TIME)

    def _filled(self, rows: Rows, start: int, end: int) -> Rows:
        numbers = self._numbers[start:end]
        labels = list(map(str, numbers))
        if rows.numbers == numbers and self._only_appends(rows.last_cells):
            styles: Sequence[Styles] = [last and last[1] for last in rows.last_cells]
            return Rows(numbers, self._joined(rows.texts, styles, repeat(""), labels, start))
        texts = dict(zip(rows.numbers, rows.texts))
        if missing := set(numbers) - texts.keys():
            texts = dict(sorted((texts | dict.fromkeys(missing, ">")).items()))
        before, styles, after = zip(*map(self._gap, map(texts.__getitem__, numbers), labels))
        texts.update(zip(numbers, self._joined(before, styles, after, labels, start)))
        return Rows(list(texts), list(texts.values()))

    def _only_appends(self, last_cells: Sequence[LastCell]) -> bool:
        """Whether every row ends with the cell that the new ones are to look like."""
        columns = {last and column_number(last[0]) for last in set(last_cells)}
        return self._like is not None and self._like < self._first and columns == {self._like}

    def _joined(
        self,
        before: Iterable[str],
        styles: Sequence[Styles],
        after: Iterable[str],
        labels: list[str],
        start: int,
    ) -> list[str]:
        parts = [before]
        for edit, looks in zip(self._block, zip(*map(self._styled, styles))):
            opening = repeat(self._opening(edit.column))
            parts += opening, labels, looks, self._endings(edit, start, start + len(labels))
        return list(map("".join, zip(*parts, after)))

    def _endings(self, edit: PutColumn, start: int, end: int) -> list[str]:
        values = edit.values[start:end]
        if edit.formula is None:
            return self._cells.endings(values)
        shared = f' t="shared" si="{self._share + edit.column - self._block[0].column}"'
        endings = map_distinct(lambda value: self._cells.formula_ending(value, shared), values)
        if start == 0:
            ends = (f"{letters(edit.column)}{self._numbers[place]}" for place in (0, -1))
            first = f'{shared} ref="{":".join(dict.fromkeys(ends))}"'
            endings[0] = self._cells.formula_ending(values[0], first, edit.formula)
        return endings

    def _gap(self, row: str, label: str) -> Gap:
        """Looks at as few cells as it can, since this is done for every row."""
        last = self._start.match(row, row.rfind(self._any_cell))
        if not last or not row.endswith(("c>", "/>")):
            return self._gap_cell_by_cell(row, label)
        column = self._column_number(last[1])
        if column == self._like and column < self._first:
            return row, last[2], ""
        if self._like is None or self._like >= self._first:
            plain = self._like is None and column < self._first
            return (row, None, "") if plain else self._gap_cell_by_cell(row, label)
        first = self._find(row, self._first, label) if column >= self._first else None
        like = self._find(row, self._like, label, first.start() if first else None)
        style = like[2] if like else None
        if column < self._first:
            return row, style, ""
        if first and column <= self._last:
            return row[: first.start()], style, ""
        if first and (end := self._find(row, self._last, label)):
            following = self._start.match(row, row.find(self._any_cell, end.end()))
            if following:
                return row[: first.start()], style, row[following.start() :]
        return self._gap_cell_by_cell(row, label)

    def _find(
        self, row: str, column: int, label: str, end: int | None = None
    ) -> re.Match[str] | None:
        return self._start.match(row, row.rfind(f'{self._opening(column)}{label}"', 0, end))

    def _gap_cell_by_cell(self, row: str, label: str) -> Gap:
        opening, cells, rest = self._sheet.cells(int(label), row)
        models = (edit.column if self._like is None else self._like for edit in self._block)
        styles = tuple(Element(cells[one]).get("s") if one in cells else None for one in models)
        ordered = sorted(cells.items())
        before = "".join(cell for column, cell in ordered if column < self._first)
        after = "".join(cell for column, cell in ordered if column > self._last)
        return opening + before, styles, after + rest

    def _style_attributes(self, styles: Styles) -> list[str]:
        """What follows the address in each of the block's cells."""
        attributes = []
        for edit, style in zip(
            self._block, styles if isinstance(styles, tuple) else repeat(styles)
        ):
            number = int(style or 0)
            if edit.number_format or edit.align:
                number = self._styles.like(number, edit.number_format, edit.align)
            attributes.append(f'" s="{number}"')
        return attributes
