"""Questions and messages. Excel shows them itself, through our VBA, on both platforms."""

import datetime as dt
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from creditcell.errors import AmbiguousError
from creditcell.headings import heading_key
from creditcell.values.conventions import Conventions
from creditcell.values.dates import date_of, is_date, read_date
from creditcell.wording import quoted
from creditcell_addin.excel.places import FILE_NAME

_LONGEST_MESSAGE = 1000
_LONGEST_LIST = 600
_END_KEPT = 200
_MOST_LINES = 20
_DATE_ORDERS = {
    "Day first": Conventions(day_first=True),
    "Month first": Conventions(day_first=False),
}
_DECIMAL_MARKS = {"Decimal point": Conventions("."), "Decimal comma": Conventions(",")}

T = TypeVar("T")


class CancelledError(Exception):
    """The user backed out of a question, which ends the press without a word."""


class Dialogs:
    def __init__(self, app: Any) -> None:
        self.app = app

    def macro(self, name: str, *arguments: object) -> Any:
        """Run one of the add-in's `Creditcell...` macros."""
        macro = f"{FILE_NAME}!Creditcell{name}"
        if sys.platform != "darwin":
            return self.app.macro(macro)(*arguments)
        # xlwings would give up after a minute, while the user is still reading a question.
        numbered = {f"arg{number}": one for number, one in enumerate(arguments, 1)}
        return self.app.api.run_VB_macro(macro, timeout=-1, **numbered)

    def tell(self, message: str, problem: bool = False) -> None:
        self.macro("Tell", _fitted(message), problem)

    def confirm(self, question: str) -> bool:
        return bool(self.macro("Confirm", _fitted(question)))

    def ask(self, question: str, suggestion: str = "") -> str:
        """Typed text. Excel cannot tell an empty answer from Cancel."""
        return _answered(self.macro("Ask", _fitted(question), suggestion))

    def ask_date(self, question: str, suggestion: dt.date) -> dt.date:
        """A date in any spelling that can be read only one way."""
        slip = ""
        while True:
            typed = self.ask(slip + question, suggestion.isoformat())
            if is_date(typed) and math.isfinite(day := read_date(typed)):
                return date_of(day)
            slip = f"Write {quoted(typed)} as year, month and day, such as {suggestion}.\n\n"

    def choose(self, question: str, options: Sequence[str], suggestion: str = "") -> str:
        """One of the options, typed by its name or its number."""
        return self._choose(question, options, suggestion, several=False)[0]

    def choose_several(
        self, question: str, options: Sequence[str], suggestion: str = ""
    ) -> list[str]:
        return self._choose(question, options, suggestion, several=True)

    def pick_file(self, prompt: str) -> Path:
        return Path(_answered(self.macro("PickFile", prompt)))

    def settled(self, work: Callable[[Conventions], T]) -> T:
        """Do some work, asking how to read text such as 1,200 if nothing in the data shows."""
        stated = Conventions()
        while True:
            try:
                return work(stated)
            except AmbiguousError as doubt:
                readings = _DATE_ORDERS if doubt.dates else _DECIMAL_MARKS
                choice = self.choose(f"How is {doubt.cell} to be read?", list(readings))
                stated = readings[choice].otherwise(stated)

    def _choose(
        self, question: str, options: Sequence[str], suggestion: str, several: bool
    ) -> list[str]:
        # Among options such as 0, 1 and 2, a typed number must mean that option.
        numbered = not any(option.lstrip("-").isdecimal() for option in options)
        labels = {str(n): option for n, option in enumerate(options, 1)} if numbered else {}
        by_key = {heading_key(option.strip("()")): option for option in options} | labels
        by_key |= {option: option for option in options}
        lines = [f"{number}  {option}" for number, option in labels.items()] or options
        how = "Type its name" + " or number" * numbered + ", with ; between several" * several
        slip = ""
        while True:
            typed = self.ask(f"{slip}{question}\n\n{_list(lines)}\n\n{how}.", suggestion)
            parts = typed.split(";") if several and typed not in by_key else [typed]
            keys = [part if part in by_key else heading_key(part) for part in parts if part]
            if keys and all(key in by_key for key in keys):
                return [by_key[key] for key in keys]
            slip = f"{quoted(typed)} is not in the list.\n\n"


def _list(lines: Sequence[str]) -> str:
    text = ("\n" if len(lines) <= _MOST_LINES else ",  ").join(lines)
    return _fitted(text, _LONGEST_LIST)


def _answered(answer: object) -> str:
    if not isinstance(answer, str) or not answer.strip():
        raise CancelledError
    return answer.strip()


def _fitted(text: str, most: int = _LONGEST_MESSAGE) -> str:
    """VBA's boxes cut their text at about 1,024 characters. The end, often a question, stays."""
    if len(text) <= most:
        return text
    start, end = text[: most - _END_KEPT - 5], text[-_END_KEPT:]
    return f"{start.rpartition(' ')[0]} ... {end.partition(' ')[2]}"
