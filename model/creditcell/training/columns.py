"""Deciding whether a column holds numbers, dates or categories, and reading it so."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from creditcell.arrays import Floats, Indices, Mask
from creditcell.errors import CreditcellError
from creditcell.headings import heading_words
from creditcell.table import Table
from creditcell.training.settings import Wishes
from creditcell.values.categories import read_category
from creditcell.values.cells import BLANK, BLANK_WORDS, UNREADABLE, Cells, is_blank, map_distinct
from creditcell.values.dates import is_date
from creditcell.values.numbers import read_numbers
from creditcell.wording import counted, quoted

Kind = Literal["number", "date", "category"]

_CODE_WORDS = {"code", "mcc", "nace", "naics", "postcode", "sic", "type", "zip", "zipcode"}
_FEW_NUMBERS = 15
_SAMPLE = 200


@dataclass(frozen=True)
class Column:
    """A candidate input. A category's value is its place in `categories`."""

    name: str
    kind: Kind
    values: Floats
    wishes: Wishes
    categories: tuple[str, ...] = ()

    def take(self, rows: Mask | Indices) -> "Column":
        return replace(self, values=self.values[rows])


def read_column(table: Table, place: int, wishes: Wishes) -> Column:
    name, cells = table.headings[place], table.columns[place]
    kind = _kind_of(name, cells, wishes)
    if isinstance(cells, np.ndarray) and kind == "number" and _needs_no_reading(cells):
        return Column(name, kind, cells, wishes)
    if kind != "category":
        return Column(name, kind, table.numbers(place, dates=kind == "date"), wishes)
    if wishes.needs_numbers:
        raise CreditcellError(
            f"{quoted(name)} holds categories, so it cannot have a direction, edges or codes."
        )
    values, categories = encode_categories(cells)
    grouped = {category for group in wishes.groups or () for category in group}
    if absent := grouped - {category.lower() for category in categories}:
        raise CreditcellError(f"{quoted(name)} has no category {quoted(min(absent))} to group.")
    return Column(name, kind, values, wishes, categories)


def _needs_no_reading(cells: Floats) -> bool:
    """Such a column is not copied, which halves the memory that a very wide table takes."""
    return cells.dtype == float and not np.isinf(cells).any()


def encode_categories(cells: Cells) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's place among the sorted categories, and each one's commonest spelling."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu":
        places, distinct = pd.factorize(cells, use_na_sentinel=False)
        texts = [read_category(value) for value in distinct]
    else:
        read = np.array(map_distinct(read_category, cells), dtype=object)
        places, distinct = pd.factorize(read, use_na_sentinel=False)
        texts = [text if isinstance(text, str) else None for text in distinct]
    spellings: dict[str, str] = {}
    for _, text in sorted((-n, text) for n, text in zip(np.bincount(places), texts) if text):
        spellings.setdefault(text.lower(), text)
    keys = sorted(spellings)
    place_of = {"": BLANK} | {key: place for place, key in enumerate(keys)}
    values = [UNREADABLE if text is None else place_of[text.lower()] for text in texts]
    return np.array(values, dtype=float)[places], tuple(map(spellings.__getitem__, keys))


def _kind_of(name: str, cells: Cells, wishes: Wishes) -> Kind:
    if wishes.category or wishes.groups:
        return "category"
    values = read_numbers(cells, ".")
    numbers = values[np.isfinite(values)]
    others = [cells[row] for row in np.flatnonzero(values == UNREADABLE).tolist()]
    sample = others[:: len(others) // _SAMPLE + 1]
    if len(others) > len(numbers) and 2 * sum(map(is_date, sample)) > len(sample):
        return "date"
    words = Counter(filter(None, map_distinct(read_category, others)))
    if words.total() > len(numbers):
        return "category"
    if wishes.needs_numbers:
        return "number"
    # "0", "1", "2", "3+" are categories; a few stray words among amounts are faults.
    ordinary_word = max(words.values(), default=0) >= max(5, len(numbers) // 100)
    if ordinary_word and len(np.unique(numbers)) <= _FEW_NUMBERS:
        return "category"
    named_as_code = _CODE_WORDS & set(heading_words(name)[-2:])
    return "category" if named_as_code and (numbers % 1 == 0).all() else "number"


def reading_remarks(column: Column, table: Table, place: int) -> list[str]:
    """What a user should know about the cells of a column that held no value."""
    remarks = []
    cells = table.columns[place]
    if column.kind != "category" and getattr(cells, "dtype", np.dtype(object)).kind == "O":
        blanks = (cells[row] for row in np.flatnonzero(np.isnan(column.values)).tolist())
        words = Counter(str(cell).strip() for cell in blanks if not is_blank(cell))
        if words:
            example = min((word for word in words if word.lower() in BLANK_WORDS), default="-")
            remarks.append(
                f"{column.name}: took {counted(words.total(), 'cell')} such as {quoted(example)} "
                "as blank."
            )
    unreadable = np.flatnonzero(column.values == UNREADABLE)
    if len(unreadable):
        remarks.append(
            f"{column.name}: {counted(len(unreadable), 'cell')} could not be read, the first in "
            f"{table.address(int(unreadable[0]), place)}. Such a row gets no PD when it is scored."
        )
    return remarks
