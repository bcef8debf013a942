"""Where result columns go beside a table, and the edits that put them there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from creditcell.arrays import Indices
from creditcell.errors import CreditcellError
from creditcell.headings import free_heading
from creditcell.values.cells import CellError, Cells, as_array, blanks, is_blank
from creditcell.wording import quoted
from creditcell_addin.sheets.addresses import MOST_COLUMNS, MOST_ROWS, Area, letters
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.borrower_rows import is_word
from creditcell_addin.sheets.edits import Change, Edit, PutColumn, ResizeFilter, ResizeTable
from creditcell_addin.sheets.found import Found, Header
from creditcell_addin.sheets.marks import OwnColumn, marked_tables, own_columns, table_mark
from creditcell_addin.sheets.own_results import REVIEW_HEADINGS

NO_PD = CellError("#N/A")
"""A real error, so that no sum or average takes an unscored borrower for a safe one."""

# What a review adds. Plain scoring has to know them, so as to leave them alone.
PREVIOUS_RATING, FINAL_RATING, CHANGE, OVERRIDE, FINAL_PD, EXPECTED_LOSS = REVIEW_HEADINGS
UNTIL = " until "
IN_DEFAULT = "In default: "
DEFAULT_GRADES = ("D", "Default", "In default")
"""The grade of a borrower in default is the first of these that the scale does not use."""

FORMATS = {
    "PD": "0.00%",
    "Probability": "0.00%",
    "Score": "0.0",
    "Rate": "0.00%",
    "Limit": "#,##0",
}
_LEAST_WIDTHS = {"Note": 30, CHANGE: 15, OVERRIDE: 23}
"""These are often empty at first."""
_NO_CELLS: Mapping[str, str] = {}


def scored_tables(book: Book) -> list[Header]:
    tables = marked_tables(book).values()
    return [Header(sheet, area.top, area.left, area.right) for sheet, area in tables]


def under_review(found: Found) -> bool:
    """Whether the table's decisions follow overrides, so that only a refresh may write them."""
    return any(mark.result == FINAL_RATING for mark in found.own)


@dataclass(frozen=True)
class Placement:
    book: Book
    found: Found
    columns: Mapping[str, int]
    headings: Mapping[str, str]
    live: bool
    lines: Sequence[str]

    def write(
        self,
        values: Mapping[str, Cells],
        formats: Mapping[str, str] = _NO_CELLS,
        formulas: Mapping[str, str] = _NO_CELLS,
    ) -> Change:
        """`values` has a cell for each borrower. `formulas` are written for the first one's row."""
        found, first = self.found, next(iter(self.columns))
        new = self.columns.keys() - {mark.result for mark in found.own}
        headings: list[Edit] = []
        cells: list[Edit] = []
        for result, column in sorted(self.columns.items(), key=lambda pair: pair[1]):
            code = formats.get(result) or FORMATS.get(result, "General")
            align: Literal["left", "right"] = "left" if code == "General" else "right"
            own, heading = values[result], self.headings[result]
            if result == first and result not in formulas:
                own = _with_errors(own)
            kept = self._not_formulas(column)
            rows, own = (
                (found.rows, own) if kept is None else (found.rows[kept], as_array(own)[kept])
            )
            like, formula = found.columns[-1], formulas.get(result)
            cells.append(
                PutColumn(found.sheet, column, rows, own, code, like, None, align, formula)
            )
            if result in new:
                width = max(_width(heading, own, align), _LEAST_WIDTHS.get(result, 0))
                top = [found.area.top]
                headings.append(
                    PutColumn(found.sheet, column, top, [heading], None, like, width, align)
                )
        edits = [*headings, *cells, *self._cleared(), *self._grown(formulas), *self._marks()]
        return Change(edits, self.lines)

    def _not_formulas(self, column: int) -> Indices | None:
        """Which borrowers' cells hold no formula, if some do and are to keep it."""
        area = Area(self.found.area.top, column, self.found.area.bottom, column)
        formulas = {} if self.live else self.book.formulas(self.found.sheet, area)
        rows = [row for row, _ in formulas]
        return np.flatnonzero(~np.isin(self.found.rows, rows)) if rows else None

    def _cleared(self) -> Iterator[Edit]:
        """Empty the results that no borrower has any more, and the columns no longer given."""
        found, stale = self.found, stale_rows(self.book, self.found, self.live)
        for mark in sorted(found.own, key=lambda one: one.column):
            rows = stale if mark.result in self.columns else np.union1d(stale, found.rows)
            if len(rows):
                yield PutColumn(found.sheet, mark.column, rows, [None] * len(rows))

    def _grown(self, formulas: Mapping[str, str]) -> Iterator[Edit]:
        found = self.found
        corner = Area.at(found.area.bottom, max(self.columns.values()))
        if table := found.excel_table:
            headings = {mark.column: _heading(self.book, mark) for mark in found.own}
            headings |= {self.columns[result]: text for result, text in self.headings.items()}
            fills = {self.columns[result]: formula for result, formula in formulas.items()}
            area = table.area.around(corner).around(Area.at(corner.top, max(headings)))
            yield ResizeTable(found.sheet, table.name, area, headings, fills)
        elif (area_ := _filter_over(self.book, found)) and area_.around(corner) != area_:
            yield ResizeFilter(found.sheet, area_.around(corner))

    def _marks(self) -> Iterator[Edit]:
        found = self.found
        header = Area(found.area.top, found.columns[0], found.area.top, found.columns[-1])
        yield table_mark(found.number, found.sheet, header)
        for result, column in self.columns.items():
            yield OwnColumn(found.number, result, found.sheet, found.area.top, column).mark


def place(book: Book, found: Found, results: Sequence[str], live: bool = False) -> Placement:
    """Give each result its earlier column, or a new one. With `live`, formulas are replaced too."""
    sheet = found.sheet
    if book.layout(sheet).protected:
        raise CreditcellError(f"Sheet {quoted(sheet)} is protected: unprotect it first.")
    if under_review(found) and FINAL_RATING not in results:
        raise CreditcellError(
            f"The table on sheet {quoted(sheet)} is under monthly review, and its decisions "
            "follow overrides: refresh its ratings instead."
        )
    _refuse_if_shifted(book, found)
    own = {mark.result: mark for mark in found.own}
    new = [result for result in results if result not in own]
    edge = max([found.area.right, *(mark.column for mark in found.own)])
    start = _first_free(book, found, edge + 1, len(new)) if new else edge + 1
    columns = {r: own[r].column if r in own else start + new.index(r) for r in results}
    for mark in found.own:
        area = Area(found.area.top, mark.column, found.area.bottom, mark.column)
        if book.has_merged_cells(sheet, area):
            raise CreditcellError(f"{sheet}!{area.a1} has merged cells: unmerge them first.")
    if table := found.excel_table:
        beyond = range(table.area.right + 1, max(columns.values()) + 1)
        if strangers := set(beyond) - {*columns.values(), *(mark.column for mark in found.own)}:
            raise CreditcellError(
                f"Column {letters(min(strangers))} parts table {table.name} from its results: "
                "resize the table over them, or delete them."
            )
    headings = {
        r: _heading(book, own[r]) if r in own else free_heading(r, found.table.headings)
        for r in results
    }
    lines = []
    if start > edge + 1:
        lines.append(
            f"The cells beside the table are in use, so results start in column {letters(start)}: "
            "select them too when you sort."
        )
    return Placement(book, found, columns, headings, live, lines)


def _refuse_if_shifted(book: Book, found: Found) -> None:
    """An extract that was pasted higher or lower has the old results beside the wrong rows."""
    for number, (sheet, header) in marked_tables(book).items():
        columns = header._replace(top=0, bottom=MOST_ROWS)
        if sheet != found.sheet or header.top == found.area.top or not columns.overlaps(found.area):
            continue
        left = [mark.column for mark in own_columns(book, sheet) if mark.table == number]
        cells = book.grid(sheet).block(header)[0]
        if left and 2 * sum(map(is_word, cells)) <= len(cells):
            raise CreditcellError(
                f"On sheet {quoted(sheet)} the headings are now in row {found.area.top + 1}, but "
                f"those of the results are in row {header.top + 1}: paste the data with its "
                f"headings in that row, or delete columns {letters(min(left))} to "
                f"{letters(max(left))}."
            )


def _heading(book: Book, mark: OwnColumn) -> str:
    return str(book.grid(mark.sheet).cell(mark.row, mark.column))


def _filter_over(book: Book, found: Found) -> Area | None:
    area = book.layout(found.sheet).filter
    return area if area and area.overlaps(found.area) else None


def _first_free(book: Book, found: Found, start: int, count: int) -> int:
    """The first of `count` empty columns, side by side, from `start` on."""
    table, filter_ = found.excel_table, _filter_over(book, found)
    bottom = max(found.area.bottom, table.area.bottom if table else 0)
    while start + count <= MOST_COLUMNS:
        area = Area(found.area.top, start, bottom, start + count - 1)
        taken = _last_taken(book, found, area)
        if taken is None:
            return start
        if table or (filter_ and taken > filter_.right):
            raise CreditcellError(
                f"The results need {found.sheet}!{area.a1}, inside the "
                f"{'table' if table else 'filter'} so that sorting keeps them with their rows, but "
                f"column {letters(taken)} is in use: insert {count} empty columns before "
                f"{letters(start)}."
            )
        start = taken + 2
    raise CreditcellError(f"Sheet {quoted(found.sheet)} has no room for {count} more columns.")


def _last_taken(book: Book, found: Found, area: Area) -> int | None:
    sheet, grid = found.sheet, book.grid(found.sheet).within(area)
    taken = [
        c
        for c, cells in zip(grid.column_numbers, grid.columns)
        if not blanks(as_array(cells)).all()
    ]
    taken += [column for _, column in book.formulas(sheet, area)]
    taken += [one.area.right for one in book.layout(sheet).tables if one.area.overlaps(area)]
    if not taken and book.has_merged_cells(sheet, area):
        narrow = (area._replace(left=column, right=column) for column in area.columns)
        taken = [one.left for one in narrow if book.has_merged_cells(sheet, one)]
    return max(taken, default=None)


def stale_rows(book: Book, found: Found, live: bool) -> Indices:
    """The rows with no borrower that still show results. The user's own totals have fewer cells."""
    if not found.own:
        return np.empty(0, dtype=np.intp)
    ours = {mark.column for mark in found.own}
    area = Area(found.area.top + 1, min(ours), MOST_ROWS, max(ours))
    grid = book.grid(found.sheet).within(area)
    numbers = grid.row_array
    columns = [
        as_array(c) for number, c in zip(grid.column_numbers, grid.columns) if number in ours
    ]
    formulas = set() if live else {row for row, c in book.formulas(found.sheet, area) if c in ours}
    stale, fewest = [], 3 if any(mark.result == "Score" for mark in found.own) else 2
    for place_ in np.flatnonzero(~np.isin(numbers, found.rows)).tolist():
        row, cells = int(numbers[place_]), [cells[place_] for cells in columns]
        filled = [cell for cell in cells if not is_blank(cell)]
        texts = sum(isinstance(cell, str) for cell in filled)
        enough = len(filled) >= fewest or isinstance(cells[0], CellError)
        if 0 < texts < len(filled) and enough and row not in formulas:
            stale.append(row)
        elif row > found.area.bottom and texts == len(cells):
            break  # The heading of another table.
    return np.array(stale, dtype=np.intp)


def _with_errors(values: Cells) -> Cells:
    cells = as_array(values)
    if cells.dtype.kind != "f" or not np.isnan(cells).any():
        return cells
    return np.where(np.isnan(cells), np.array(NO_PD, dtype=object), cells)


def _width(heading: str, values: Cells, align: str) -> float:
    """Room for the heading with a filter button, and for the longest text."""
    texts = set(as_array(values).tolist()) if align == "left" else set()
    longest = max((len(text) for text in texts if isinstance(text, str)), default=7)
    return max(len(heading) + 5, min(0.92 * longest, 60) + 3)
