"""The columns that say whose a row is and when it arose."""

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.errors import CreditcellError
from creditcell.table import Table
from creditcell.training.columns import encode_categories, read_column
from creditcell.training.settings import Wishes
from creditcell.values.dates import read_date
from creditcell.wording import quoted


def borrowers_in(table: Table, name: str) -> Floats:
    """A number for each borrower. A row with none is a borrower of its own."""
    places, _ = encode_categories(table.columns[table.find(name)])
    return np.where(np.isfinite(places), places, -1.0 - np.arange(len(places)))


def dates_in(table: Table, name: str, needed: Mask) -> tuple[Floats, bool]:
    """Each row's date or period number, and whether they are dates."""
    place = table.find(name)
    column = read_column(table, place, Wishes())
    missing = needed & (~np.isfinite(column.values) | (column.kind == "category"))
    if missing.any():
        raise CreditcellError(
            f"{quoted(table.headings[place])} has no date in "
            f"{table.address(int(missing.argmax()), place)}: give each row one, or drop --date."
        )
    if column.kind == "date":
        return column.values, True
    if (days := compact_dates(column.values)) is not None:
        return days, True
    return column.values, are_day_numbers(column.values[needed])


def are_day_numbers(numbers: Floats) -> bool:
    """Whether the numbers could all be a spreadsheet's dates that have lost their format."""
    filled = numbers[np.isfinite(numbers)]
    return bool(((filled > 20_000) & (filled < 80_000)).all())


def compact_dates(numbers: Floats) -> Floats | None:
    """The day numbers of dates written as 20240413, if all the numbers are such dates."""
    filled = np.isfinite(numbers)
    if not filled.any() or numbers[filled].min() < 19_000_101 or numbers[filled].max() > 21e6:
        return None
    distinct, places = np.unique(numbers[filled], return_inverse=True)
    written = (f"{n // 10_000:.0f}-{n // 100 % 100:02.0f}-{n % 100:02.0f}" for n in distinct)
    days = numbers.copy()
    days[filled] = np.array(list(map(read_date, written)))[places]
    return days if np.isfinite(days[filled]).all() else None
