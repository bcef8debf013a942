"""What a formula passes to a cell function."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from creditcell.arrays import Objects
from creditcell.errors import CreditcellError
from creditcell.values.cells import as_array
from creditcell_addin.excel.error_values import with_errors
from creditcell_addin.sheets.addresses import address

Place = tuple[str, int, int]
"""A range's sheet, and its first row and column counted from 1."""


class Argument:
    """A range, an array or a single value, always as a block of raw cells.

    A blank is None, a number a float, a date a datetime and an error a `CellError`.
    """

    def __init__(self, name: str, sent: Any, place: Place | None = None) -> None:
        self.name = name
        self.place = place
        if not isinstance(sent, tuple | list):
            sent = ((sent,),)
        elif not isinstance(sent[0], tuple | list):
            sent = (sent,)
        self.sent: Sequence[Sequence[Any]] = sent
        self.shape = len(sent), len(sent[0])

    @cached_property
    def rows(self) -> Sequence[Sequence[Any]]:
        if self.shape[0] > self.shape[1]:
            return list(zip(*self.columns))
        return list(map(with_errors, self.sent))

    @cached_property
    def columns(self) -> Sequence[Sequence[Any]]:
        if self.shape[0] > self.shape[1]:
            return list(map(with_errors, zip(*self.sent)))
        return list(zip(*self.rows))

    @property
    def arrays(self) -> list[Objects]:
        """The columns as arrays, of floats where they hold nothing but numbers and blanks."""
        cells, width = list(chain.from_iterable(self.sent)), self.shape[1]
        arrays = (as_array(cells[place::width]) for place in range(width))
        return [as_array(with_errors(one)) if one.dtype == object else one for one in arrays]

    @property
    def value(self) -> Any:
        """The one cell; more are refused."""
        if self.shape != (1, 1):
            raise CreditcellError(f"Give one cell or value for {self.name}, not a range.")
        return self.rows[0][0]

    @property
    def line(self) -> Sequence[Any]:
        """The cells of the one row or column; a wider block is refused."""
        if 1 not in self.shape:
            raise CreditcellError(f"Give one row or one column for {self.name}.")
        return self.rows[0] if self.shape[0] == 1 else self.columns[0]

    def address(self, row: int, column: int) -> str:
        """Where the user finds a cell of this block, whose rows and columns count from 0."""
        if self.place is None:
            return f"row {row + 1}, column {column + 1} of {self.name}"
        sheet, top, left = self.place
        return f"{sheet}!{address(top - 1 + row, left - 1 + column)}"
