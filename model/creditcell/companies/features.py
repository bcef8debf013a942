"""The inputs that a company model can use. None depends on the unit or the currency."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.items import spoken
from creditcell.companies.ratios import MEASURES, Figures, Form
from creditcell.companies.trends import falling_years, trend
from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.table import Table
from creditcell.wording import listed, quoted

_DECIMALS = 9
"""Features are rounded, so that a change of unit cannot tip one over the edge of a bin."""


@dataclass(frozen=True)
class Feature:
    higher_is: str
    formula: Callable[[Figures], Floats]
    form: Form = "share"


def _measure(key: str) -> Feature:
    return Feature(MEASURES[key].higher_is, lambda f: f[key], MEASURES[key].form)


def _trend(key: str) -> Feature:
    return Feature(MEASURES[key].higher_is, lambda f: trend(f.accounts, f[key]), MEASURES[key].form)


def _of_assets(higher_is: str, top: Callable[[Figures], Floats]) -> Feature:
    return Feature(higher_is, lambda f: f.over(top(f), "total_assets"))


def _liquid(f: Figures) -> Floats:
    return f["current_assets"] - f["inventory"] - f["receivables"]


def _quick_against_peak(f: Figures) -> Floats:
    window = f.accounts.window(f["current_assets"] - f["inventory"])
    peak = np.fmax.reduce(window)
    share: Floats = window[0] / np.where((peak > 0) & ~np.isnan(window[1]), peak, np.nan)
    return share


def _net_assets(f: Figures) -> Floats:
    return f["total_assets"] - f["total_liabilities"]


def _rise_in_net_assets(f: Figures) -> Floats:
    return _net_assets(f) - f.accounts.before(_net_assets(f))


def _net_assets_next_year(f: Figures) -> Floats:
    rise = _rise_in_net_assets(f)
    return _net_assets(f) + np.where(np.isnan(rise), f["net_income"], rise)


def _share_lost(f: Figures) -> Floats:
    loss = np.maximum(-f["net_income"], 0)
    share: Floats = loss / np.where(loss > 0, loss + np.maximum(_net_assets(f), 0), 1)
    return share


def nowc_falls(f: Figures) -> Floats:
    known = ~np.isnan(f["nowc"] - f.last_year("nowc"))
    return np.where(known, falling_years(f.accounts, f["nowc"]), np.nan)


_TRENDS = (
    "nowc_cover", "current_ratio", "liabilities_to_assets", "operating_margin", "ebit_to_assets",
    "interest_cover", "receivable_days", "payable_days",
)  # fmt: skip

FEATURES: dict[str, Feature] = {
    **{one.name: _measure(key) for key, one in MEASURES.items() if one.form != "amount"},
    **{f"Trend in {spoken(MEASURES[key].name)}": _trend(key) for key in _TRENDS},
    "NOWC to assets": _of_assets("safer", lambda f: f["nowc"]),
    "Trend in NOWC to assets": _of_assets("safer", lambda f: trend(f.accounts, f["nowc"])),
    "Falls in NOWC running": Feature("riskier", nowc_falls, "days"),
    "Free cash flow to assets": _of_assets("safer", lambda f: f["free_cash_flow"]),
    "Working capital to assets": _of_assets("safer", lambda f: f["working_capital"]),
    "Retained earnings to assets": _of_assets("safer", lambda f: f["retained_earnings"]),
    "Liquid assets to assets": _of_assets("safer", _liquid),
    "Share of equity lost": Feature("riskier", _share_lost),
    "Rise in equity to assets": _of_assets("safer", _rise_in_net_assets),
    "Equity ratio projected on trend": _of_assets("safer", _net_assets_next_year),
    "Opening long-term debt to assets": _of_assets(
        "riskier", lambda f: f.last_year("long_term_debt")
    ),
    "Trend in current liabilities to assets": Feature(
        "riskier", lambda f: trend(f.accounts, f.over(f["current_liabilities"], "total_assets"))
    ),
    "Receivables to liabilities": Feature(
        "safer", lambda f: f.over(f["receivables"], "total_liabilities")
    ),
    "Net income to current assets": Feature(
        "safer", lambda f: f.over(f["net_income"], "current_assets")
    ),
    "Long-term liabilities to assets": _of_assets(
        "riskier", lambda f: f["total_liabilities"] - f["current_liabilities"]
    ),
    "Equity ratio projected on earnings": _of_assets(
        "safer", lambda f: _net_assets(f) + f["net_income"]
    ),
    "Liquid assets plus EBITDA to current liabilities": Feature(
        "safer", lambda f: f.over(_liquid(f) + f["ebitda"], "current_liabilities")
    ),
    "Liquid assets plus cash earnings to liabilities": Feature(
        "safer",
        lambda f: f.over(_liquid(f) + f["net_income"] + f["depreciation"], "total_liabilities"),
    ),
    "Change in return on assets": Feature(
        "safer", lambda f: f["return_on_assets"] - f.last_year("return_on_assets")
    ),
    "Quick assets to their four-year peak": Feature("safer", _quick_against_peak),
    # These tell what kind of business it is. More of them is neither safer nor riskier in itself.
    "Asset turnover": Feature("", lambda f: f["asset_turnover"], "times"),
    "Inventory to assets": _of_assets("", lambda f: f["inventory"]),
    "Receivables to assets": _of_assets("", lambda f: f["receivables"]),
    "Current assets to assets": _of_assets("", lambda f: f["current_assets"]),
    "Depreciation to assets": _of_assets("", lambda f: f["depreciation"]),
    "Capital raised to assets": _of_assets("", lambda f: _rise_in_net_assets(f) - f["net_income"]),
}
_BY_KEY = {heading_key(name): feature for name, feature in FEATURES.items()}


def feature_named(name: str) -> Feature:
    return _BY_KEY[heading_key(name)]


def feature_columns(figures: Figures, names: Iterable[str] = FEATURES) -> dict[str, Floats]:
    names = list(names)
    if unknown := [quoted(name) for name in names if heading_key(name) not in _BY_KEY]:
        raise CreditcellError(
            f"This is not a company model: statements do not give {listed(unknown, most=3)}. "
            "Train one with creditcell company --target."
        )
    return {name: feature_named(name).formula(figures).round(_DECIMALS) for name in names}


def table_of_columns(columns: dict[str, Floats]) -> Table:
    return Table(tuple(columns), list(columns.values()))
