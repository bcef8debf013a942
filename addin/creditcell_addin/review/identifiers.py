"""Knowing a borrower again next month."""

import re
from collections.abc import Sequence

import numpy as np

from creditcell.arrays import Indices
from creditcell.errors import CreditcellError
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import ERROR_TEXT, CellError, Cells, as_array, blanks, is_blank
from creditcell.wording import listed, quoted
from creditcell_addin.sheets.found import Found

_NUMBER = re.compile(r"0*(\d+)(\.0)?")


def written(cell: object) -> str:
    return cell.strip() if isinstance(cell, str) else read_category(cell) or ""


def key_of(identifier: str) -> str:
    """Letter case and leading zeros do not count, since a paste into Excel can change both.

    >>> key_of("00123") == key_of("123"), key_of("ab-1") == key_of("AB-1")
    (True, True)
    >>> key_of("100.1") == key_of("100.10")
    False
    """
    if number := identifier[:1].isdecimal() and _NUMBER.fullmatch(identifier):
        return number[1]
    return "" if ERROR_TEXT.fullmatch(identifier) else " ".join(identifier.lower().split())


class Identifiers:
    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.keys = list(map(key_of, texts))
        self.rows = dict(zip(self.keys, range(len(texts))))

    def find(self, keys: Sequence[str]) -> Indices:
        """The row of each key, or -1."""
        return np.array([self.rows.get(key, -1) for key in keys], dtype=np.intp)


def read_identifiers(table: Table, heading: str) -> Identifiers:
    column = table.find(heading)
    found = Identifiers(list(map(written, as_array(table.columns[column]).tolist())))
    if "" in found.rows:
        cells = (table.address(row, column) for row, key in enumerate(found.keys) if not key)
        raise CreditcellError(
            f"{quoted(heading)} has no identifier in {listed(cells, most=5)}: fill it in."
        )
    if len(found.rows) < len(found.keys):
        rows = [row for row, key in enumerate(found.keys) if found.rows[key] != row]
        twins = [
            f"{quoted(found.texts[row])} in {table.address(row, column)} and "
            f"{table.address(found.rows[key], column)}"
            for row, key in ((row, found.keys[row]) for row in rows[:3])
        ] + [f"{len(rows) - 3:,} more"] * (len(rows) > 3)
        raise CreditcellError(
            f"{quoted(heading)} has duplicate identifiers ({listed(twins)}): give each "
            "borrower one row, or choose another identifier column."
        )
    return found


def tells_apart(cells: Cells) -> bool:
    """Whether a column could be the identifier. Most show that they are not within a few rows."""
    for some in (cells[:500], cells):
        rows = Identifiers(list(map(written, as_array(some).tolist()))).rows
        if "" in rows or len(rows) < len(some):
            return False
    return True


def without_stubs(found: Found, heading: str) -> Found:
    """Pass over rows with no identifier and next to nothing else, such as numbering run on."""
    columns = found.table.columns
    stubs = blanks(as_array(columns[found.table.find(heading)]))
    for row in np.flatnonzero(stubs).tolist():
        cells = [one[row] for one in columns]
        stubs[row] = sum(not (is_blank(c) or c == 0 or isinstance(c, CellError)) for c in cells) < 2
    return found.without(stubs) if stubs.any() else found
