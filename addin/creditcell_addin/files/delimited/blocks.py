"""A delimited file's rows, a block at a time, both as they were written and split into fields."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import pyarrow as pa
import pyarrow.csv

from creditcell.errors import CreditcellError
from creditcell_addin.files.delimited.dialect import Dialect
from creditcell_addin.files.delimited.text import LONGEST_LINE
from creditcell_addin.sheets.borrower_rows import borrower_rows

_MOST_ROWS = 1 << 16
_MOST_BYTES = 4 << 20
_LAST_ROWS = 20


@dataclass(frozen=True)
class Block:
    start: int
    """The number of its first row, counted as a spreadsheet would, but from 0."""
    records: list[str]
    """Each row's text, with its line end. A quoted field may hold line ends too."""
    lengths: list[int]
    fields: pa.Table
    """As wide as the dialect says, with empty text where a row is shorter."""


def read_blocks(dialect: Dialect, rows: int | None = None) -> Iterator[Block]:
    """The first block ends with the header."""
    file = dialect.file
    line_size = max(file.size // file.lines, dialect.width)
    rows = rows or max(1, min(_MOST_ROWS, _MOST_BYTES // line_size))
    with file.open() as text:
        text.read(len(dialect.preamble))
        reader = _Reader(dialect, iter(text))
        yield reader.ragged([], dialect.header + 1)
        while lines := list(islice(text, rows)):
            yield reader.even(lines) or reader.ragged(lines, len(lines))


class _Reader:
    def __init__(self, dialect: Dialect, text: Iterator[str]) -> None:
        self._dialect, self._text = dialect, text
        self._names = list(map(str, range(dialect.width)))
        self._row = 0
        self._line = int("=" in dialect.preamble)
        self._last: deque[str] = deque(maxlen=_LAST_ROWS)

    def even(self, lines: list[str]) -> Block | None:
        """The quick way, for lines that are each one full row."""
        dialect = self._dialect
        if dialect.spaced or dialect.headed < dialect.width or lines[0].startswith("\ufeff"):
            return None
        # One more row shows whether the last line left a quotation mark open.
        data = "".join([*lines, "\n" * (lines[-1][-1] not in "\r\n"), self._full_row]).encode()
        try:
            fields = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(data), column_names=self._names
                ),
                pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(self._names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        if len(fields) != len(lines) + 1:
            return None
        self._line += len(lines)
        self._last.extend(lines[-_LAST_ROWS:])
        return self._block(lines, [dialect.width] * len(lines), fields[:-1])

    @property
    def _full_row(self) -> str:
        return self._dialect.delimiter.join(self._names)

    def ragged(self, lines: list[str], count: int) -> Block:
        """`count` rows or the rest of the file, starting with lines that were already read."""
        width, taken = self._dialect.width, list[str]()

        def noted() -> Iterator[str]:
            for line in chain(lines, self._text):
                taken.append(line)
                yield line

        reader = self._csv(noted(), strict=True)
        records, lengths, rows = list[str](), [], []
        while len(records) < count and (row := self._next(reader, taken)) is not None:
            record = "".join(taken)
            if self._row:
                self._check(row, record)
            records.append(record)
            lengths.append(len(row) or 1)
            rows.append(row if len(row) == width else (row + [""] * width)[:width])
            self._line += len(taken)
            self._last.append(record)
            taken.clear()
        columns = [pa.array(cells, pa.string()) for cells in zip(*rows)]
        return self._block(records, lengths, pa.table(columns, self._names))

    def _csv(self, lines: Iterator[str], strict: bool = False) -> Iterator[list[str]]:
        delimiter, spaced = self._dialect.delimiter, self._dialect.spaced
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=strict)

    def _next(self, reader: Iterator[list[str]], taken: list[str]) -> list[str] | None:
        try:
            return next(reader, None)
        except csv.Error:
            # Text after a closing mark is harmless. A mark left open would swallow borrowers.
            rows = list(self._csv(iter([taken[0][:LONGEST_LINE], "\n"])))
            if len(taken) == 1 and len(rows) == 2:
                return rows[0]
            raise self._refusal(
                "opens a quotation mark that is not closed: mend it, or get a whole copy"
            ) from None

    def _check(self, row: list[str], record: str) -> None:
        dialect = self._dialect
        if len(row) > dialect.headed and (
            any(map(str.strip, row[dialect.headed :]))
            or (len(row) > dialect.width and any(map(str.strip, row)))
        ):
            raise self._refusal(
                f"has {len(row)} fields, but the header has {dialect.headed}: give every column a "
                f"heading, and quote any value that holds {_named(dialect.delimiter)}"
            )
        if len(row) < dialect.headed and record[-1] not in "\r\n" and self._is_cut_off(row):
            raise self._refusal(
                f"stops after {len(row)} of {dialect.headed} fields, so the file looks "
                "truncated: get a whole copy"
            )

    def _is_cut_off(self, last: list[str]) -> bool:
        """Whether a short last row is a borrower's, in a file whose other rows are full."""
        headings = self._dialect.first_rows[self._dialect.header]
        rows = list(self._csv(iter(self._last)))
        rows = rows[rows.index(headings) + 1 :] if headings in rows else rows
        if not rows or any(len(row) < len(headings) for row in rows):
            return False
        columns = list(zip(*rows, (last + [""] * len(headings))[: len(headings)]))
        return bool(borrower_rows(headings, columns)[-1])

    def _refusal(self, problem: str) -> CreditcellError:
        return CreditcellError(f"Line {self._line + 1} of {self._dialect.file.path} {problem}.")

    def _block(self, records: list[str], lengths: list[int], fields: pa.Table) -> Block:
        self._row += len(records)
        return Block(self._row - len(records), records, lengths, fields)


def _named(delimiter: str) -> str:
    return {",": "a comma", ";": "a semicolon", "\t": "a tab"}.get(delimiter, delimiter)
