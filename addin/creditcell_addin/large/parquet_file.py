"""Scoring a Parquet file into another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from creditcell.errors import CreditcellError
from creditcell.headings import find_columns, heading_key
from creditcell.inputs import Input, NumberInput
from creditcell.table import UNSETTLED
from creditcell.values.cells import Cells
from creditcell.values.conventions import Conventions
from creditcell_addin.files.arrow_cells import as_text, cells_of, is_text, numbers_of
from creditcell_addin.files.parquet import opened
from creditcell_addin.files.proofs import Proofs
from creditcell_addin.large.job import Counts, Job, Settled
from creditcell_addin.large.parquet_writer import Writer
from creditcell_addin.large.placing import Placing
from creditcell_addin.large.writing import writing
from creditcell_addin.progress import Advance, unseen

_MOST_ROWS = 1 << 17
_MOST_CELLS = 1 << 21
_MOST_BYTES = 32 << 20

Proved = dict[str, list[str]]
"""By heading key, the texts that settle a column's conventions."""


@dataclass(frozen=True)
class Part:
    """A Parquet file that has the model's columns, alone or as one of a folder's."""

    path: Path
    name: str
    """Its path within the folder, or empty text."""
    partition: Mapping[str, str | None]
    """Columns with one value, which stands in a folder's name and not in the file."""
    schema: pa.Schema
    rows: int
    inputs: tuple[int, ...]
    has_written_numbers: bool
    """Whether a number or a date that the model needs is stored as text."""

    @classmethod
    def at(
        cls, path: Path, job: Job, name: str = "", partition: Mapping[str, str | None] = {}
    ) -> "Part":
        with opened(path) as file:
            schema, rows = file.schema_arrow, file.metadata.num_rows
        own = set(map(heading_key, schema.names))
        partition = {key: value for key, value in partition.items() if heading_key(key) not in own}
        try:
            inputs = find_columns(job.model.input_names, (*schema.names, *partition))
        except CreditcellError as error:
            raise CreditcellError(f"{path}: {error}") from None
        written = any(
            isinstance(input_, NumberInput) and is_text(schema.types[place])
            for input_, place in zip(job.model.inputs, inputs)
            if place < len(schema)
        )
        return cls(path, name, partition, schema, rows, inputs, written)

    def proofs(self, job: Job) -> Proved:
        names = self.schema.names
        proofs = {place: Proofs() for place in Placing.among(names, job).kept}
        for batch in self._batches(job):
            for place, found in proofs.items():
                if (texts := as_text(batch.column(place))) is not None:
                    found.add(texts)
        return {heading_key(names[place]): found.texts for place, found in proofs.items()}

    def score(self, job: Job, output: Path, settled: Settled, advance: Advance = unseen) -> Counts:
        placing, counts = Placing.among(self.schema.names, job), Counts()
        with (
            writing(output, self.path) as file,
            closing(Writer(file, self.schema, placing)) as writer,
        ):
            for batch in self._batches(job):
                results, more = self._score(job, batch, counts.tally.rows, settled)
                writer.write(batch, results)
                counts += more
                advance(len(batch) / max(self.rows, 1))
            if counts.tally.rows != self.rows:
                raise CreditcellError(f"{self.path} is damaged, or has changed: get a whole copy.")
        return counts

    def _batches(self, job: Job) -> Iterator[pa.RecordBatch]:
        with opened(self.path) as file:
            yield from file.iter_batches(job.chunk_rows or _chunk_rows(file), use_threads=False)
        if not self.rows:  # An empty part of a folder must still get its columns.
            yield pa.RecordBatch.from_pylist([], self.schema)

    def _score(
        self, job: Job, batch: pa.RecordBatch, start: int, settled: Settled
    ) -> tuple[list[pa.Array], Counts]:
        constants = (pa.repeat(pa.scalar(v, "string"), len(batch)) for v in self.partition.values())
        columns = [*batch.columns, *constants]

        def cells(place: int, input_: Input, column: pa.Array) -> Cells:
            plain = isinstance(input_, NumberInput) and not input_.dates
            if plain and (texts := as_text(column)) is not None:
                return numbers_of(texts, lambda: job.stated.decimal or settled()[place].decimal)
            return cells_of(column)

        found = zip(job.model.inputs, self.inputs)
        inputs = [cells(n, input_, columns[place]) for n, (input_, place) in enumerate(found)]
        of = f" of {self.name}" * bool(self.name)
        return job.score(inputs, lambda row, _: f"row {start + row + 1}{of}", settled)


def _chunk_rows(file: pq.ParquetFile) -> int:
    """A long text that repeats is stored once, so the first rows are weighed as well."""
    about = file.metadata
    stored = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
    first = next(file.iter_batches(16, use_threads=False), None)
    row_bytes = max(stored / max(about.num_rows, 1), first.nbytes / len(first), 1) if first else 1
    return max(1, min(_MOST_ROWS, _MOST_CELLS // about.num_columns, int(_MOST_BYTES / row_bytes)))


def settle(job: Job, parts: Iterable[Proved]) -> list[Conventions]:
    """Each input's conventions, given the proofs from every part of a source in order."""
    proofs: dict[str, Proofs] = defaultdict(Proofs)
    for proved in parts:
        for key, texts in proved.items():
            proofs[key].add(pa.array(texts, pa.string()))
    inputs = list(map(heading_key, job.model.input_names))
    return job.settle({key: found.texts for key, found in proofs.items()}, inputs, UNSETTLED)
