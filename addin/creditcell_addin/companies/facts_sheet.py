"""The sheet of what the user knows beside the accounts, and of which model to use."""

import calendar
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from creditcell.companies.facts import FACTS, fact_key
from creditcell.companies.rules import RULES, Rules
from creditcell.companies.units import SCALES
from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.values.cells import is_blank
from creditcell.values.numbers import read_number
from creditcell.wording import quoted
from creditcell_addin.companies.entries import HELP, TYPED_TEXT, Rows, value_of
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.page import Choices, Page

MODEL, DEFAULT_RATE = "Model", "Default rate"
_SETTINGS = {
    MODEL: "A model file that you trained on statements. Blank is the built-in model.",
    DEFAULT_RATE: "The share of your own customers that default in a year. It moves every PD.",
}
_BY_KEY = {heading_key(name): name for name in _SETTINGS}
_HEADINGS = ("Fact", "Answer", "About")
_HEADER_ROW = 3


@dataclass(frozen=True)
class Answers:
    entries: Mapping[str, Any] = field(default_factory=dict)
    """By the fact's name as the sheet spells it."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[Any, Any]]) -> "Answers":
        """Of two answers the later holds, even if it is blank."""
        return cls({_name(str(label)): entry for label, entry in pairs})

    @classmethod
    def read(cls, rows: Rows) -> "Answers":
        """From a column of labels, with the answers in the next."""
        columns = (place for row in rows for place, cell in enumerate(row) if not is_blank(cell))
        first = min(columns, default=0)
        pairs = [row[first : first + 2] for row in rows if len(row) > first + 1]
        return cls.of(
            (value_of(label) or "", entry)
            for label, entry in pairs
            if not is_blank(entry) and label != _HEADINGS[0]
        )

    def __or__(self, other: "Answers") -> "Answers":
        return Answers({**self.entries, **other.entries})

    @property
    def facts(self) -> dict[str, Any]:
        return {name: value_of(one) for name, one in self.entries.items() if name not in _SETTINGS}

    @property
    def model(self) -> str:
        cell = value_of(self.entries.get(MODEL))
        return "" if is_blank(cell) else str(cell).strip()

    @property
    def default_rate(self) -> float | None:
        cell = value_of(self.entries.get(DEFAULT_RATE))
        rate = read_number(cell, ".")
        if not (math.isnan(rate) or 0 < rate < 1):
            raise CreditcellError(
                f"{DEFAULT_RATE} cannot be {quoted(cell)}: give one such as 2.5%."
            )
        return None if math.isnan(rate) else rate


def _name(label: str) -> str:
    return _BY_KEY.get(heading_key(label)) or FACTS[fact_key(label)].name


def facts_page(sheet: str, answers: Answers, rules: Rules) -> Page:
    page = Page(sheet, frozen=(_HEADER_ROW + 1, 0), widths={1: 32, 2: 72})
    page.put_title(
        "Company facts",
        "Answer what you know, and rate again. In a portfolio, a column with a fact's name "
        "outranks the answer here.",
    )
    helps = {fact.name: fact.help for fact in FACTS.values()} | _SETTINGS
    rows = [(name, answers.entries.get(name), text) for name, text in helps.items()]
    area = page.put_table(_HEADER_ROW, 0, _HEADINGS, rows, [styles.TEXT, TYPED_TEXT, HELP])
    page.put(area.bottom, 1, rows[-1][1], TYPED_TEXT.but(number_format="0.00%"))
    options = {key: tuple(rules[key]) for key, rule in RULES.items() if rule.case == "answer"}
    options |= {"unit": tuple(SCALES), "year_end": tuple(calendar.month_name[1:])}
    for row, key in zip(area.rows, FACTS):
        # Excel keeps a typed list as one text, of at most 255 characters with commas between.
        if 0 < len(",".join(options.get(key, ()))) <= 255:
            page.choices.append(Choices(Area.at(row, 1), options[key]))
    return page
