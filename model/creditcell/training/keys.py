"""The columns that say whose a row is and when it arose."""

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.errors import CreditcellError
from creditcell.table import Table
from creditcell.training.columns import encode_categories, read_column
from creditcell.training.settings import Wishes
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
    return column.values, column.kind == "date"
