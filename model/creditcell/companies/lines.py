"""Rows of cells as they are handed in, and the lines of amounts that are found in them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal

import numpy as np

from creditcell.arrays import Floats, Indices, Mask, Objects
from creditcell.companies.items import Statement
from creditcell.companies.units import Unit
from creditcell.companies.vocabulary import Meaning, Section
from creditcell.values.cells import Cells
from creditcell.values.numbers import DecimalMark, read_number
from creditcell.wording import quoted

Context = Statement | Literal["analysis"] | None
"""What a stretch of rows is. An analysis, such as a table of ratios, only quotes the statements."""

_SUFFIXES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9}
_SHORTENED = re.compile(r"(?!\d{4} ?b)(\W*\d[\d.,]*) ?(k|m|bn?)(\)?)", re.IGNORECASE)


def _counted_place(row: int, column: int) -> str:
    return f"row {row + 1}, column {column + 1}"


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[Cells]
    address: Callable[[int, int], str] = _counted_place
    """Where the user finds the cell at a row and column."""

    @classmethod
    def of(cls, name: str, rows: Iterable[Sequence[Any]]) -> "Sheet":
        where = f"{name}, " if name else ""
        return cls(name, list(zip_longest(*rows)), lambda *at: where + _counted_place(*at))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.columns))

    def top(self, count: int) -> list[tuple[Any, ...]]:
        return list(zip(*(cells[:count] for cells in self.columns)))

    def turned(self) -> "Sheet":
        return Sheet(self.name, self.rows, lambda row, column: self.address(column, row))


@dataclass(eq=False)
class Line:
    label: str
    where: str
    amounts: Floats
    """One for each year read, with BLANK or UNREADABLE where there is none."""
    cell: Callable[[int], str]
    """The address and content of the cell behind an amount."""
    meaning: Meaning | None = None
    section: Section | None = None
    heading: bool = False
    made: bool = False
    """Worked out from the rows of a section. Its label says how."""
    signs: Floats | None = None
    """What the rows above prove of each amount's sign, as in `profits.signs_of`; else NaN."""
    rows_give: Floats | None = None
    """What a subtotal's rows come to, in the years in which they contradict it; else NaN."""

    @property
    def item(self) -> str | None:
        return self.meaning.item if self.meaning else None

    def __str__(self) -> str:
        return f"{self.label if self.made else quoted(self.label)} ({self.where})"


@dataclass(eq=False)
class Block:
    """The lines under one title and one row of years."""

    sheet: str
    where: str
    context: Context = None
    titled: bool = False
    scope: Literal["group", "company"] | None = None
    unit: Unit = field(default_factory=Unit)
    latest: int = 0
    company: str = ""
    lines: list[Line] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    doubt: str = ""
    """Why no amount may be taken from here."""
    ends: dict[int, float] = field(default_factory=dict)
    """The day on which each year ends, where the headings say."""


@dataclass(frozen=True)
class Reading:
    """Blocks whose amounts all run over the same company-years: by company, oldest first."""

    blocks: list[Block]
    company: Indices
    year: Indices
    names: Sequence[str] = ("",)
    ids: Sequence[str] = ()
    ends: Floats | None = None
    facts: dict[str, Objects] = field(default_factory=dict)
    """What the source says beside the amounts, for each company-year."""
    others: dict[str, Objects] = field(default_factory=dict)
    """Any further columns that were asked for, such as an outcome."""
    faults: dict[int, list[str]] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    portfolio: bool = False


def amount_in(cell: Any, decimal: DecimalMark | None) -> float:
    """
    >>> amount_in("(1.25M)", "."), amount_in("$950k", "."), amount_in("2025B", ".")
    (-1250000.0, 950000.0, inf)
    """
    if isinstance(cell, str) and (short := _SHORTENED.fullmatch(cell.strip())):
        return read_number(short[1] + short[3], decimal) * _SUFFIXES[short[2].lower()]
    return read_number(cell, decimal)


def close(one: Floats, other: Floats, share: float = 0.001) -> Mask:
    """Where two amounts differ by no more than rounding would explain."""
    with np.errstate(invalid="ignore"):
        size = np.maximum(abs(one), abs(other))
        near: Mask = abs(one - other) <= share * size + np.minimum(2, 0.02 * size)
    return near & np.isfinite(size)


def agree(one: Floats, other: Floats, share: float = 0.001) -> bool | None:
    """Whether two lines are equal in the years that both have. None if they share no year."""
    both = np.isfinite(one) & np.isfinite(other)
    return bool(close(one[both], other[both], share).all()) if both.any() else None


def added(amounts: Sequence[Floats]) -> Floats:
    """The sum of some lines. It is blank only where all are, and unreadable where any is."""
    stacked = np.array(amounts)
    total = np.where(np.isfinite(stacked), stacked, 0).sum(axis=0)
    total[np.isnan(stacked).all(axis=0)] = np.nan
    total[np.isinf(stacked).any(axis=0)] = np.inf
    return total  # type: ignore[no-any-return]
