"""What a raw cell can be, and the marks that stand for it in an array of numbers."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
import numpy as np

from creditcell.arrays import Floats, Indices, Mask, Objects

Cells = Sequence[Any] | Objects
"""One column of raw values, as a sheet, a file or a data frame gave them."""

BLANK = math.nan
UNREADABLE = math.inf
AMBIGUOUS = -math.inf
"""Readable in two ways, until the source's convention is known."""

BLANK_WORDS = frozenset(
    {"", "-", "--", "–", "—", ".", "n/a", "n.a.", "na", "nan", "none", "null", "(blank)", "\\n"}
)
"""What people and databases write for a missing number. Among text, these are categories."""

ERROR_TEXT = re.compile(r"#(N/A|[A-Z][A-Z/0_]+[!?]|GETTING_DATA|####+)", re.IGNORECASE)

T = TypeVar("T")

_PACKED, _FLOAT_TAG = np.dtype([("tag", "u1"), ("number", ">f8")]), 0xCB
_TEXT_OR_NONE = frozenset({str, type(None)})
_FLOAT_OR_NONE = frozenset({float, type(None)})


@dataclass(frozen=True)
class CellError:
    """An error value such as #DIV/0!, or anything else that is in a cell but has no value."""

    value: str

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, eq=False)
class Coded(Sequence[Any]):
    """A long column of few distinct values: the values, and each cell's place among them."""

    values: Objects
    places: Indices

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Any) -> Any:
        return self.values[self.places[rows]]

    def __iter__(self) -> Iterator[Any]:
        yield from self[:]


@dataclass(frozen=True, eq=False)
class Headed(Sequence[Any]):
    """A long array under a few cells of another type. Floats would cost far more as objects."""

    head: Objects
    body: Objects

    def __len__(self) -> int:
        return len(self.head) + len(self.body)

    def __getitem__(self, rows: Any) -> Any:
        places, count = range(len(self))[rows], len(self.head)
        if isinstance(places, int):
            return self.head[places] if places < count else self.body.item(places - count)
        if places.step != 1:
            return as_array(self)[rows]
        head = as_array(self.head[places.start : places.stop].tolist())
        body = self.body[max(places.start - count, 0) : max(places.stop - count, 0)]
        return Headed(head, body) if head.dtype == object else np.concatenate([head, body])

    def __iter__(self) -> Iterator[Any]:
        yield from as_array(self)


def is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    # pandas' two missing values are known by name, so that scoring need not import pandas.
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def as_array(cells: Cells) -> Objects:
    """A column as an array: of floats if that loses nothing, and otherwise of the cells."""
    if isinstance(cells, np.ndarray):
        return cells
    if isinstance(cells, Coded):
        return cells.values[cells.places]
    if isinstance(cells, Headed):
        return np.concatenate([cells.head, cells.body])
    if len(cells) > 100 and type(cells[0]) is float and (floats := _only_floats(cells)) is not None:
        return floats
    kind = float if _FLOAT_OR_NONE.issuperset(map(type, cells)) else object
    return np.fromiter(cells, kind, len(cells))


def _only_floats(cells: Sequence[Any]) -> Floats | None:
    """MessagePack tags and packs each value four times as fast as NumPy checks and converts it."""
    try:
        packed = msgspec.msgpack.encode(cells)
    except (OverflowError, TypeError, ValueError):
        return None
    header = 3 if len(cells) < 1 << 16 else 5
    if len(packed) != header + _PACKED.itemsize * len(cells):
        return None
    values = np.frombuffer(packed, _PACKED, offset=header)
    return values["number"].astype(float) if (values["tag"] == _FLOAT_TAG).all() else None


def floats_among(cells: Cells) -> Mask:
    types: Any = np.fromiter(map(type, cells), object, len(cells))
    return np.asarray(types == float)  # noqa: E721


def blanks(cells: Objects) -> Mask:
    if cells.dtype != object:
        return np.not_equal(cells, cells)
    if _TEXT_OR_NONE.issuperset(map(type, texts := cells.tolist())):
        return np.array([not text or text.isspace() for text in texts], dtype=bool)
    floats = floats_among(cells)
    blank = np.zeros(len(cells), dtype=bool)
    blank[floats] = np.isnan(cells[floats].astype(float))
    blank[~floats] = list(map(is_blank, cells[~floats].tolist()))
    return blank


def map_distinct(read: Callable[[Any], T], cells: Cells) -> list[T]:
    """Apply `read` to every cell, working out each distinct value of a long column once."""
    if len(cells) > 32:
        cells = cells.tolist() if isinstance(cells, np.ndarray) and cells.dtype == object else cells
        if _TEXT_OR_NONE.issuperset(map(type, cells)):
            return list(map({cell: read(cell) for cell in set(cells)}.__getitem__, cells))
        try:
            return list(map(lru_cache(maxsize=None, typed=True)(read), cells))
        except TypeError:  # A list or a dictionary in a cell cannot be hashed.
            pass
    return list(map(read, cells))


def read_each(read: Callable[[Any], float], cells: Cells) -> Floats:
    if isinstance(cells, Coded):
        return read_each(read, cells.values).take(cells.places)
    return np.array(map_distinct(read, cells), dtype=float)
