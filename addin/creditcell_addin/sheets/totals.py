"""Knowing a totals row by its formulas, whatever its label says and in whatever language."""

from collections.abc import Iterator

from creditcell_addin.sheets.addresses import Area, letters
from creditcell_addin.sheets.book import Book

_FOOT = 12
_SUMMARIES = {"SUM", "SUBTOTAL", "AGGREGATE", "AVERAGE", "MEDIAN", "MIN", "MAX", "COUNT", "COUNTA"}


def summing_rows(book: Book, sheet: str, area: Area) -> set[int]:
    """The last rows of an area in which a cell sums up the column above it."""
    foot = area._replace(top=max(area.top + 1, area.bottom - _FOOT + 1))
    return {
        row
        for (row, column), formula in book.formulas(sheet, foot).items()
        if ":" in formula and letters(column) in formula
        for summed in _summed(formula)
        if summed.left == summed.right == column and summed.top <= area.top < summed.bottom < row
    }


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
