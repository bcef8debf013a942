"""A model's inputs: how each is read, and which of its values training saw."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.frozen import Frozen, require
from creditcell.headings import plain_name
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import AMBIGUOUS, BLANK, UNREADABLE, read_each
from creditcell.values.dates import date_of
from creditcell.wording import figure

MOST_INPUTS = 1000
MOST_CODES = 100
NEW_CATEGORY = -1.0
_FEW_ROWS = 16
_plain = frozenset({float, int, np.float64, type(None)}).issuperset


class _Input(Frozen, frozen=True):
    name: str
    blanks_seen: bool

    @cached_property
    def label(self) -> str:
        return plain_name(self.name)


class NumberInput(_Input, frozen=True, tag="number"):
    low: float
    high: float
    """A number outside `low` to `high` is noted, unless it is one of the special `codes`."""
    codes: tuple[float, ...] = ()
    dates: bool = False
    typical: float = 0.0
    """The median in training, against which a reason calls a number high or low."""

    def __post_init__(self) -> None:
        require(self.low <= self.high, f"the limits of {self.name} are the wrong way round")
        require(len(self.codes) <= MOST_CODES, f"{self.name} has over {MOST_CODES} special codes")

    @property
    def categories(self) -> tuple[str, ...]:
        return ()

    def read(self, table: Table, column: int) -> Floats:
        return table.numbers(column, self.dates)

    def unfamiliar(self, values: Floats) -> Mask:
        beyond: Mask = (values < self.low) | ((values > self.high) & (values != UNREADABLE))
        for code in self.codes:
            beyond &= values != code
        return beyond

    def written(self, value: float) -> str:
        return date_of(value).isoformat() if self.dates else figure(value)

    def range_label(self, start: float | None, end: float | None) -> str:
        if start is None:
            return "any number" if end is None else f"under {self.written(end)}"
        if end is None:
            return f"{self.written(start)} or more"
        return f"{self.written(start)} to under {self.written(end)}"

    @cached_property
    def doubt(self) -> str:
        limits = f"{self.written(self.low)} to {self.written(self.high)}"
        return f"{self.label} is outside the model's range ({limits})"


class CategoryInput(_Input, frozen=True, tag="category"):
    categories: tuple[str, ...]

    def __post_init__(self) -> None:
        tidy = all(name and read_category(name) == name for name in self.categories)
        distinct = len({name.lower() for name in self.categories}) == len(self.categories)
        require(tidy and distinct, f"{self.name} has a blank, untidy or repeated category")

    @cached_property
    def _places(self) -> dict[str, float]:
        return {"": BLANK} | {name.lower(): place for place, name in enumerate(self.categories)}

    def read(self, table: Table, column: int) -> Floats:
        """Each cell's place among the categories, or NEW_CATEGORY."""
        return read_each(self._place, table.columns[column])

    def _place(self, cell: object) -> float:
        name = read_category(cell)
        return UNREADABLE if name is None else self._places.get(name.lower(), NEW_CATEGORY)

    def unfamiliar(self, values: Floats) -> Mask:
        return np.equal(values, NEW_CATEGORY)

    @property
    def doubt(self) -> str:
        return f"{self.label} has a value that is new to the model"


Input = NumberInput | CategoryInput


class Familiar:
    """Finds, in one comparison, the few inputs whose values may deserve a note."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        limits = [
            (one.low, one.high) if isinstance(one, NumberInput) else (0, np.inf) for one in inputs
        ]
        self._lows, self._highs = np.array(limits).T[:, :, None]
        self._blanks_seen = np.array([[one.blanks_seen] for one in inputs])

    def suspects(self, values: Floats) -> list[int]:
        fine = (values >= self._lows) & (values <= self._highs) | np.isnan(
            values
        ) & self._blanks_seen
        return np.flatnonzero(~fine.all(axis=1)).tolist()


def read_inputs(inputs: Sequence[Input], table: Table, columns: Sequence[int]) -> Floats:
    """A row of values for each input."""
    values = np.empty((len(inputs), len(table)))
    unread: Sequence[int] = range(len(inputs))
    if len(table) <= _FEW_ROWS:
        unread = _read_plain_numbers(inputs, table, columns, values)
    for place in unread:
        values[place] = inputs[place].read(table, columns[place])
    return values


def _read_plain_numbers(
    inputs: Sequence[Input], table: Table, columns: Sequence[int], values: Floats
) -> list[int]:
    """Fill the rows of inputs whose cells are plain numbers, and return the places of the rest.

    For a few borrowers, a NumPy call for each input would cost more than all their scoring.
    """
    cells, unread = [], []
    for place, (input_, column) in enumerate(zip(inputs, columns)):
        own = table.columns[column]
        if not (type(input_) is NumberInput and not input_.dates and _plain(map(type, own))):
            own = [BLANK] * len(own)
            unread.append(place)
        cells.append(own)
    values[:] = np.array(cells, dtype=float)
    values[values == AMBIGUOUS] = UNREADABLE
    return unread
