"""Which cells the formulas of `reading` can read, so that stored values are the ones they give."""

import datetime as dt
import re
from collections.abc import Callable

from creditcell.inputs import CategoryInput, Input
from creditcell.model import Model
from creditcell.table import Table
from creditcell.values.cells import BLANK_WORDS, CellError, as_array, is_blank, map_distinct
from creditcell.values.dates import EPOCH, LAST_DAY
from creditcell_addin.formulas.reading import FIRST_DAY, LONG, odd_characters, takes_numbers

_SPACES = re.compile("[ \n\u00a0]+")
_NUMERIC = re.compile(r"-?[0-9]*\.?[0-9]*")


def as_formulas_see(table: Table, model: Model) -> Table:
    """The table with an error in each input's cell that a formula cannot read."""
    columns = list(table.columns)
    for input_ in model.inputs:
        place = table.find(input_.name)
        cells = columns[place]
        if as_array(cells).dtype == object or input_.categories or _is_date(input_):
            columns[place] = as_array(map_distinct(_seer(input_), as_array(cells).tolist()))
    return Table(table.headings, columns, table.address, whole=False)


def _is_date(input_: Input) -> bool:
    return getattr(input_, "dates", False)


def _seer(input_: Input) -> Callable[[object], object]:
    categories, odd = set(input_.categories), set(odd_characters(input_))
    numbers = isinstance(input_, CategoryInput) and takes_numbers(input_)

    def legible(cell: object) -> bool:
        if isinstance(cell, str):
            words = _SPACES.sub(" ", cell).strip(" ")
            if categories:
                return not words or words in categories or _is_plain_category(words, odd)
            return words.lower() in BLANK_WORDS or (not _is_date(input_) and _is_plain(words))
        if not isinstance(cell, int | float) or isinstance(cell, bool) or is_blank(cell):
            return True
        if categories:
            short = len(f"{cell:.15g}") < LONG and (cell == 0 or 1e-4 <= abs(cell) < 1e15)
            return numbers and short
        return not _is_date(input_) or FIRST_DAY <= cell <= LAST_DAY

    def see(cell: object) -> object:
        if isinstance(cell, dt.date):
            cell = float(cell.toordinal() - EPOCH.toordinal())
        elif isinstance(cell, dt.time | dt.timedelta):
            cell = 0.5
        return cell if legible(cell) else CellError(str(cell))

    return see


def _is_plain(words: str) -> bool:
    if not _NUMERIC.fullmatch(words) or len(words) >= LONG or words.endswith("."):
        return False
    return words[-4:][0] != "." or abs(float(words)) < 1


def _is_plain_category(words: str, odd: set[str]) -> bool:
    if _NUMERIC.fullmatch(words):
        return words.isdigit() and len(words) < LONG
    return not (words.startswith("#") or min(words) < " " or odd.intersection(words))
