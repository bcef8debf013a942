"""What the user knows about a company beside its accounts."""

import datetime as dt
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from creditcell.companies.labels import plain_words
from creditcell.companies.periods import month_in, period_of
from creditcell.companies.units import SCALES, unit_in
from creditcell.errors import CreditcellError
from creditcell.values.categories import read_category
from creditcell.values.cells import BLANK_WORDS, is_blank
from creditcell.values.numbers import read_number
from creditcell.wording import listed, quoted


@dataclass(frozen=True)
class Fact:
    name: str
    help: str
    headings: str = ""
    """Other labels for it, in plain words."""


FACTS = {
    "company": Fact("Company", "Its name.", r"(?:company|customer|borrower|entity)(?: name)?|name"),
    "unit": Fact("Unit", "What the amounts are counted in."),
    "currency": Fact("Currency", "A code such as USD, EUR, GBP or INR.", r"reporting currency|ccy"),
    "year_end": Fact("Year-end month", "For statements that give only the year."),
    "latest_year": Fact("Latest year", "Later columns are left out."),
    "sheets": Fact("Sheets", "Read only these, with a semicolon between names."),
    "employees": Fact(
        "Employees",
        "How many people it employs.",
        r"(?:average |total )?(?:number |no )?(?:employee|staff)(?: number| count)?|headcount|fte",
    ),
    "years_in_business": Fact(
        "Years in business", "Since it began to trade.", r"year (?:trading|in operation)"
    ),
    "legal_status": Fact("Legal status", "From the company register.", r"company status"),
    "payment_history": Fact(
        "Payment history", "How it has paid you and others.", r"payment (?:record|behaviou?r)"
    ),
    "court_actions": Fact(
        "Court actions", "How many judgments or suits for debt are open.", r"ccj|judge?ment|lawsuit"
    ),
    "going_concern_doubt": Fact(
        "Going-concern doubt", "Whether the auditor or the directors raise one."
    ),
    "press_sentiment": Fact("Press sentiment", "The tone of recent news.", r"press|news sentiment"),
    "sector_outlook": Fact("Sector outlook", "For the next year.", r"industry outlook"),
    "economic_outlook": Fact("Economic outlook", "For the next year, where it trades."),
}
_COUNTS = ("employees", "years_in_business", "court_actions")
_UNANSWERED = BLANK_WORDS - {"none"} | {"unknown", "not known", "not assessed", "?"}
_LEGAL_STATUSES = ("active", "in liquidation", "in administration", "dissolved", "bankrupt")
_SAME_ANSWERS = {
    "true": "yes", "y": "yes", "false": "no", "n": "no", "liquidation": "in liquidation",
    "liquidated": "in liquidation", "bankruptcy": "bankrupt", "struck off": "dissolved",
    "administration": "in administration", "trading": "active", "live": "active",
    "winding up": "in liquidation", "wound up": "dissolved", "insolvent": "bankrupt",
    "receivership": "in administration", "in receivership": "in administration",
    "chapter 7": "bankrupt", "chapter 11": "bankrupt", "in bankruptcy": "bankrupt",
}  # fmt: skip


@lru_cache(maxsize=4096)
def fact_named(label: str) -> str | None:
    """
    >>> fact_named("Average number of employees"), fact_named("going_concern_doubt")
    ('employees', 'going_concern_doubt')
    """
    words = plain_words(label)
    for key, fact in FACTS.items():
        own = words in (plain_words(key), plain_words(fact.name))
        if own or (words and re.fullmatch(fact.headings, words)):
            return key
    return None


def fact_key(name: str) -> str:
    if key := fact_named(name):
        return key
    known = listed((fact.name for fact in FACTS.values()), len(FACTS), "or")
    raise CreditcellError(f"{quoted(name)} is not a fact about a company: use {known}.")


def read_facts(given: Mapping[str, Any]) -> dict[str, Any]:
    """The facts that were supplied, by key, each in its one form."""
    facts: dict[str, Any] = {}
    for name, cell in given.items():
        facts |= read_fact(fact_key(name), cell)
    return facts


def read_fact(key: str, cell: Any) -> dict[str, Any]:
    """Nothing for a blank. A unit such as "EUR thousands" gives the currency too."""
    text = read_category(cell)
    if is_blank(cell) or (text and text.lower() in _UNANSWERED):
        return {}
    value: Any = text
    hint = "text"
    if text is None:
        pass
    elif key in _COUNTS:
        number = 0.0 if text.lower() in ("none", "no", "nil") else read_number(cell, ".")
        value, hint = number if 0 <= number < math.inf else None, "a number of 0 or more"
    elif key == "unit":
        unit = unit_in([text])
        by_size = {f"{size:.0f}": name for name, size in SCALES.items()}
        if unit.currency:
            return {"unit": unit.scale or "units", "currency": unit.currency}
        value, hint = unit.scale or by_size.get(text), listed(SCALES, last="or")
    elif key == "currency":
        code = text.upper() if re.fullmatch("[A-Za-z]{3}", text) else None
        value, hint = unit_in([text]).currency or code, "a code such as USD"
    elif key == "year_end":
        month = cell.month if isinstance(cell, dt.date) else month_in(text)
        value = month or (int(text) if text in map(str, range(1, 13)) else None)
        hint = "a month such as March"
    elif key == "latest_year":
        value, hint = getattr(period_of(cell), "year", None), "a year such as 2025"
    elif key not in ("company", "sheets"):
        value = answer(text)
    if value is None:
        raise CreditcellError(f"{FACTS[key].name} cannot be {quoted(cell)}: give {hint}.")
    return {key: value}


def legal_status_in(cell: Any) -> str | None:
    """A column headed only "Status" may hold anything, so only the legal ones count."""
    said = answer(cell) if isinstance(cell, str) else None
    return said if said in _LEGAL_STATUSES else None


def answer(text: str) -> str:
    """An answer in the form in which it is compared with the rules."""
    words = " ".join(re.sub(r"[-_]", " ", text.lower()).split())
    return _SAME_ANSWERS.get(words, words)
