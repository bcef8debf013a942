"""Finding a table of borrowers in a workbook, by the columns that it must have."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import Any

import numpy as np

from creditcell.arrays import Indices, Mask
from creditcell.errors import CreditcellError
from creditcell.headings import find_columns, heading_key, result_key
from creditcell.results import HEADINGS, POLICY_HEADINGS, RESPONSE_HEADINGS
from creditcell.table import UNSETTLED, Table
from creditcell.values.categories import read_category
from creditcell.values.cells import as_array, blanks, is_blank
from creditcell.values.conventions import Conventions
from creditcell.wording import counted, listed, quoted
from creditcell_addin.sheets.addresses import MOST_ROWS, Area, address, parse_reference
from creditcell_addin.sheets.book import Book, ExcelTable
from creditcell_addin.sheets.borrower_rows import borrower_rows, is_word
from creditcell_addin.sheets.grid import Grid
from creditcell_addin.sheets.marks import (
    OwnColumn,
    marked_columns,
    marked_tables,
    own_columns,
    own_sheets,
)
from creditcell_addin.sheets.totals import summing_rows

REVIEW_HEADINGS = (
    "Previous rating", "Final rating", "Change", "Override", "Final PD", "Expected loss",
)  # fmt: skip
_NEAR_THE_TOP = 60
_NEAR_A_SIDE = 3


@dataclass(frozen=True)
class Header:
    """Where a table starts: a row, and the first and last columns known to belong to it."""

    sheet: str
    row: int
    left: int
    right: int

    def __str__(self) -> str:
        return f"{self.sheet}!{address(self.row, self.left)}"


@dataclass(frozen=True)
class Found:
    sheet: str
    area: Area
    """From the header to the last borrower, with our own result columns if they adjoin."""
    table: Table
    """The borrowers' rows, without our own result columns."""
    rows: Indices
    columns: tuple[int, ...]
    """The sheet's number for each row and each column of `table`."""
    skipped: Indices
    """The rows that hold something, but no borrower."""
    number: int
    """The number that marks this table as scored, or that will."""
    own: tuple[OwnColumn, ...]
    excel_table: ExcelTable | None

    def without(self, others: Mask) -> "Found":
        """With some more rows passed over."""
        rows, table = self.rows[~others], self.table
        kept = replace(
            table,
            columns=[as_array(cells)[~others] for cells in table.columns],
            address=lambda row, column: address(int(rows[row]), self.columns[column]),
        )
        area = self.area._replace(bottom=int(rows.max(initial=self.area.top)))
        skipped = np.union1d(self.skipped, self.rows[others])
        return replace(self, area=area, table=kept, rows=rows, skipped=skipped)

    @property
    def remarks(self) -> list[str]:
        return passed_over(self.skipped)


def passed_over(rows: Indices) -> list[str]:
    """A line on the rows that hold something but no borrower, if there are any."""
    numbers = listed((str(row + 1) for row in rows.tolist()), most=6)
    line = (
        f"Passed over {counted(len(rows), 'row')} as totals, notes or outside the table: {numbers}."
    )
    return [line] if len(rows) else []


def find_table(
    book: Book,
    wanted: Sequence[str],
    where: str | None = None,
    stated: Conventions = UNSETTLED,
    assumed: Conventions = UNSETTLED,
) -> Found:
    """The one table with the wanted columns. `where` names a sheet, an Excel table or a cell."""
    return read_at(book, find_header(book, wanted, where), stated, assumed)


def find_header(book: Book, wanted: Sequence[str], where: str | None = None) -> Header:
    sheets, inside = _choose(book, where)
    scored = [
        (matches, sheet not in book.hidden_sheets, header)
        for sheet in sheets
        for matches, header in _headers(book, sheet, wanted)
    ]
    if inside:
        scored = _nearest(book, scored, inside)
    if not scored:
        raise CreditcellError(f"There is no table in {quoted(where) if where else 'the file'}.")
    best = max(entry[:2] for entry in scored)
    headers = [entry[2] for entry in scored if entry[:2] == best]
    if best[0] < len(set(map(heading_key, wanted))):
        try:
            find_columns(tuple(wanted), read_at(book, headers[0]).table.headings)
        except CreditcellError as error:
            several = len(book.sheets) > 1
            raise CreditcellError(
                f"Sheet {quoted(headers[0].sheet)}: " * several + str(error)
            ) from None
    if len(headers) > 1:
        one_each = len({header.sheet for header in headers}) == len(headers)
        places = [quoted(header.sheet if one_each else header) for header in headers]
        raise CreditcellError(
            f"Several tables have the needed columns: choose {listed(places, last='or')} "
            "with --sheet."
        )
    return headers[0]


def header_at(book: Book, sheet: str, row: int, column: int) -> Header:
    """The header of the table around a cell, or else of the sheet's main table."""
    for table in book.layout(sheet).tables:
        if table.area.holds(row, column):
            return Header(sheet, table.area.top, table.area.left, table.area.right)
    return find_header(book, (), Area.at(row, column).on(sheet))


def _choose(book: Book, where: str | None) -> tuple[list[str], Area | None]:
    if where is None:
        ours = own_sheets(book)
        return [sheet for sheet in book.sheets if sheet not in ours], None
    for same in (str.__eq__, lambda one, other: heading_key(one) == heading_key(other)):
        if sheets := [sheet for sheet in book.sheets if same(sheet, where)]:
            return sheets, None
    if (cell := parse_reference(where)) and cell[0] in book.sheets:
        return [cell[0]], cell[1]
    for sheet in book.sheets:
        for table in book.layout(sheet).tables:
            if table.name.lower() == where.lower():
                return [sheet], table.area
    sheets_there = listed(map(quoted, book.sheets), most=20, last="or")
    raise CreditcellError(f"There is no sheet {quoted(where)}: choose {sheets_there}.")


def _nearest(
    book: Book, scored: list[tuple[int, bool, Header]], inside: Area
) -> list[tuple[int, bool, Header]]:
    """The table that a cell is in or under, if there is one."""
    above = [entry for entry in scored if entry[2].row <= inside.top]
    if not above:
        return scored

    def distance(header: Header) -> tuple[int, int]:
        # The columns that a model needs may be some way from the table's edge.
        across = max(header.left - inside.left, inside.left - header.right, 0)
        return max(across, _NEAR_A_SIDE), inside.top - header.row + across

    return [min(above, key=lambda entry: distance(entry[2]))]


def _headers(book: Book, sheet: str, wanted: Sequence[str]) -> Iterator[tuple[int, Header]]:
    """Each row that may head a table, with the number of wanted columns that it has."""
    grid, keys = book.grid(sheet), set(map(heading_key, wanted))
    tables = book.layout(sheet).tables
    for table in tables:
        cells = grid.block(table.area._replace(bottom=table.area.top))[0]
        header = Header(sheet, table.area.top, table.area.left, table.area.right)
        yield len(keys.intersection(map(_key, cells))), header

    def own(place: int) -> dict[int, Any]:
        row = grid.row_numbers[place]
        return {
            column: cells[place]
            for column, cells in zip(grid.column_numbers, grid.columns)
            if not is_blank(cells[place]) and not any(t.area.holds(row, column) for t in tables)
        }

    def headings(place: int) -> dict[int, str]:
        """A heading that is merged over two rows is stored in the upper."""
        cells = own(place)
        if place and cells and all(map(is_word, cells.values())):
            cells = {c: cell for c, cell in own(place - 1).items() if _key(cell) in keys} | cells
        return {column: _key(cell) for column, cell in sorted(cells.items())}

    rows = {place: headings(place) for place in _header_places(grid, keys)}
    matches = {place: len(keys.intersection(row.values())) for place, row in rows.items()}
    if not any(rows.values()):
        return
    most = max(matches.values())
    if most:
        # A title or a remark may repeat a heading; a real header has others beside it.
        widest = max(len(rows[place]) for place in rows if matches[place] == most)
        places = [
            p for p in rows if matches[p] == most and 2 * len(rows[p]) > min(widest, 2 * most)
        ]
    else:
        widest = max(map(len, rows.values()))
        places = [next(place for place in rows if 3 * len(rows[place]) >= 2 * widest)]
    seen = []
    for place in places:
        if place + 1 in places and len(rows[place + 1]) > len(rows[place]):
            continue  # The upper of two rows of headings.
        columns = {c: key for c, key in rows[place].items() if key in keys or not most}
        if columns not in seen:  # A header that is repeated further down heads the same table.
            seen.append(columns)
            for run in _side_by_side(rows[place], keys, most) or [list(columns)]:
                yield most, Header(sheet, grid.row_numbers[place], run[0], run[-1])


def _side_by_side(headings: dict[int, str], keys: set[str], most: int) -> list[list[int]]:
    """The wanted columns of each run of headings that has them all, if several runs do."""
    runs = groupby(enumerate(headings), lambda pair: pair[1] - pair[0])
    wanted = ([column for _, column in run if headings[column] in keys] for _, run in runs)
    whole = [run for run in wanted if most and len({headings[column] for column in run}) == most]
    return whole if len(whole) > 1 else []


def _key(cell: Any) -> str:
    return heading_key(read_category(cell) or "")


def _header_places(grid: Grid, keys: set[str]) -> list[int]:
    """The first rows, and in a sheet of modest length every row that holds a wanted heading."""
    places = set(range(min(len(grid.row_numbers), _NEAR_THE_TOP)))
    at_top = {_key(cell) for cells in grid.columns for cell in cells[:_NEAR_THE_TOP]}
    if len(grid.row_numbers) < 5000 or not keys <= at_top:
        for cells in grid.columns:
            texts = {cell for cell in cells if isinstance(cell, str)}
            if hits := {text for text in texts if heading_key(text) in keys}:
                places.update([place for place, cell in enumerate(cells) if cell in hits][:100])
    return sorted(places)


def read_at(
    book: Book, header: Header, stated: Conventions = UNSETTLED, assumed: Conventions = UNSETTLED
) -> Found:
    """The table under a header."""
    sheet = header.sheet
    grid, tables = book.grid(sheet), book.layout(sheet).tables
    excel_table = next((t for t in tables if t.area.holds(header.row, header.left)), None)
    area = (
        _table_area(book, sheet, excel_table) if excel_table else _plain_area(grid, header, tables)
    )
    for other in tables:
        if other.area.top > area.top and other.area.overlaps(area):
            area = area._replace(bottom=other.area.top - 1)
    number, own = _own_results(book, sheet, area)
    part = grid.within(area)
    ours = {mark.column for mark in own}
    kept = [place for place, column in enumerate(part.column_numbers) if column not in ours]
    headings = tuple(_heading(grid, area.top, part.column_numbers[place]) for place in kept)
    body = [as_array(part.columns[place][1:]) for place in kept]
    all_rows = part.row_array[1:]
    keep = borrower_rows(headings, body)
    if keep.any():
        first, last = all_rows[keep][[0, -1]].tolist()
        totals = summing_rows(book, sheet, area._replace(top=first, bottom=last))
        keep[all_rows.searchsorted(totals)] = False
    rows, columns = all_rows[keep], tuple(part.column_numbers[place] for place in kept)
    others = np.flatnonzero(~keep)
    skipped = others[~np.all([blanks(cells[others]) for cells in body], axis=0)]
    table = Table(
        headings,
        [cells[keep] for cells in body] if len(others) else body,
        lambda row, column: address(int(rows[row]), columns[column]),
        stated,
        assumed,
    )
    area = area._replace(bottom=int(rows[-1]) if len(rows) else area.top)
    left = np.append(all_rows[skipped], _rows_under(grid, excel_table, area, tables))
    return Found(sheet, area, table, rows, columns, np.unique(left), number, own, excel_table)


def _heading(grid: Grid, row: int, column: int) -> str:
    """One that is merged over two rows is stored in the upper."""
    cell = grid.cell(row, column)
    return read_category(grid.cell(row - 1, column) if cell is None else cell) or ""


def _rows_under(
    grid: Grid, table: ExcelTable | None, area: Area, tables: Sequence[ExcelTable]
) -> Indices:
    """The well-filled rows below an Excel table, which the user may think are in it."""
    if not table:
        return np.empty(0, dtype=np.intp)
    top = max(area.bottom, table.area.bottom) + 1
    ends = [one.area.top - 1 for one in tables if one.area.top >= top]
    below = grid.within(area._replace(top=top, bottom=min(ends, default=MOST_ROWS)))
    filled = np.sum([~blanks(as_array(cells)) for cells in below.columns], axis=0)
    return below.row_array[filled >= max(len(below.columns) // 3, 2)]


def _own_results(book: Book, sheet: str, area: Area) -> tuple[int, tuple[OwnColumn, ...]]:
    marks = [mark for mark in own_columns(book, sheet) if mark.row == area.top]
    tables, header = marked_tables(book), area._replace(bottom=area.top)
    numbers = [n for n, place in tables.items() if place[0] == sheet and place[1].overlaps(header)]
    numbers += [m.table for m in marks if m.column in area.columns and m.table not in tables]
    taken = [*tables, *(mark.table for mark in marked_columns(book))]
    number = numbers[0] if numbers else max(taken, default=0) + 1
    own = tuple(mark for mark in marks if mark.table == number)
    # A copy of a scored table comes without marks, and its results would go stale beside new ones.
    unmarked = [column for column in area.columns if column not in {m.column for m in marks}]
    headings = [str(book.grid(sheet).cell(area.top, column)) for column in unmarked]
    copied = {result: unmarked[place] for place, result in _result_run(headings).items()}
    return number, own or tuple(OwnColumn(number, r, sheet, area.top, c) for r, c in copied.items())


def _result_run(headings: Sequence[str]) -> dict[int, str]:
    """The results among some headings, by place. They count only as a whole set, in our order."""
    keys, found = list(map(result_key, headings)), {}
    further = {result_key(one): one for one in (*POLICY_HEADINGS, *REVIEW_HEADINGS)}
    for results in (HEADINGS, RESPONSE_HEADINGS):
        run = list(map(result_key, results))
        for start in (n for n in range(len(keys)) if keys[n : n + len(run)] == run):
            after = list(takewhile(further.__contains__, keys[start + len(run) :]))
            # A `Rate` or `Limit` of the user's own may stand next to ours.
            whole = [
                h
                for group in (POLICY_HEADINGS, REVIEW_HEADINGS)
                if {*map(result_key, group[:3])} <= {*after}
                for h in group
            ]
            more = takewhile(whole.__contains__, map(further.__getitem__, dict.fromkeys(after)))
            found |= dict(enumerate([*results, *more], start))
    return found


def without_results(table: Table, wanted: Sequence[str] = ()) -> Table:
    """Leave out results that came with no marks, as from a CSV file, known by their headings."""
    ours = _result_run(table.headings)
    needed = set(map(heading_key, wanted))
    kept = [
        p for p, text in enumerate(table.headings) if p not in ours or heading_key(text) in needed
    ]
    return replace(
        table,
        headings=tuple(table.headings[place] for place in kept),
        columns=[table.columns[place] for place in kept],
        address=lambda row, column: table.address(row, kept[column]),
    )


def _table_area(book: Book, sheet: str, table: ExcelTable) -> Area:
    """An Excel table's header and data, with the rows that were added straight under it."""
    area = table.area
    if table.has_totals:
        return area._replace(bottom=area.bottom - 1)
    below = book.grid(sheet).within(area._replace(top=area.bottom + 1, bottom=MOST_ROWS))
    bottom = area.bottom
    for row, cells in zip(below.row_numbers, zip(*below.columns)):
        if row > bottom + 1 or all(map(is_blank, cells)):
            break
        bottom = row
    # Excel calls a table over merged cells damaged.
    added = range(area.bottom + 1, bottom + 1)
    bottom = area.bottom + bisect_left(
        added,
        True,
        key=lambda row: book.has_merged_cells(sheet, area._replace(top=added[0], bottom=row)),
    )
    return area._replace(bottom=bottom)


def _plain_area(grid: Grid, header: Header, tables: Sequence[ExcelTable]) -> Area:
    """Spread from the known columns over their neighbours, and over a gap to columns as long."""
    top = grid.row_numbers.index(header.row)
    first, last = map(grid.column_numbers.index, (header.left, header.right))

    def reach(place: int) -> int:
        cells = grid.columns[place]
        if not is_blank(cells[-1]):
            return len(cells) - 1 - top
        return int(np.flatnonzero(~blanks(as_array(cells[top + 1 :]))).max(initial=-1)) + 1

    length = sorted(map(reach, range(first, last + 1)))[(last - first + 1) // 2]

    known = {_key(cells[top]) for cells in grid.columns[max(first - 1, 0) : last + 2]} - {""}

    def spread(edge: int, places: range) -> int:
        for place in places:
            if any(table.area.holds(header.row, grid.column_numbers[place]) for table in tables):
                break
            headed = not is_blank(grid.columns[place][top])
            under_a_heading = top and reach(place) and is_word(grid.columns[place][top - 1])
            adjoins = abs(grid.column_numbers[place] - grid.column_numbers[edge]) == 1
            as_long = abs(reach(place) - length) <= length // 10 and length > 0
            if not adjoins and _key(grid.columns[place][top]) in known:
                break  # Another table like this one.
            if (adjoins and (headed or as_long or under_a_heading)) or (headed and as_long):
                edge = place
            elif headed:
                break
        return edge

    left = spread(first, range(first - 1, -1, -1))
    right = spread(last, range(last + 1, len(grid.columns)))
    return Area(
        header.row, grid.column_numbers[left], grid.row_numbers[-1], grid.column_numbers[right]
    )
