"""The audit folder: a Parquet file for each refresh, and a copy of each model used.

A file is named after its content and never changed. Each record lists those before it, and the
workbook names the last, so a copy of the workbook has a history of its own from then on.
"""

import datetime as dt
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import pandas  # noqa: F401  (Arrow would import it later, when nothing else can run meanwhile.)
import pyarrow as pa
import pyarrow.parquet as pq

from creditcell import model_file
from creditcell.arrays import Objects
from creditcell.atomic import replacing
from creditcell.errors import CreditcellError
from creditcell.frozen import Frozen
from creditcell.inputs import CategoryInput
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import CellError, map_distinct
from creditcell_addin.lending.columns import FINAL_PD, FINAL_RATING
from creditcell_addin.review.identifiers import Identifiers
from creditcell_addin.review.overrides import Override
from creditcell_addin.review.rating import Previous, Review
from creditcell_addin.review.standing import Standing

VERSION = 1
_KEY = b"creditcell"
_FILE = re.compile(r"[\w-]+-([0-9a-f]{16})\.(parquet|json)")
_IDENTIFIER, _EXPOSURE, _LGD, _DEFAULT, _INPUT = (
    "Identifier",
    "Exposure",
    "LGD",
    "Default",
    "Input: ",
)
_UNREADABLE = "#VALUE!"


class Entry(Frozen, frozen=True):
    """One refresh, as the history lists it."""

    as_of: dt.date
    when: dt.datetime
    by: str
    model: str
    borrowers: int
    file: str = ""


class Summary(Frozen, frozen=True):
    version: int
    entry: Entry
    software: str
    workbook: str
    sheet: str
    identifier: str
    model_file: str
    scale: RatingScale
    overrides: tuple[Override, ...]
    earlier: tuple[Entry, ...]


class _Version(msgspec.Struct):
    version: int


def latest(history: list[Entry], up_to: dt.date) -> Entry | None:
    """The refresh whose ratings were in force on a date. Of two for one date, the later counts."""
    entries = [entry for entry in reversed(history) if entry.as_of <= up_to]
    return max(entries, key=lambda entry: entry.as_of, default=None)


def file_name(start: str, data: bytes, suffix: str) -> str:
    return f"{start}-{hashlib.sha256(data).hexdigest()[:16]}{suffix}"


def _read(folder: Path, name: str) -> bytes:
    if not _FILE.fullmatch(name):
        raise CreditcellError(f"{name} is not the name of an audit record.")
    try:
        data = (folder / name).read_bytes()
    except OSError:
        raise CreditcellError(
            f"The audit record {name} is not in {folder}: put that folder back beside the "
            "workbook, or correct Audit folder in the review settings."
        ) from None
    if file_name(name.rpartition("-")[0], data, Path(name).suffix) != name:
        raise CreditcellError(f"{folder / name} has been changed: restore it from a backup.")
    return data


def store(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CreditcellError(f"{folder} cannot be made: {error.strerror}.") from None
    for name, data in files.items():
        if not (folder / name).exists():
            with replacing(folder / name) as file:
                file.write(data)


def encoded(review: Review, summary: Summary) -> bytes:
    standing, table = review.standing, review.results.table
    columns = {_IDENTIFIER: np.array(review.identifiers.texts, dtype=object)}
    for input_ in review.results.model.inputs:
        place = table.find(input_.name)
        if isinstance(input_, CategoryInput):
            cells = np.array(map_distinct(_category, table.columns[place]), dtype=object)
        else:
            cells = input_.read(table, place)
        columns[_INPUT + input_.name] = cells
    if standing.exposure is not None:
        columns[_EXPOSURE] = standing.exposure
    columns |= {_LGD: standing.lgd, _DEFAULT: standing.default, **review.columns}
    arrays = [
        pa.array(cells, pa.string() if cells.dtype == object else None)
        for cells in columns.values()
    ]
    sink = pa.BufferOutputStream()
    whole = pa.table(arrays, list(columns), metadata={_KEY: msgspec.json.encode(summary)})
    pq.write_table(whole, sink, compression="zstd", write_statistics=False)
    return bytes(sink.getvalue())


def _category(cell: object) -> str:
    text = read_category(cell)
    return _UNREADABLE if text is None else text


@dataclass(frozen=True)
class Record:
    folder: Path
    name: str

    @cached_property
    def _file(self) -> pq.ParquetFile:
        return pq.ParquetFile(pa.BufferReader(_read(self.folder, self.name)))

    @cached_property
    def summary(self) -> Summary:
        try:
            text = self._file.schema_arrow.metadata[_KEY]
            if msgspec.json.decode(text, type=_Version).version <= VERSION:
                return msgspec.json.decode(text, type=Summary)
        except (KeyError, TypeError, msgspec.DecodeError, pa.ArrowException):
            raise CreditcellError(f"{self.folder / self.name} is not an audit record.") from None
        raise CreditcellError(f"{self.name} comes from a newer release: upgrade creditcell.")

    @property
    def history(self) -> list[Entry]:
        """Every refresh up to and including this one, in the order in which they were made."""
        return [*self.summary.earlier, msgspec.structs.replace(self.summary.entry, file=self.name)]

    def __contains__(self, column: str) -> bool:
        return column in self._file.schema_arrow.names

    def column(self, name: str) -> Objects:
        cells = self._file.read([name], use_threads=False).column(0).combine_chunks()
        return np.asarray(cells.to_numpy(zero_copy_only=False))

    @cached_property
    def identifiers(self) -> Identifiers:
        return Identifiers(self.column(_IDENTIFIER).tolist())

    def as_previous(self) -> Previous:
        as_of, pd = self.summary.entry.as_of, self.column(FINAL_PD)
        exposure = self.column(_EXPOSURE) if _EXPOSURE in self else np.full(len(pd), np.nan)
        terms = self.summary.entry.model, self.summary.scale
        return Previous(as_of, self.identifiers, self.column(FINAL_RATING), pd, exposure, *terms)

    def model(self) -> Model:
        name = self.summary.model_file
        return model_file.decode(_read(self.folder, name), Model, name)

    def inputs(self, model: Model) -> Table:
        columns = [self.column(_INPUT + name) for name in model.input_names]
        for cells in columns:
            if cells.dtype == object:
                cells[cells == _UNREADABLE] = CellError(_UNREADABLE)
        return Table(model.input_names, columns)

    def standing(self) -> Standing:
        exposure = self.column(_EXPOSURE) if _EXPOSURE in self else None
        return Standing(exposure, self.column(_LGD), self.column(_DEFAULT))

    def in_force(self, date: dt.date) -> "Record | None":
        """This record or an earlier one, whichever had the ratings of a date."""
        if not (entry := latest(self.history, date)):
            return None
        return self if entry.file == self.name else Record(self.folder, entry.file)

    def previous_to(self, as_of: dt.date) -> Previous | None:
        record = self.in_force(as_of - dt.timedelta(days=1))
        return record.as_previous() if record else None
