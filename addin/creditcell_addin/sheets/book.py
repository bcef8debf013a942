"""What a feature may ask of a workbook, whether it is a closed file or open in Excel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from creditcell_addin.sheets.addresses import Area, parse_reference
from creditcell_addin.sheets.grid import Grid


@dataclass(frozen=True)
class ExcelTable:
    name: str
    area: Area
    """From the header row to the totals row, if there is one."""
    has_totals: bool = False


@dataclass(frozen=True)
class Layout:
    tables: tuple[ExcelTable, ...] = ()
    filter: Area | None = None
    """The sheet's own AutoFilter."""
    protected: bool = False


class Book(Protocol):
    """A workbook as it stood when it was first read: edits do not show in it."""

    @property
    def path(self) -> Path | None:
        """None for a workbook that is in no folder of this computer."""

    @property
    def sheets(self) -> Sequence[str]:
        """The worksheets, in order."""

    @property
    def hidden_sheets(self) -> frozenset[str]: ...

    @property
    def taken_sheet_names(self) -> Sequence[str]:
        """Those of the worksheets, and of chart sheets and the like."""

    @property
    def sheets_are_locked(self) -> bool:
        """Whether the workbook's structure is protected, so that no sheet can be added."""

    @property
    def names(self) -> Mapping[str, str]:
        """Each defined name's formula, without "=". One local to a sheet is "Sheet!Name"."""

    def grid(self, sheet: str) -> Grid: ...

    def layout(self, sheet: str) -> Layout: ...

    def formulas(self, sheet: str, area: Area) -> Mapping[tuple[int, int], str]:
        """The formulas in an area by row and column, without "=". A shared one may be empty."""

    def has_merged_cells(self, sheet: str, area: Area) -> bool: ...


def name_formula(book: Book, name: str) -> str | None:
    """What a defined name stands for. Names ignore letter case."""
    return next((text for key, text in book.names.items() if key.lower() == name.lower()), None)


def named_area(book: Book, name: str) -> tuple[str, Area] | None:
    found = parse_reference(name_formula(book, name) or "")
    return found if found and found[0] in book.sheets else None


def named_value(book: Book, name: str) -> Any:
    """The value of a name's first cell, or the text that the name itself holds."""
    if found := named_area(book, name):
        return book.grid(found[0]).cell(*found[1][:2])
    formula = name_formula(book, name) or ""
    return formula[1:-1].replace('""', '"') if formula[:1] == formula[-1:] == '"' else None


def text_formula(text: str) -> str:
    """Text as a formula spells it.

    >>> print(text_formula('a "b"'))
    "a ""b""\"
    """
    return '"' + text.replace('"', '""') + '"'
