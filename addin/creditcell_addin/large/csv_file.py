"""Scoring a CSV file into another."""

from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from creditcell.arrays import Indices, Objects
from creditcell.errors import CreditcellError
from creditcell.headings import find_columns
from creditcell.inputs import NumberInput
from creditcell.values.categories import read_category
from creditcell.values.cells import Cells, Coded
from creditcell.values.conventions import proved_by
from creditcell.values.numbers import DecimalMark
from creditcell_addin.files.ahead import ahead
from creditcell_addin.files.arrow_cells import cells_of, mostly_numbers, numbers_of, whole
from creditcell_addin.files.delimited.blocks import Block, read_blocks
from creditcell_addin.files.delimited.dialect import dialect_of
from creditcell_addin.files.proofs import Proofs
from creditcell_addin.files.values_book import ValuesBook
from creditcell_addin.large.csv_borrowers import NEARBY, Borrowers
from creditcell_addin.large.csv_rows import Rows
from creditcell_addin.large.job import Counts, Job
from creditcell_addin.large.placing import Placing
from creditcell_addin.progress import Advance
from creditcell_addin.sheets.addresses import address
from creditcell_addin.sheets.finding import find_header
from creditcell_addin.sheets.grid import Grid


class CsvFile:
    """A CSV file that has the model's columns."""

    def __init__(self, path: Path, job: Job) -> None:
        dialect = dialect_of(path)
        top = Grid.of(path.name, dialect.first_rows)
        header = find_header(ValuesBook(path, [path.name], lambda _: top), job.model.input_names)
        self._job, self._dialect = job, replace(dialect, header=header.row)
        headings = [read_category(field) or "" for field in dialect.first_rows[header.row]]
        self._headings = (*headings, *[""] * (self._dialect.width - len(headings)))
        self._inputs = find_columns(job.model.input_names, self._headings)
        self._placing = Placing.among(self._headings, job)
        self._settled = cache(lambda: job.settle(self._proofs, self._inputs, dialect.implied))
        self.skipped: list[Indices] = []
        """The rows that held something, but no borrower."""

    def score(self, file: BinaryIO, advance: Advance) -> Counts:
        rows, counts = Rows(self._dialect, self._placing, self._decimal()), Counts()
        borrowers = Borrowers([self._headings[place] for place in self._placing.kept])
        blocks = read_blocks(self._dialect, self._job.chunk_rows)
        file.write(rows.head(next(blocks)))
        read = ahead((block, self._cells(block.fields)) for block in blocks)
        for this, following in pairwise(chain(read, [None])):
            assert this
            block, cells = this
            later, near = (following[1], NEARBY) if following else (cells, 0)
            keep = borrowers.among(
                [column[:] for column in cells.values()],
                [column[:near] for column in later.values()],
            )
            results, more = self._score(block, cells, np.flatnonzero(keep))
            file.write(rows.scored(block, keep, results))
            self._note_skipped(block, np.flatnonzero(~keep))
            counts += more
            advance(len(keep) / self._dialect.file.lines)
        if not counts.tally.rows:
            raise CreditcellError(f"{self._dialect.file.path} has no rows to score.")
        return counts

    def _cells(self, fields: pa.Table) -> dict[int, Objects | Coded]:
        """The user's columns, with numbers as floats except in an input that is no number."""
        inputs = dict(zip(self._inputs, self._job.model.inputs))

        def read(place: int, texts: pa.Array) -> Any:
            if not (input_ := inputs.get(place)):
                return numbers_of(texts, lambda: ".") if mostly_numbers(texts) else cells_of(texts)
            if not isinstance(input_, NumberInput) or input_.dates:
                return cells_of(texts)
            stated, own = self._job.stated.decimal, self._inputs.index(place)
            return numbers_of(texts, lambda: stated or self._settled()[own].decimal)

        return {place: read(place, whole(fields[place])) for place in self._placing.kept}

    def _score(
        self, block: Block, cells: dict[int, Objects | Coded], rows: Indices
    ) -> tuple[list[pa.Array], Counts]:
        def chosen(column: Objects | Coded) -> Cells:
            if isinstance(column, Coded):
                return Coded(column.values, column.places[rows])
            return column[rows]

        return self._job.score(
            [chosen(cells[place]) for place in self._inputs],
            lambda row, input_: address(block.start + int(rows[row]), self._inputs[input_]),
            self._settled,
        )

    def _note_skipped(self, block: Block, rows: Indices) -> None:
        nothing = self._dialect.delimiter + '" \t\r\n'
        filled = [bool(block.records[row].strip(nothing)) for row in rows.tolist()]
        self.skipped.append(block.start + rows[filled])

    def _decimal(self) -> DecimalMark:
        """The mark for our own numbers. Semicolons stand where the comma is taken."""
        first = list(zip(*(row + [""] * len(self._headings) for row in self._dialect.first_rows)))
        return (
            self._job.stated.decimal
            or proved_by(first[place] for place in self._placing.kept).decimal
            or self._dialect.implied.decimal
            or proved_by(self._proofs.values()).decimal
            or ("," if self._dialect.delimiter == ";" else ".")
        )

    @cached_property
    def _proofs(self) -> dict[int, list[str]]:
        proofs = {place: Proofs() for place in self._placing.kept}
        for block in islice(read_blocks(self._dialect, self._job.chunk_rows), 1, None):
            for place, found in proofs.items():
                found.add(whole(block.fields[place]))
        return {place: found.texts for place, found in proofs.items()}
