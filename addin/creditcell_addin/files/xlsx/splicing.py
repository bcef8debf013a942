"""Putting cells into a stream of rows."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from creditcell_addin.files.xlsx.cell_xml import CellXml
from creditcell_addin.files.xlsx.markup import Element
from creditcell_addin.files.xlsx.sheet_xml import Rows, SheetXml
from creditcell_addin.files.xlsx.styles_part import StylesPart
from creditcell_addin.sheets.addresses import column_number, letters
from creditcell_addin.sheets.edits import PutColumn

_NEW_ROWS_AT_A_TIME = 5000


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
        self._cell = f'<{sheet.prefix}c r="'
        self._like = block[0].like
        self._start = re.compile(self._cell + r'([A-Z]+)\d+"(?:[^>]*?\ss=["\'](\d+))?')
        self._template = cache(self._template_for)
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
        texts = dict(zip(rows.numbers, rows.texts))
        if missing := set(numbers) - texts.keys():
            texts |= {number: f'<{self._sheet.prefix}row r="{number}">' for number in missing}
            texts = dict(sorted(texts.items()))
        endings = [self._endings(edit, start, end) for edit in self._block]
        for fields in zip(map(str, numbers), *endings):
            number = int(fields[0])
            texts[number] = self._row(texts[number], fields)
        return Rows(list(texts), list(texts.values()))

    def _endings(self, edit: PutColumn, start: int, end: int) -> list[str]:
        values = edit.values[start:end]
        if edit.formula is None:
            return self._cells.endings(values)
        shared = f' t="shared" si="{self._share + edit.column - self._block[0].column}"'
        endings = [self._cells.formula_ending(value, shared) for value in values]
        if start == 0:
            ends = (f"{letters(edit.column)}{self._numbers[place]}" for place in (0, -1))
            first = f'{shared} ref="{":".join(dict.fromkeys(ends))}"'
            endings[0] = self._cells.formula_ending(values[0], first, edit.formula)
        return endings

    def _row(self, text: str, fields: tuple[str, ...]) -> str:
        """`fields` are the row's number and each new cell's ending."""
        last = self._start.match(text, max(text.rfind(self._cell[:-4]), 0))
        if last and text.endswith(("c>", "/>")):
            column = self._column_number(last[1])
            if column == self._like and column < self._block[0].column:
                return text + self._template(last[2]).format(*fields)
            if self._like is not None and (again := self._written_again(text, fields)):
                return again
        elif text.count("<") == 1:
            return text + self._template(None).format(*fields)
        return self._cell_by_cell(text, fields)

    def _written_again(self, text: str, fields: tuple[str, ...]) -> str | None:
        """A row that has the block's first and last cells already, and the one to look like."""
        columns = self._like or 0, self._block[0].column, self._block[-1].column
        like, first, last = (text.rfind(f'{self._cell}{letters(c)}{fields[0]}"') for c in columns)
        after = text.find(self._cell[:-4], last + 1)
        if min(like, first, last) < 0 or not (start := self._start.match(text, like)):
            return None
        if after >= 0 and not self._start.match(text, after):
            return None
        rest = text[after:] if after >= 0 else ""
        return text[:first] + self._template(start[2]).format(*fields) + rest

    def _cell_by_cell(self, text: str, fields: tuple[str, ...]) -> str:
        opening, cells, rest = self._sheet.cells(int(fields[0]), text)
        for place, (edit, ending) in enumerate(zip(self._block, fields[1:])):
            model = cells.get(edit.column if self._like is None else self._like)
            style = Element(model).get("s") if model else None
            cells[edit.column] = self._template(style, place).format(fields[0]) + ending
        return opening + "".join(cells[column] for column in sorted(cells)) + rest

    def _template_for(self, style: str | None, only: int | None = None) -> str:
        """The block's cells beside one of some style, or just the start of one of them."""
        if only is None:
            places = range(len(self._block))
            return "".join(f"{self._template(style, place)}{{{place + 1}}}" for place in places)
        edit, number = self._block[only], int(style or 0)
        if edit.number_format or edit.align:
            number = self._styles.like(number, edit.number_format, edit.align)
        return f'{self._cell}{letters(edit.column)}{{0}}" s="{number}"'
