"""The changes that a feature can ask for. Pages are written first, whatever the order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from creditcell.arrays import Indices
from creditcell.values.cells import Cells
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.page import Page


@dataclass(frozen=True)
class PutPage:
    """Add a sheet at the end, or rewrite the one of that name. References to it stay valid."""

    page: Page
    activate: bool = False
    """Not in a user's file, where it would mean changing the sheet that is selected."""


@dataclass(frozen=True)
class PutColumn:
    """Write cells down one column. Values are those of a `Page`; None and NaN empty a cell."""

    sheet: str
    column: int
    rows: Indices | Sequence[int]
    """In rising order, one for each value."""
    values: Cells
    number_format: str | None = None
    like: int | None = None
    """The column whose font, fill and borders the cells take. Without it they keep their own."""
    width: float | None = None
    align: Literal["left", "right"] | None = None
    """With one step of indent."""
    formula: str | None = None
    """Written for the first row and filled down, with `values` as its results. Files only."""


@dataclass(frozen=True)
class ResizeTable:
    """Grow an Excel table to the right or downwards. `PutColumn` writes the new headings' cells."""

    sheet: str
    name: str
    area: Area
    headings: Mapping[int, str]
    """The heading of each column of ours, new or not, by its number on the sheet."""
    formulas: Mapping[int, str] = field(default_factory=dict)
    """For such a column, the formula with which Excel fills it in new rows."""


@dataclass(frozen=True)
class ResizeFilter:
    sheet: str
    area: Area


@dataclass(frozen=True)
class DefineName:
    """Set a workbook-level name. A formula of None deletes it."""

    name: str
    formula: str | None
    hidden: bool = False
    comment: str = ""


Edit = PutPage | PutColumn | ResizeTable | ResizeFilter | DefineName


@dataclass(frozen=True)
class Change:
    """What a feature returns: its edits, and what to tell the user once they are made."""

    edits: Sequence[Edit] = ()
    lines: Sequence[str] = ()
    unscored: int = 0

    def __add__(self, other: "Change") -> "Change":
        return Change(
            [*self.edits, *other.edits], [*self.lines, *other.lines], self.unscored + other.unscored
        )
