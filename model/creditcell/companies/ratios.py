"""The measures of a company's accounts. Each is defined here, once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.accounts import Accounts
from creditcell.companies.checks import amount
from creditcell.companies.items import ITEMS, spoken
from creditcell.wording import listed

Form = Literal["amount", "times", "share", "days"]
T = TypeVar("T", float, Floats)

DAYS = 365


def nowc(cash: T, receivables: T, inventory: T, payables: T, accrued: T) -> T:
    """Net operating working capital. Liabilities are taken off whichever sign they have.

    >>> nowc(100_000, 20_000, 500_000, 300_000, -100_000)
    220000
    """
    return cash + receivables + inventory - abs(payables) - abs(accrued)


def shown(value: float, form: Form) -> str:
    """
    >>> shown(0.1786, "share"), shown(2.05875, "times"), shown(220000, "amount")
    ('17.9%', '2.06', '220,000')
    """
    if form == "amount":
        return amount(value)
    return format(value, {"share": "z,.1%", "times": "z,.2f", "days": "z,.0f"}[form])


class Figures:
    """Items and measures by key. What a formula asks for is noted, to explain its blanks."""

    def __init__(self, accounts: Accounts) -> None:
        self.accounts = accounts
        self._values: dict[str, Floats] = dict(accounts.amounts)
        self._needs: dict[str, list[tuple[str, Floats]]] = {}
        self._open: list[list[tuple[str, Floats]]] = []

    def __getitem__(self, key: str) -> Floats:
        if key not in self._values:
            self._open.append([])
            self._values[key] = MEASURES[key].formula(self)
            self._needs[key] = self._open.pop()
        values = self._values[key]
        if self._open:
            self._open[-1] += self._needs.get(key, [(key, values)])
        return values

    def over(self, top: Floats, key: str) -> Floats:
        """A ratio to a base of nil or less would flatter or be infinite, so it is blank."""
        bottom = self[key]
        name = spoken((ITEMS.get(key) or MEASURES[key]).name)
        if self._open:
            self._open[-1].append((f"{name} of nil or less", np.where(bottom <= 0, np.nan, 0)))
        return top / np.where(bottom > 0, bottom, np.nan)

    def last_year(self, key: str, positive: bool = False) -> Floats:
        earlier = self.accounts.before(self[key])
        if positive:
            earlier = np.where(earlier > 0, earlier, np.nan)
        if self._open:
            self._open[-1].append(("no figure for the year before", earlier))
        return earlier

    def why_blank(self, key: str, row: int) -> str:
        if not np.isnan(self[key][row]):
            return ""
        lacking = dict.fromkeys(need for need, has in self._needs[key] if np.isnan(has[row]))
        absent = [spoken(ITEMS[need].name) for need in lacking if need in ITEMS]
        return f"no {listed(absent, last='or')}" if absent else listed(lacking)


@dataclass(frozen=True)
class Measure:
    name: str
    form: Form
    higher_is: Literal["safer", "riskier", ""]
    definition: str
    formula: Callable[[Figures], Floats]


def _ratio(
    name: str, form: Form, higher: Literal["safer", "riskier"], top: str, base: str
) -> Measure:
    scale, suffix = (DAYS, f" × {DAYS}") if form == "days" else (1, "")
    top_name, base_name = (ITEMS[key].name if key in ITEMS else _NAMES[key] for key in (top, base))
    definition = f"{top_name} / {spoken(base_name)}{suffix}"
    return Measure(name, form, higher, definition, lambda f: f.over(f[top], base) * scale)


def _altman(name: str, weights: tuple[float, ...], equity: str) -> Measure:
    tops = ("working_capital", "retained_earnings", "ebit", equity, "revenue")

    def formula(f: Figures) -> Floats:
        bases = ("total_liabilities" if top == equity else "total_assets" for top in tops)
        terms = [w * f.over(f[top], base) for w, top, base in zip(weights, tops, bases)]
        return sum(terms[1:], terms[0])

    sum_ = " + ".join(f"{weight:g} X{number}" for number, weight in enumerate(weights, 1))
    return Measure(name, "times", "safer", f"{sum_}, with {spoken(ITEMS[equity].name)}", formula)


def _free_cash_flow(f: Figures) -> Floats:
    tax, pretax = f["tax"], f["pretax_profit"]
    rate = np.clip(tax / np.where(pretax > 0, pretax, np.inf), 0, 1)
    after_tax = f["ebit"] - np.maximum(f["ebit"], 0) * rate
    return after_tax + f["depreciation"] - f["capital_spending"] - (f["nowc"] - f.last_year("nowc"))


_NOWC_ITEMS = ("cash", "receivables", "inventory", "payables", "accrued")
_NAMES = {
    "nowc": "NOWC",
    "operating_liabilities": "Operating liabilities",
    "working_capital": "Net working capital",
    "tangible_net_worth": "Tangible net worth",
}

GROUPS: Mapping[str, Mapping[str, Measure]] = {
    "Working capital and cash flow": {
        "operating_liabilities": Measure(
            _NAMES["operating_liabilities"], "amount", "", "Payables + accrued expenses",
            lambda f: f["payables"] + f["accrued"],
        ),
        "nowc": Measure(
            "NOWC", "amount", "safer", "Cash + receivables + inventory - operating liabilities",
            lambda f: nowc(*(f[key] for key in _NOWC_ITEMS)),
        ),
        "nowc_cover": _ratio("NOWC cover", "times", "safer", "nowc", "operating_liabilities"),
        "working_capital": Measure(
            _NAMES["working_capital"], "amount", "safer", "Current assets - current liabilities",
            lambda f: f["current_assets"] - f["current_liabilities"],
        ),
        "free_cash_flow": Measure(
            "Free cash flow (from NOWC)", "amount", "safer",
            "EBIT after tax + depreciation - capital spending - the rise in NOWC", _free_cash_flow,
        ),
        "reported_free_cash_flow": Measure(
            "Free cash flow (as reported)", "amount", "safer",
            "Cash flow from operations - capital spending",
            lambda f: f["operating_cash_flow"] - f["capital_spending"],
        ),
        "tangible_net_worth": Measure(
            _NAMES["tangible_net_worth"], "amount", "safer", "Equity - intangible assets",
            lambda f: f["equity"] - f["intangibles"],
        ),
    },
    "Liquidity": {
        "current_ratio": _ratio(
            "Current ratio", "times", "safer", "current_assets", "current_liabilities"
        ),
        "quick_ratio": Measure(
            "Quick ratio", "times", "safer", "(Current assets - inventory) / current liabilities",
            lambda f: f.over(f["current_assets"] - f["inventory"], "current_liabilities"),
        ),
        "cash_ratio": _ratio("Cash ratio", "times", "safer", "cash", "current_liabilities"),
    },
    "Leverage": {
        "liabilities_to_assets": _ratio(
            "Liabilities to assets", "share", "riskier", "total_liabilities", "total_assets"
        ),
        "liabilities_to_equity": _ratio(
            "Liabilities to equity", "times", "riskier", "total_liabilities", "equity"
        ),
        "liabilities_to_net_worth": _ratio(
            "Liabilities to tangible net worth", "times", "riskier", "total_liabilities",
            "tangible_net_worth",
        ),
        "debt_to_equity": _ratio("Debt to equity", "times", "riskier", "debt", "equity"),
        "debt_to_ebitda": _ratio("Debt to EBITDA", "times", "riskier", "debt", "ebitda"),
    },
    "Coverage": {
        "interest_cover": _ratio("Interest cover", "times", "safer", "ebit", "interest"),
        "ebitda_interest_cover": _ratio(
            "EBITDA interest cover", "times", "safer", "ebitda", "interest"
        ),
        "cash_flow_to_debt": _ratio(
            "Cash flow to debt", "share", "safer", "operating_cash_flow", "debt"
        ),
        "ebit_to_liabilities": _ratio(
            "EBIT to liabilities", "share", "safer", "ebit", "total_liabilities"
        ),
    },
    "Profitability": {
        "revenue_growth": Measure(
            "Revenue growth", "share", "safer", "Revenue / last year's revenue - 1",
            lambda f: f["revenue"] / f.last_year("revenue", positive=True) - 1,
        ),
        "gross_margin": _ratio("Gross margin", "share", "safer", "gross_profit", "revenue"),
        "ebitda_margin": _ratio("EBITDA margin", "share", "safer", "ebitda", "revenue"),
        "operating_margin": _ratio("Operating margin", "share", "safer", "ebit", "revenue"),
        "net_margin": _ratio("Net margin", "share", "safer", "net_income", "revenue"),
        "ebit_to_assets": _ratio("EBIT to assets", "share", "safer", "ebit", "total_assets"),
        "return_on_assets": _ratio(
            "Return on assets", "share", "safer", "net_income", "total_assets"
        ),
        "return_on_equity": _ratio("Return on equity", "share", "safer", "net_income", "equity"),
    },
    "Activity": {
        "asset_turnover": _ratio("Asset turnover", "times", "safer", "revenue", "total_assets"),
        "receivable_days": _ratio("Receivable days", "days", "riskier", "receivables", "revenue"),
        "inventory_days": _ratio("Inventory days", "days", "riskier", "inventory", "cost_of_sales"),
        "payable_days": _ratio("Payable days", "days", "riskier", "payables", "cost_of_sales"),
        "cash_cycle": Measure(
            "Cash cycle days", "days", "riskier", "Receivable + inventory - payable days",
            lambda f: f["receivable_days"] + f["inventory_days"] - f["payable_days"],
        ),
    },
    "Altman": {
        "z": _altman("Altman Z", (1.2, 1.4, 3.3, 0.6, 1.0), "market_value"),
        "z_private": _altman("Altman Z'", (0.717, 0.847, 3.107, 0.420, 0.998), "equity"),
        "z_general": _altman("Altman Z''", (6.56, 3.26, 6.72, 1.05), "equity"),
    },
}  # fmt: skip
MEASURES = {key: measure for group in GROUPS.values() for key, measure in group.items()}
ALTMAN_TERMS = (
    "X1 is net working capital, X2 retained earnings, X3 EBIT and X5 revenue, each over total "
    "assets. X4 is equity over total liabilities."
)
_ZONES = {"z": (1.81, 2.99), "z_private": (1.23, 2.90), "z_general": (1.10, 2.60)}


def zone(key: str, value: float) -> str:
    """Where an Altman score lies; empty for any other measure."""
    if key not in _ZONES or np.isnan(value):
        return ""
    low, high = _ZONES[key]
    return "distress zone" if value < low else "safe zone" if value > high else "grey zone"
