"""What to score with, and what it has come to so far."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from creditcell.arrays import Floats, Indices
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import Results, warnings_of
from creditcell.table import Table, read_values
from creditcell.values.cells import AMBIGUOUS, Cells, Coded
from creditcell.values.conventions import Conventions, proved_by
from creditcell_addin.lending.tally import Tally

Key = TypeVar("Key")
Settled = Callable[[], Sequence[Conventions]]
"""Each input's conventions in the whole source. Finding them may take a pass over it."""


@dataclass(frozen=True)
class Counts:
    tally: Tally = field(default_factory=Tally)
    by_input: Indices | int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.tally + other.tally, self.by_input + other.by_input)

    def warnings(self, model: Model) -> list[str]:
        if isinstance(self.by_input, int):
            return []
        return warnings_of(model, self.by_input, self.tally.rows)


@dataclass(frozen=True)
class Job:
    model: Model
    scale: RatingScale
    stated: Conventions
    chunk_rows: int | None = None
    """None suits the chunks to the width of the file."""

    def score(
        self, inputs: Sequence[Cells], address: Callable[[int, int], str], settled: Settled
    ) -> tuple[list[pa.Array], Counts]:
        """The result columns, with null where there is nothing, given each input's cells."""
        chunk = _Chunk(self.model.input_names, inputs, address, self.stated, settled=settled)
        results = Results(self.model, chunk, self.scale)
        columns = list(map(_arrow, results.coded_columns().values()))
        return columns, Counts(Tally.of(results), results.tally)

    def settle(
        self, proofs: Mapping[Key, list[str]], inputs: Sequence[Key], implied: Conventions
    ) -> list[Conventions]:
        """What the user said, then the column's own proof, then the source's, then its format."""
        source = proved_by(proofs.values()).otherwise(implied)
        own = (proved_by([proofs.get(key, [])]) for key in inputs)
        return [self.stated.otherwise(proved).otherwise(source) for proved in own]


@dataclass(frozen=True)
class _Chunk(Table):
    """Part of a source. Its own content settles nothing, or the chunk's size would matter."""

    settled: Settled = tuple

    def numbers(self, column: int, dates: bool = False) -> Floats:
        cells = self.columns[column]
        values = read_values(cells, dates, self.stated)
        if len(doubtful := np.flatnonzero(values == AMBIGUOUS)):
            values[doubtful] = read_values(cells[doubtful], dates, self.settled()[column])  # type: ignore[call-overload]
            if AMBIGUOUS in values:
                raise self._ambiguity(int((values == AMBIGUOUS).argmax()), column, dates)
        return values


def _arrow(values: Any) -> pa.Array:
    if not isinstance(values, Coded):
        if values.dtype != object:
            return pa.array(values, from_pandas=True)
        places = np.zeros(len(values), np.int32)
        filled = np.flatnonzero(values != "")
        texts = {"": 0}
        places[filled] = [texts.setdefault(text, len(texts)) for text in values[filled].tolist()]
        values = Coded(np.array(list(texts), dtype=object), places)
    # Parquet wants each text once in the dictionary, and no null there.
    distinct = pa.array([text or None for text in values.values], pa.string()).dictionary_encode()
    return pa.DictionaryArray.from_arrays(
        distinct.indices.take(values.places), distinct.dictionary, safe=False
    )
