"""Knowing a totals row by its figures or formulas, whatever its label says."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from creditcell.arrays import Floats, Objects
from creditcell.values.numbers import read_number, read_numbers
from creditcell_addin.sheets.addresses import Area, letters
from creditcell_addin.sheets.book import Book

_FOOT = 12
_SUMMARIES = {"SUM", "SUBTOTAL", "AGGREGATE", "AVERAGE", "MEDIAN", "MIN", "MAX", "COUNT", "COUNTA"}


class Figures:
    """Compares a row's numbers with those of the rows above. Rows must be asked about in order."""

    def __init__(self, columns: Sequence[Objects]) -> None:
        self._columns = columns
        self._known: dict[int, Floats] = {}
        self._aside: list[int] = []

    def set_aside(self, row: int) -> None:
        """A row that is no borrower's ends a group, and is left out of the grand total."""
        self._aside.append(row)

    def are_sums(self, row: int, fewest: int = 1, share: float = 0.5) -> bool:
        return self._agree(row, fewest, share, lambda total, count: total, 1e-6)

    def are_means(self, row: int) -> bool:
        return self._agree(row, 1, 0.5, lambda total, count: total / count, 0.02)

    def are_extremes(self, row: int) -> bool:
        votes = []
        for place, number in self._numbers(row):
            above = np.diff(self._running(place)[: row + 1, 0])
            votes.append(np.isclose(number, [above.min(), above.max()]).any())
        return bool(2 * sum(votes) > len(votes))

    def _numbers(self, row: int) -> list[tuple[int, float]]:
        numbers = enumerate(read_number(cells[row], ".") for cells in self._columns)
        return [(place, number) for place, number in numbers if number and math.isfinite(number)]

    def _running(self, place: int) -> Floats:
        """The sum and the count of a column's numbers above each row."""
        if place not in self._known:
            numbers = np.append(np.nan, read_numbers(self._columns[place], "."))
            filled = np.isfinite(numbers)
            self._known[place] = np.column_stack([np.where(filled, numbers, 0), filled]).cumsum(0)
        return self._known[place]

    def _agree(
        self,
        row: int,
        fewest: int,
        share: float,
        figure: Callable[[float, float], float],
        slack: float,
    ) -> bool:
        """Whether enough numbers are a figure of the last group, of all above, or of all below."""
        numbers, aside = self._numbers(row), np.array(self._aside, dtype=np.intp)
        votes, needed = np.zeros(2, dtype=int), max(fewest, share * len(numbers))
        for seen, (place, number) in enumerate(numbers):
            if votes.max() + len(numbers) - seen < needed:
                return False
            running = self._running(place)
            group = running[row] - running[aside[-1] + 1 if len(aside) else 0]
            above = running[row] - (running[aside + 1] - running[aside]).sum(axis=0)
            votes += [
                count > 2 and math.isclose(figure(total, count), number, rel_tol=slack)
                for total, count in (group, above if row else running[-1] - running[1])
            ]
        return bool(votes.max() >= needed)


def summing_rows(book: Book, sheet: str, area: Area) -> list[int]:
    """The last rows of an area in which most numbers are formulas that sum up their columns."""
    foot = area._replace(top=max(area.top + 1, area.bottom - _FOOT + 1))
    summing = Counter(
        row
        for (row, column), formula in book.formulas(sheet, foot).items()
        if ":" in formula and letters(column) in formula
        for summed in _summed(formula)
        if summed.left == summed.right == column and summed.top <= area.top < summed.bottom < row
    )
    cells = book.grid(sheet).within(foot).filled()
    numbers = Counter(row for row, _, cell in cells if not isinstance(cell, str))
    return [row for row, count in summing.items() if 2 * count > numbers[row]]


def _summed(formula: str) -> Iterator[Area]:
    """The ranges of a formula that is one call of a function such as SUM.

    >>> [area.a1 for one in ("SUBTOTAL(9,$C$2:C9)", "SUM(C2:C9)+B10") for area in _summed(one)]
    ['C2:C9']
    """
    if formula.partition("(")[0].removeprefix("_xlfn.") not in _SUMMARIES:
        return
    from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

    try:
        _, *inside, _ = Tokenizer("=" + formula).items
        if not any(token.type in (Token.FUNC, Token.OP_IN) for token in inside):
            yield from (Area.parse(one.value) for one in inside if one.subtype == Token.RANGE)
    except (IndexError, TokenizerError, ValueError):
        return  # A range on another sheet, a name, or no formula at all.
