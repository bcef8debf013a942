"""Adding results to a CSV file's rows, in its own style and with its own text untouched."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from creditcell.arrays import Mask
from creditcell.values.numbers import DecimalMark
from creditcell_addin.files.delimited.blocks import Block
from creditcell_addin.files.delimited.dialect import Dialect
from creditcell_addin.large.placing import Placing

_FORMULA = re.compile(r"(?!-[\d.]+$)\s*[-=+@]|[\t\r]")


class Rows:
    def __init__(self, dialect: Dialect, placing: Placing, decimal: DecimalMark) -> None:
        self._dialect, self._placing, self._decimal = dialect, placing, decimal
        self._delimiter = dialect.delimiter
        self._separator = dialect.delimiter + " " * dialect.spaced

    def head(self, block: Block) -> bytes:
        """The rows down to the header, which is the last."""
        header = np.arange(len(block.records)) == len(block.records) - 1
        headings = [pa.array([name]).dictionary_encode() for name in self._placing.headings]
        preamble = self._dialect.preamble.encode(self._dialect.file.encoding)
        return preamble + self.scored(block, header, headings)

    def scored(self, block: Block, borrowers: Mask, results: Sequence[pa.Array]) -> bytes:
        """Other rows gain empty fields if they were full, and otherwise stay as they were."""
        records = pc.utf8_rtrim(pa.array(block.records, pa.string()), "\r\n")
        missing = self._dialect.width - np.array(block.lengths)
        full = records
        if missing.any():
            padding = pc.binary_repeat(self._delimiter, np.maximum(missing, 0))
            full = _joined([records, padding], "")
        fields = list(map(self._fields, results))
        if not borrowers.all():
            places = pa.array(borrowers.cumsum() - 1, mask=~borrowers)
            fields = [column.take(places) for column in fields]
        before, after = self._sides(full) if self._placing.replaces else ([full], [])
        ours = _joined([*before, *fields], self._separator)
        rows = _joined([ours, *after], self._delimiter)
        if missing.any():
            rows = pc.if_else(borrowers | (missing == 0), rows, records)
        text = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), self._line_end)[0]
        if self._dialect.file.encoding == "utf_8":
            return b"".join([text.as_buffer(), self._line_end.encode()])
        return str(text.as_py() + self._line_end).encode(self._dialect.file.encoding, "replace")

    @property
    def _line_end(self) -> str:
        return self._dialect.line_end

    def _fields(self, column: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(column.type):
            texts = pa.array(map(self._text, column.dictionary.to_pylist()), pa.string())
            return texts.take(column.indices)
        numbers = column.cast(pa.string())
        if self._decimal == ".":
            return numbers
        numbers = pc.replace_substring(numbers, ".", ",")
        if self._delimiter == ",":
            return pc.binary_join_element_wise('"', numbers, '"', "")
        return numbers

    def _text(self, text: str) -> str:
        if _FORMULA.match(text):
            text = "'" + text
        # Any usual delimiter is quoted, since a spreadsheet may split the line by its own.
        if any(sign in text for sign in self._delimiter + '",;\t\r\n'):
            return '"' + text.replace('"', '""') + '"'
        return text

    def _sides(self, records: pa.Array) -> tuple[list[pa.Array], list[pa.Array]]:
        """The text before an earlier run's results, and after them."""
        found = [self._kept_runs.match(record) for record in records.to_pylist()]
        runs = [pa.array(run) for run in zip(*(match.groups() for match in found if match))]
        before = int(bool(self._placing.before))
        return runs[:before], runs[before:]

    @cached_property
    def _kept_runs(self) -> re.Pattern[str]:
        mark = re.escape(self._delimiter)
        field = rf'{" *+" * self._dialect.spaced}(?:"(?:[^"]++|"")*+")?[^{mark}]*+'
        runs = groupby(range(self._dialect.width), set(self._placing.kept).__contains__)
        return re.compile(
            mark.join(
                f"({'' if kept else '?:'}{field}(?:{mark}{field}){{{len(list(run)) - 1}}})"
                for kept, run in runs
            )
        )


def _joined(columns: Sequence[pa.Array], between: str) -> pa.Array:
    if len(columns) == 1:
        return columns[0]
    return pc.binary_join_element_wise(*columns, between, null_handling="replace")
