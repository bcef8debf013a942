"""Values as the XML of cells. An "ending" is all of a cell after its address and style."""

import datetime as dt
import html
import math
from decimal import Decimal
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from creditcell.values.cells import ERROR_TEXT, CellError, Cells, Headed, is_blank, map_distinct
from creditcell.values.dates import EPOCH
from creditcell_addin.files.xlsx.markup import escaped

_LONGEST_TEXT = 32_767
_DAY = dt.timedelta(days=1)


class CellXml:
    def __init__(self, prefix: str, dates_from_1904: bool) -> None:
        self._p = prefix
        self._text = lru_cache(10_000)(self.ending)
        first_day = dt.date(1904, 1, 1) if dates_from_1904 else EPOCH
        self._epoch = dt.datetime.combine(first_day, dt.time())

    def endings(self, values: Cells) -> list[str]:
        if isinstance(values, Headed):
            return self.endings(values.head) + self.endings(values.body)
        if not isinstance(values, np.ndarray):
            return map_distinct(self.ending, values)
        if values.dtype.kind != "f" or not len(values):
            cells = values.tolist()
            only_text = {str}.issuperset(map(type, cells))
            return list(map(self._text, cells)) if only_text else map_distinct(self.ending, cells)
        # The shortest digits that give each number back, ten times as fast as `repr` finds them.
        digits, p = msgspec.json.encode(values.tolist()).decode()[1:-1], self._p
        start, end = f"><{p}v>", f"</{p}v></{p}c>"
        return ["/>" if one == "null" else f"{start}{one}{end}" for one in digits.split(",")]

    def ending(self, value: Any) -> str:
        p = self._p
        kind, text = self._stored(value)
        if not text:
            return "/>"
        if kind == "str":
            space = ' xml:space="preserve"' * (text != text.strip() or "\n" in text)
            return f' t="inlineStr"><{p}is><{p}t{space}>{text}</{p}t></{p}is></{p}c>'
        return f' t="{kind}"' * bool(kind) + f"><{p}v>{text}</{p}v></{p}c>"

    def formula_ending(self, value: Any, attributes: str, formula: str = "") -> str:
        p = self._p
        kind, text = self._stored(value)
        body = f"<{p}f{attributes}>{html.escape(formula, quote=False)}</{p}f><{p}v>{text}</{p}v>"
        return f' t="{kind}"' * bool(kind) + f">{body}</{p}c>"

    def _stored(self, value: Any) -> tuple[str, str]:
        """A value's type and text in the file."""
        if isinstance(value, str):
            return "str", escaped(value[:_LONGEST_TEXT])
        if is_blank(value):
            return "str", ""
        if isinstance(value, bool | np.bool_):
            return "b", str(int(value))
        if isinstance(value, CellError):
            return "e", value.value if ERROR_TEXT.fullmatch(value.value) else "#N/A"
        if isinstance(value, int | np.integer) and abs(int(value)) >= 10**15:
            return "str", str(value)  # A cell's number has too few digits for it.
        if isinstance(value, int | float | Decimal | np.number):
            return ("", repr(float(value))) if math.isfinite(value) else ("e", "#NUM!")
        if isinstance(value, dt.date | dt.time | dt.timedelta):
            return "", repr(self._since_epoch(value) / _DAY)
        return self._stored(str(value))

    def _since_epoch(self, value: dt.date | dt.time | dt.timedelta) -> dt.timedelta:
        if isinstance(value, dt.timedelta):
            return value
        if isinstance(value, dt.time):
            value = dt.datetime.combine(self._epoch, value)
        elif not isinstance(value, dt.datetime):
            value = dt.datetime.combine(value, dt.time())
        return value.replace(tzinfo=None) - self._epoch
