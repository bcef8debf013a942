"""The few texts of a long column that settle its conventions as the whole column would."""

import math
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from creditcell.values.dates import day_first_of, is_date
from creditcell.values.numbers import decimal_mark_of, read_number
from creditcell_addin.files.arrow_cells import matches

_FIRST = 50
_DAY_AND_MONTH = r"^\s*(?P<date>\d\d?[-/., ]+\d\d?[-/., ]+(?:\d{4}|\d\d))\b"
_NO_PROOF = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*$"


class Proofs:
    """Give it a column a piece at a time, and hand `texts` to `proved_by`."""

    def __init__(self) -> None:
        self._first: dict[str, None] = {}
        self._found: dict[object, str] = {}

    @property
    def texts(self) -> list[str]:
        return [*self._first, *self._found.values()]

    def add(self, texts: pa.Array) -> "Proofs":
        texts = texts.drop_null()
        if len(self._first) < _FIRST:
            texts = texts.unique()
            self._first |= dict.fromkeys(texts[:_FIRST].to_pylist())
        sample = list(self._first)[:_FIRST]
        undecided = len(sample) < _FIRST
        if undecided or any(map(is_date, sample)):
            dates = pc.extract_regex(texts, _DAY_AND_MONTH).flatten()[0].drop_null()
            for text in _distinct(dates):
                if (order := day_first_of(text)) is not None:
                    self._found.setdefault(order, text)
        if undecided or any(math.isfinite(read_number(text, ".")) for text in sample):
            for mark in (mark for mark in ".," if mark not in self._found):
                marked = texts.filter(pc.match_substring(texts, mark))
                telling = marked.filter(~matches(marked, _NO_PROOF))
                if text := next(filter(decimal_mark_of, _distinct(telling)), ""):
                    self._found[mark] = text
        return self


def _distinct(texts: pa.Array) -> Iterator[str]:
    return (text.as_py() for text in texts.unique())
