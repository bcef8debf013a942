"""Questions and messages. Excel shows them itself, through our VBA, on both platforms."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from creditcell.headings import heading_key
from creditcell.wording import quoted
from creditcell_addin.excel.places import FILE_NAME

_LONGEST_MESSAGE = 1000
_LONGEST_LIST = 600
_MOST_LINES = 20


class CancelledError(Exception):
    """The user backed out of a question, which ends the press without a word."""


class Dialogs:
    def __init__(self, app: Any) -> None:
        self.app = app

    def macro(self, name: str, *arguments: object) -> Any:
        """Run one of the add-in's `Creditcell...` macros."""
        return self.app.macro(f"{FILE_NAME}!Creditcell{name}")(*arguments)

    def tell(self, message: str, problem: bool = False) -> None:
        self.macro("Tell", _fitted(message), problem)

    def confirm(self, question: str) -> bool:
        return bool(self.macro("Confirm", _fitted(question)))

    def ask(self, question: str, suggestion: str = "") -> str:
        """Typed text. Excel cannot tell an empty answer from Cancel."""
        return _answered(self.macro("Ask", _fitted(question), suggestion))

    def choose(self, question: str, options: Sequence[str], suggestion: str = "") -> str:
        """One of the options, typed by its name or its number."""
        return self._choose(question, options, suggestion, several=False)[0]

    def choose_several(self, question: str, options: Sequence[str]) -> list[str]:
        return self._choose(question, options, "", several=True)

    def pick_file(self, prompt: str) -> Path:
        return Path(_answered(self.macro("PickFile", prompt)))

    def _choose(
        self, question: str, options: Sequence[str], suggestion: str, several: bool
    ) -> list[str]:
        # Among options such as 0, 1 and 2, a typed number must mean that option.
        numbered = not any(option.lstrip("-").isdecimal() for option in options)
        labels = {str(n): option for n, option in enumerate(options, 1)} if numbered else {}
        by_key = labels | {heading_key(option): option for option in options}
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
    """VBA's boxes cut their text at about 1,024 characters, without a sign."""
    return text if len(text) <= most else text[: most - 4].rpartition(" ")[0] + " ..."
