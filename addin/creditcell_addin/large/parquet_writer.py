"""Writing a Parquet file's columns again, with results among them."""

import base64
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from creditcell_addin.large.placing import Placing


class Writer:
    """Compresses and writes one chunk while the next is being scored."""

    def __init__(self, file: BinaryIO, source: pa.Schema, placing: Placing) -> None:
        self._file, self._source, self._placing = file, source, placing
        self._writer: pq.ParquetWriter | None = None
        self._thread = ThreadPoolExecutor(1)
        self._pending: Future[None] | None = None

    def write(self, batch: pa.RecordBatch, results: Sequence[pa.Array]) -> None:
        scored = batch.select(self._placing.kept)
        for place, column in enumerate(zip(self._placing.headings, results)):
            scored = scored.add_column(len(self._placing.before) + place, *column)
        self._writer = self._writer or self._start(scored)
        self._wait()
        self._pending = self._thread.submit(self._writer.write_batch, scored)

    def _start(self, scored: pa.RecordBatch) -> pq.ParquetWriter:
        declared, names = scored.schema, scored.schema.names
        texts = [h for h in self._placing.headings if pa.types.is_dictionary(scored[h].type)]
        writer = pq.ParquetWriter(
            self._file,
            scored.schema,
            store_schema=False,
            use_dictionary=[name for name, cells in zip(names, scored.columns) if _repeats(cells)],
            write_statistics=[name for name in names if name not in texts],
            write_batch_size=1 << 14,
        )
        # Our texts are handed over as dictionaries, for speed, but are to be read as plain text.
        for heading in texts:
            declared = declared.set(names.index(heading), pa.field(heading, "string"))
        stored = {b"ARROW:schema": base64.b64encode(declared.serialize())}
        writer.add_key_value_metadata({**(self._source.metadata or {}), **stored})
        return writer

    def _wait(self) -> None:
        if self._pending:
            self._pending.result()

    def close(self) -> None:
        self._thread.shutdown()
        try:
            self._wait()
        finally:
            if self._writer:
                self._writer.close()


def _repeats(column: pa.Array) -> bool:
    """Whether a dictionary is likely to pay. For identifiers it costs both time and space."""
    sample = column[:10_000]
    try:
        return bool(len(sample.unique()) < 0.9 * len(sample))
    except pa.ArrowNotImplementedError:
        return False
