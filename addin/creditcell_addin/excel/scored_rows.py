"""The borrowers in a formula's range, scored, with results that line up beside them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from creditcell.arrays import Objects
from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import Results
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import as_array
from creditcell_addin.excel.answers import Answer, shortened
from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.error_values import NOT_AVAILABLE, NUMBERS, with_errors
from creditcell_addin.sheets.borrower_rows import borrower_rows

_ERROR_WITHOUT_PD = {"PD", "Score", "Rating", "Decision", "Probability", "Predicted"}
_MAY_BE_TOTAL = re.compile(r"tota|\bsum|gesamt", re.IGNORECASE)
_NEAR_THE_TOP = 60


class ScoredRows:
    def __init__(
        self,
        rows: Argument,
        headers: Argument | None,
        model: Model,
        scale: RatingScale | None = None,
    ) -> None:
        self.header: int | None = None
        """The place of the header among the results, if it has one."""
        first = 0
        labels: Sequence[Any]
        if headers is None:
            downwards, header = _find_header(rows, model)
            labels, first = rows.columns[0] if downwards else rows.sent[header], header + 1
            self.header = None if downwards else header
        else:
            downwards, labels = _is_form(rows, headers), headers.line
        headings = _headings(*with_errors(labels))
        count = rows.shape[downwards] - first
        columns: Sequence[Any]
        if downwards or count < 2:
            columns = [line[first:] for line in (rows.rows if downwards else rows.columns)]
        else:
            columns = Argument(rows.name, rows.sent[first:]).arrays
        places = np.arange(count)
        if count and not _is_one_plain_borrower(columns):
            columns = list(map(as_array, columns))
            places = places[borrower_rows(headings, columns)]
            if len(places) < count:
                columns = [cells[places] for cells in columns]

        def address(row: int, column: int) -> str:
            line = int(places[row]) + first
            return rows.address(column, line) if downwards else rows.address(line, column)

        # A form's labels are beside its values, so they take up no row of the results.
        offset = 0 if downwards else first
        self.places = places + offset
        self.height = count + offset
        table = Table(headings, columns, address, assumed=model.conventions, whole=False)
        self.results = Results(model, table, scale)

    def spill(self, columns: Mapping[str, Objects]) -> Answer:
        """A row for each row of the range. One that is no borrower's is empty."""
        block = np.full((self.height, len(columns)), "", dtype=object)
        unscored = self.places[self.results.unscored]
        for place, (heading, values) in enumerate(columns.items()):
            if values.dtype == object:
                block[self.places, place] = shortened(values.tolist())
            else:
                given = np.isfinite(values)
                block[self.places[given], place] = values[given]
            if len(unscored) and heading in _ERROR_WITHOUT_PD:
                block[unscored, place] = NUMBERS[NOT_AVAILABLE.value]
        if self.header is not None:
            block[self.header] = list(columns)
        return Answer(block.tolist() or [[""]])


def _is_one_plain_borrower(columns: Sequence[Any]) -> bool:
    """A quick look that spares most one-row calls the full test, which would double their time."""
    if len(columns[0]) > 1:
        return False
    cells = [cells[0] for cells in columns]
    words = " ".join([cell for cell in cells if type(cell) is str])
    return float in map(type, cells) and not _MAY_BE_TOTAL.search(words)


@lru_cache(maxsize=64, typed=True)
def _headings(*cells: Any) -> tuple[str, ...]:
    return tuple(read_category(cell) or "" for cell in cells)


def _find_header(rows: Argument, model: Model) -> tuple[bool, int]:
    """Whether the headings run down a column, and in which row or column they are."""
    needed = set(map(heading_key, model.input_names))

    def matches(cells: Sequence[Any]) -> int:
        return len(needed.intersection(heading_key(read_category(cell) or "") for cell in cells))

    across = []
    for cells in rows.sent[:_NEAR_THE_TOP]:
        across.append(matches(cells))
        if across[-1] == len(needed):
            return False, len(across) - 1
    best = max(across)
    if matches(rows.columns[0]) > best:
        return True, 0
    if not best:
        raise CreditcellError(
            "None of the model's columns heads these rows: include the header row, or give it "
            "as the second argument."
        )
    return False, across.index(best)


def _is_form(rows: Argument, headers: Argument) -> bool:
    """Whether the headings run downwards. They must face their values."""
    downwards = headers.shape[0] > 1
    axis, unit = (0, "rows") if downwards else (1, "columns")
    count = len(headers.line)
    if rows.shape[axis] != count:
        raise CreditcellError(
            f"The headers cover {count} {unit} and the values {rows.shape[axis]}: make them alike."
        )
    if rows.place and headers.place and rows.place[0] == headers.place[0]:
        shift = abs(rows.place[1:][axis] - headers.place[1:][axis])
        if 0 < shift < count:
            raise CreditcellError(
                f"The headers start in {headers.address(0, 0)} and the values in "
                f"{rows.address(0, 0)}: put them in the same {unit}."
            )
    return downwards
