"""How a delimited file is laid out, judged from its first rows."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import read_number
from creditcell_addin.files.delimited.text import LONGEST_LINE, TextFile, examine
from creditcell_addin.sheets.addresses import MOST_COLUMNS

FIRST_ROWS = 200

_DELIMITERS = "\t;|,"
"""A tie goes to the earlier, since commas also stand in numbers and in headings."""
_PREAMBLE = re.compile(r'\ufeff?(?:"?sep=(.)"?[\t;,]*(?:\r\n?|\n))?', re.IGNORECASE)
_YEAR = re.compile(r" *(19|20)\d\d *")

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


@dataclass(frozen=True)
class Dialect:
    file: TextFile
    preamble: str
    """What comes before the first row: a byte order mark, a `sep=` line, both or neither."""
    delimiter: str
    spaced: bool
    """Whether a space follows each delimiter, as in a file that was typed."""
    line_end: str
    first_rows: list[list[str]]
    header: int

    @property
    def headed(self) -> int:
        """The number of fields in the header."""
        return len(self.first_rows[self.header])

    @cached_property
    def width(self) -> int:
        """More than `headed` if the rows, unlike the header, end with a delimiter."""
        return max(self.headed, _usual_width(self.first_rows[self.header :])[0])

    @property
    def implied(self) -> Conventions:
        return Conventions("." if self.delimiter == "," and self.width > 1 else None)


def dialect_of(path: Path) -> Dialect:
    file = examine(path)
    with file.open() as text:
        start = "".join(text.readlines(LONGEST_LINE)[: 5 * FIRST_ROWS])
    preamble = _PREAMBLE.match(start)
    assert preamble
    lines = io.StringIO(start[preamble.end() :], newline="").readlines()
    if not any(line.strip() for line in lines):
        raise CreditcellError(f"{path} is empty.")
    readings = {mark: _rows(lines, mark, spaced=True) for mark in preamble[1] or _DELIMITERS}
    delimiter = max(readings, key=lambda mark: _consistency(readings[mark], mark))
    rows = _rows(lines, delimiter, spaced=False)
    header = _likely_header(readings[delimiter])
    header = min(header, len(rows) - 1)
    spaced = all(field.startswith(" ") for field in rows[header][1:] or [""])
    line_end = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    rows = readings[delimiter] if spaced else rows
    dialect = Dialect(file, preamble[0], delimiter, spaced, line_end, rows, header)
    if dialect.width > MOST_COLUMNS:
        raise CreditcellError(f"{path} has over {MOST_COLUMNS:,} columns: keep the needed ones.")
    if dialect.width * file.lines > max(20_000_000, 20 * file.size):
        raise CreditcellError(f"{path} is nearly all empty lines: delete them.")
    return dialect


def _rows(lines: Iterable[str], delimiter: str, spaced: bool) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # The full reading says what is wrong, and where.
        rows += islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced), FIRST_ROWS)
    return rows or [[]]


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The length of row that holds most of the fields, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=math.prod, default=(1, 0))


def _consistency(rows: list[list[str]], delimiter: str) -> float:
    """Counts the rows that a delimiter splits, and far more those that it splits evenly."""
    split = sum(len(row) > 1 for row in rows)
    return split + 2 * _usual_width(rows)[1] if split else -(delimiter != ",")


def _likely_header(rows: list[list[str]]) -> int:
    """The first row of the usual length, unless it looks like data under a shorter header."""
    usual = _usual_width(rows)[0]
    first = next((place for place, row in enumerate(rows) if len(row) >= usual), 0)
    above = [place for place in range(first) if any(map(str.strip, rows[place]))]
    for place in reversed(above):
        if 2 * len(rows[place]) < usual:
            break
        one_short = len(rows[place]) == usual - 1 > 3
        if not any(map(_is_figure, rows[place])):
            return place if one_short or any(map(_is_figure, rows[first])) else first
    return first


def _is_figure(field: str) -> bool:
    return math.isfinite(read_number(field, ".")) and not _YEAR.fullmatch(field)
