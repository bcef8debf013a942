"""Raw values under headings: the one form in which every interface hands over its data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.arrays import Floats
from creditcell.errors import AmbiguousError, CreditcellError
from creditcell.headings import find_columns
from creditcell.values.cells import AMBIGUOUS, UNREADABLE, Cells
from creditcell.values.conventions import Conventions, proved_by
from creditcell.values.dates import read_dates
from creditcell.values.numbers import as_written, read_numbers
from creditcell.wording import quoted

if TYPE_CHECKING:
    from pandas import DataFrame, Series

UNSETTLED = Conventions()
_FEW_ROWS = 100


@dataclass(frozen=True)
class Table:
    headings: tuple[str, ...]
    columns: Sequence[Cells]
    address: Callable[[int, int], str] = field(default=lambda row, _: f"row {row + 1}")
    """Where the user finds the cell at a row and column of this table."""
    stated: Conventions = UNSETTLED
    """What the user said about the source. It outranks the content."""
    assumed: Conventions = UNSETTLED
    """What holds if the content proves nothing."""
    whole: bool = True
    """False for a few cells out of a larger source. Their content settles no convention, since
    a row must score alone as it does among others, and an ambiguous cell fails only its row."""

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def find(self, name: str) -> int:
        return find_columns((name,), self.headings)[0]

    def cell_in_words(self, row: int, column: int) -> str:
        text, heading = quoted(self.columns[column][row]), quoted(self.headings[column])
        return f"{text} in {self.address(row, column)}, under {heading}"

    @cached_property
    def conventions(self) -> Conventions:
        proved = proved_by(self.columns) if self.whole else UNSETTLED
        return self.stated.otherwise(proved).otherwise(self.assumed)

    def numbers(self, column: int, dates: bool = False) -> Floats:
        """A column's numbers or day numbers, with BLANK or UNREADABLE where a cell has none."""
        cells = self.columns[column]
        values = read_values(cells, dates, self.stated)
        if not np.count_nonzero(values == AMBIGUOUS):
            return values
        own = proved_by([cells]) if self.whole else UNSETTLED
        settled = own.day_first is not None if dates else own.decimal
        values = read_values(cells, dates, own if settled else self.conventions)
        ambiguous = values == AMBIGUOUS
        if self.whole and ambiguous.any():
            raise self._ambiguity(int(ambiguous.argmax()), column, dates)
        values[ambiguous] = UNREADABLE
        return values

    def _ambiguity(self, row: int, column: int, dates: bool) -> AmbiguousError:
        doubt, options = (
            ("the day or the month comes first", "--day-first or --month-first")
            if dates
            else ("its mark is a decimal or a thousands separator", "--decimal . or --decimal ,")
        )
        cell = self.cell_in_words(row, column)
        return AmbiguousError(
            f"{cell}, is ambiguous: nothing in the data shows whether {doubt}. Say which with "
            f"{options} ({'day_first=' if dates else 'decimal='} in Python).",
            dates,
            cell + ",",
        )


def read_values(cells: Cells, dates: bool, conventions: Conventions) -> Floats:
    """A column's numbers or day numbers, with AMBIGUOUS where the conventions do not say."""
    if dates:
        return read_dates(cells, conventions.day_first)
    return read_numbers(cells, conventions.decimal)


def table_of(
    frame: "DataFrame", stated: Conventions = UNSETTLED, assumed: Conventions = UNSETTLED
) -> Table:
    if not hasattr(frame, "iloc") or frame.ndim != 2:
        raise CreditcellError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    columns: Sequence[Cells]
    if len(frame) <= _FEW_ROWS and np.dtype("float32") not in frame.dtypes.tolist():
        # Taking a column from a frame costs more than scoring a few rows of it.
        columns = frame.to_numpy(dtype=object).T.tolist()
    else:
        columns = [_cells_of(series) for _, series in frame.items()]
    headings = tuple(map(str, frame.columns.tolist()))
    return Table(headings, columns, lambda row, _: f"row {frame.index[row]}", stated, assumed)


def _cells_of(series: "Series[Any]") -> Cells:
    if series.dtype.kind == "f" and getattr(series.dtype, "itemsize", 8) < 8:
        # Widening a float32 would move 0.011 to the other side of an edge at 0.011.
        return as_written(series.to_numpy(np.float32, na_value=np.nan))
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiu":
        return series.to_numpy()
    return series.to_numpy(dtype=object)
