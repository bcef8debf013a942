"""Which of a table's columns are results that we wrote."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from creditcell.headings import heading_key, result_key
from creditcell.results import HEADINGS, POLICY_HEADINGS, RESPONSE_HEADINGS
from creditcell.table import Table
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.marks import (
    OwnColumn,
    marked_columns,
    marked_tables,
    own_columns,
)

REVIEW_HEADINGS = (
    "Previous rating", "Final rating", "Change", "Override", "Final PD", "Expected loss",
)  # fmt: skip


def own_results(book: Book, sheet: str, area: Area) -> tuple[int, tuple[OwnColumn, ...]]:
    marks = [mark for mark in own_columns(book, sheet) if mark.row == area.top]
    tables, header = marked_tables(book), area._replace(bottom=area.top)
    numbers = [n for n, place in tables.items() if place[0] == sheet and place[1].overlaps(header)]
    numbers += [m.table for m in marks if m.column in area.columns and m.table not in tables]
    taken = [*tables, *(mark.table for mark in marked_columns(book))]
    number = numbers[0] if numbers else max(taken, default=0) + 1
    if own := tuple(mark for mark in marks if mark.table == number):
        return number, own
    # A copy of a scored table comes without marks, and its results would go stale beside new ones.
    marked = {mark.column for mark in marks}
    unmarked = [column for column in area.columns if column not in marked]
    headings = [str(book.grid(sheet).cell(area.top, column)) for column in unmarked]
    copied = {result: unmarked[place] for place, result in _result_run(headings).items()}
    return number, tuple(OwnColumn(number, r, sheet, area.top, c) for r, c in copied.items())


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


def _result_run(headings: Sequence[str]) -> dict[int, str]:
    """The results among some headings, by place. They count only in whole sets, in our order."""
    keys, found = list(map(result_key, headings)), dict[int, str]()
    groups = POLICY_HEADINGS, REVIEW_HEADINGS
    for results in (HEADINGS, RESPONSE_HEADINGS):
        run = list(map(result_key, results))
        for start in (n for n in range(len(keys)) if keys[n : n + len(run)] == run):
            after = dict.fromkeys(keys[start + len(run) :][: sum(map(len, groups))])
            # A `Decision` of the user's own may stand next to ours, but not all three terms.
            whole = (group for group in groups if all(result_key(h) in after for h in group[:3]))
            further = {result_key(heading): heading for group in whole for heading in group}
            more = map(further.__getitem__, takewhile(further.__contains__, after))
            found |= dict(enumerate([*results, *more], start))
    return found
