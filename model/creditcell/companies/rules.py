"""The rules that take a model's PD to a final rating and a limit: one table that users edit."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from creditcell.companies.facts import answer
from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.values.categories import read_category
from creditcell.values.cells import is_blank
from creditcell.values.numbers import read_number
from creditcell.wording import quoted

HEADINGS = ("Rule", "Case", "Value")
DEFAULT = "Default"
"""In place of a number of notches: the company is in default."""

Case = Literal["none", "currencies", "number", "answer"]
Value = Literal["threshold", "notches", "share"]


@dataclass(frozen=True)
class Rule:
    name: str
    case: Case
    value: Value
    help: str
    defaults: tuple[tuple[Any, Any], ...]


_MAJOR = "USD, $, EUR, GBP, CHF, CAD, AUD, NZD, SGD"
_OUTLOOK = (("positive", -1), ("stable", 0), ("neutral", 0), ("negative", 1))
_ADVISORY = "Below this, the status is Credit Advisory."
_NOTCHES = "Notches down the letter scale; a negative number moves up."

RULES = {
    "employees": Rule("Fewest employees", "none", "threshold", _ADVISORY, ((None, 5),)),
    "revenue": Rule(
        "Least revenue", "currencies", "threshold", f"In whole units of the currency. {_ADVISORY}",
        ((_MAJOR, 1_000_000), ("INR", 50_000_000)),
    ),
    "total_assets": Rule(
        "Least total assets", "currencies", "threshold", "Likewise.",
        ((_MAJOR, 500_000), ("INR", 25_000_000)),
    ),
    "years_in_business": Rule(
        "Fewest years in business", "none", "threshold", _ADVISORY, ((None, 3),)
    ),
    "legal_status": Rule(
        "Legal status", "answer", "notches",
        f"{DEFAULT} gives the default grade and the status Credit Challenged.",
        (("active", 0), ("in liquidation", DEFAULT), ("in administration", DEFAULT),
         ("dissolved", DEFAULT), ("bankrupt", DEFAULT)),
    ),
    "age": Rule(
        "Months since year end, at least", "number", "notches",
        f"{_NOTCHES} Of a rule's cases, the furthest that is met applies.",
        ((18, 1), (24, 2), (30, 3), (36, 4), (48, 5), (60, 6)),
    ),
    "history": Rule(
        "Years of accounts, fewer than", "number", "notches",
        "The built-in model gives one year alone a PD about a third too low beside four.",
        ((2, 1),),
    ),
    "nowc_cover": Rule(
        "NOWC cover below", "number", "notches", "NOWC / operating liabilities.", ((1, 1), (0, 2))
    ),
    "nowc_falls": Rule(
        "Years of falling NOWC, at least", "number", "notches", "Running, and 3 at most.", ((2, 1),)
    ),
    "payment_history": Rule(
        "Payment history", "answer", "notches", "Add a row for any other answer that you use.",
        (("prompt", -1), ("on time", 0), ("slow", 1), ("very slow", 3)),
    ),
    "court_actions": Rule("Court actions, at least", "number", "notches", "", ((1, 1), (3, 2))),
    "going_concern_doubt": Rule(
        "Going-concern doubt", "answer", "notches", "", (("no", 0), ("yes", 4))
    ),
    "press_sentiment": Rule(
        "Press sentiment", "answer", "notches", "",
        (("positive", 0), ("neutral", 0), ("negative", 1)),
    ),
    "sector_outlook": Rule("Sector outlook", "answer", "notches", "", _OUTLOOK),
    "economic_outlook": Rule("Economic outlook", "answer", "notches", "", _OUTLOOK),
    "most_up": Rule(
        "Most notches up", "none", "threshold", "From all good answers together.", ((None, 1),)
    ),
    "limit_net_worth": Rule(
        "Limit: share of tangible net worth", "none", "share",
        "The limit starts from the lowest of these three shares.", ((None, 0.1),),
    ),
    "limit_nowc": Rule("Limit: share of NOWC", "none", "share", "", ((None, 0.25),)),
    "limit_revenue": Rule("Limit: share of revenue", "none", "share", "", ((None, 0.02),)),
    "limit_by_pd": Rule(
        "Limit: share granted at a PD up to", "number", "share",
        "By the final PD. Beyond the last case the limit is nil.",
        ((0.003, 1.0), (0.014, 0.75), (0.045, 0.5), (0.09, 0.25)),
    ),
    "limit_most": Rule(
        "Limit: at most", "currencies", "threshold", "The most that you would risk on one company.",
        ((_MAJOR, 5_000_000), ("INR", 250_000_000)),
    ),
    "limit_advisory": Rule(
        "Limit: share granted under advisory", "none", "share", "", ((None, 0.5),)
    ),
}  # fmt: skip
_BY_NAME = {heading_key(rule.name): key for key, rule in RULES.items()}


@dataclass(frozen=True)
class Rules:
    """Rows of a rule's key, a case and a value. A rule with no row is not applied."""

    rows: tuple[tuple[str, Any, Any], ...]

    @cached_property
    def _cases(self) -> dict[str, dict[Any, Any]]:
        cases: dict[str, dict[Any, Any]] = {key: {} for key in RULES}
        for key, case, value in self.rows:
            cases[key] |= dict.fromkeys(_each_case(key, case), value)
        return cases

    def __getitem__(self, key: str) -> dict[Any, Any]:
        return self._cases[key]

    def table(self) -> list[tuple[Any, ...]]:
        """The rows that `read_rules` reads, under their headings."""
        return [HEADINGS, *((RULES[key].name, case, value) for key, case, value in self.rows)]


def _each_case(key: str, case: Any) -> Iterable[Any]:
    if RULES[key].case == "currencies":
        return str(case).upper().replace(",", " ").replace(";", " ").split()
    return [case]


DEFAULT_RULES = Rules(tuple((key, *row) for key, rule in RULES.items() for row in rule.defaults))


def read_rules(
    rows: Any, address: Callable[[int, int], str] = lambda row, _: f"row {row + 1} of the rules"
) -> Rules:
    """Rules from a DataFrame or rows of cells, under the headings Rule, Case and Value.

    >>> read_rules([["Rule", "Case", "Value"], ["Payment history", "Slow", 2]])["payment_history"]
    {'slow': 2}
    """
    if hasattr(rows, "iloc"):
        rows = [list(rows.columns), *rows.to_numpy(dtype=object).tolist()]
    rows = [list(row) for row in rows]
    keys = [[heading_key(str(cell)) for cell in row] for row in rows]
    wanted = list(map(heading_key, HEADINGS))
    top = next((number for number, row in enumerate(keys) if set(wanted) <= set(row)), None)
    if top is None:
        raise CreditcellError("The rules need the headings Rule, Case and Value.")
    places = [keys[top].index(key) for key in wanted]
    read: list[tuple[str, Any, Any]] = []
    seen: set[tuple[str, Any]] = set()
    for number, row in enumerate(rows[top + 1 :], top + 1):
        cells = [row[place] if place < len(row) else None for place in places]
        if is_blank(cells[1]) and is_blank(cells[2]):
            continue
        key, case, value = _row(cells, [address(number, place) for place in places])
        cases = {(key, one) for one in _each_case(key, case)}
        if cases & seen:
            raise CreditcellError(f"{address(number, places[1])} repeats a case: remove one row.")
        seen |= cases
        read.append((key, case, value))
    return Rules(tuple(read))


def _row(cells: Sequence[Any], where: Sequence[str]) -> tuple[str, Any, Any]:
    def refusal(place: int, wanted: str) -> CreditcellError:
        found = "nothing" if is_blank(cells[place]) else quoted(cells[place])
        return CreditcellError(f"{where[place]} has {found}: give {wanted}.")

    key = _BY_NAME.get(heading_key(str(cells[0])))
    if key is None:
        raise refusal(0, 'the name of a rule, such as "Payment history"')
    rule, text = RULES[key], read_category(cells[1])
    case: Any = None
    if rule.case == "number":
        case = read_number(cells[1], ".")
        if not math.isfinite(case) or (key == "limit_by_pd" and not 0 <= case <= 1):
            raise refusal(1, "a PD such as 1.4%" if key == "limit_by_pd" else "a number")
    elif rule.case != "none":
        if not text:
            raise refusal(1, "an answer" if rule.case == "answer" else "a currency, such as USD")
        case = answer(text) if rule.case == "answer" else text
    value = read_number(cells[2], ".")
    if rule.value == "notches":
        if rule.case == "answer" and heading_key(str(cells[2])) == heading_key(DEFAULT):
            return key, case, DEFAULT
        if not (abs(value) < 100 and value % 1 == 0):
            raise refusal(2, "a whole number of notches")
        return key, case, int(value)
    if not 0 <= value <= (1 if rule.value == "share" else 1e18):
        raise refusal(2, "a share from 0 to 100%" if rule.value == "share" else "0 or more")
    return key, case, value
