"""How a source writes numbers and dates: told by the user, or proved by its content."""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

from creditcell.frozen import Frozen
from creditcell.values.cells import Cells
from creditcell.values.dates import day_first_of, is_date
from creditcell.values.numbers import DecimalMark, decimal_mark_of, read_number

T = TypeVar("T")

_SAMPLE = 50


class Conventions(Frozen, frozen=True):
    """None means not settled."""

    decimal: DecimalMark | None = None
    day_first: bool | None = None

    def otherwise(self, fallback: "Conventions") -> "Conventions":
        day_first = fallback.day_first if self.day_first is None else self.day_first
        return Conventions(self.decimal or fallback.decimal, day_first)


def proved_by(columns: Iterable[Cells]) -> Conventions:
    """The conventions on which all the numbers and dates written as text agree."""
    marks: set[DecimalMark] = set()
    orders: set[bool] = set()
    for cells in columns:
        if getattr(cells, "dtype", object) != object:  # noqa: E721
            continue
        texts = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
        if _mostly(texts, is_date):
            orders |= _proofs(texts, day_first_of)
        elif _mostly(texts, lambda text: not math.isinf(read_number(text, "."))):
            # One proof of each mark is enough, so each is sought only where it could stand.
            for mark in ".,":
                proofs = (decimal_mark_of(text) for text in texts if mark in text)
                if proof := next(filter(None, proofs), None):
                    marks.add(proof)
    return Conventions(_only(marks), _only(orders))


def _mostly(texts: list[str], test: Callable[[str], bool]) -> bool:
    sample = texts[:_SAMPLE]
    return 2 * sum(map(test, sample)) > len(sample)


def _proofs(texts: list[str], prove: Callable[[str], T | None]) -> set[T]:
    return {proof for proof in map(prove, texts) if proof is not None}


def _only(proofs: set[T]) -> T | None:
    return next(iter(proofs)) if len(proofs) == 1 else None
