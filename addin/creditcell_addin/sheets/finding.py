"""Finding a table of borrowers in a workbook, by the columns that it must have."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from creditcell.errors import CreditcellError
from creditcell.headings import find_columns, heading_key
from creditcell.table import UNSETTLED
from creditcell.values.cells import is_blank
from creditcell.values.conventions import Conventions
from creditcell.wording import listed, quoted
from creditcell_addin.sheets.addresses import Area, parse_reference
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.borrower_rows import is_word
from creditcell_addin.sheets.extents import key_of
from creditcell_addin.sheets.found import Found, Header, read_at
from creditcell_addin.sheets.grid import Grid
from creditcell_addin.sheets.marks import (
    own_sheets,
)

_NEAR_THE_TOP = 60
_NEAR_A_SIDE = 3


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
        yield len(keys.intersection(map(key_of, cells))), header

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
            cells = {c: cell for c, cell in own(place - 1).items() if key_of(cell) in keys} | cells
        return {column: key_of(cell) for column, cell in sorted(cells.items())}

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


def _header_places(grid: Grid, keys: set[str]) -> list[int]:
    """The first rows, and in a sheet of modest length every row that holds a wanted heading."""
    places = set(range(min(len(grid.row_numbers), _NEAR_THE_TOP)))
    at_top = {key_of(cell) for cells in grid.columns for cell in cells[:_NEAR_THE_TOP]}
    if len(grid.row_numbers) < 5000 or not keys <= at_top:
        for cells in grid.columns:
            texts = {cell for cell in cells if isinstance(cell, str)}
            if hits := {text for text in texts if heading_key(text) in keys}:
                places.update([place for place, cell in enumerate(cells) if cell in hits][:100])
    return sorted(places)
