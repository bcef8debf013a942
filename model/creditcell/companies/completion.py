"""Settling signs, and working out the items that follow from others."""

from dataclasses import dataclass, field

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.companies.items import ITEMS, PROFITS, spoken
from creditcell.companies.lines import close

# Accounting identities, tried in this order wherever an item is still blank.
_IDENTITIES = (
    "current_assets = net_current_assets + current_liabilities",
    "total_assets = total_funding",
    "total_assets = capital_employed + current_liabilities",
    "total_assets = non_current_assets + current_assets",
    "current_assets = total_assets - non_current_assets",
    "current_liabilities = current_assets - net_current_assets",
    "current_liabilities = total_assets - capital_employed",
    "total_equity = net_assets",
    "total_liabilities = total_assets - net_assets",
    "total_liabilities = total_funding - total_equity",
    "total_liabilities = current_liabilities + non_current_liabilities",
    "total_liabilities = total_assets - total_equity",
    "equity = total_equity - minority_interests",
    "equity = total_equity",
    "total_liabilities = total_assets - equity - minority_interests",
    "total_liabilities = total_assets - equity",
    "total_assets = total_liabilities + total_equity",
    "equity = total_assets - total_liabilities - minority_interests",
    "equity = total_assets - total_liabilities",
    "current_liabilities = total_liabilities - non_current_liabilities",
    "debt = short_term_debt + long_term_debt",
    "gross_profit = revenue - cost_of_sales",
    "cost_of_sales = revenue - gross_profit",
    "ebit = ebitda - depreciation",
    "pretax_profit = net_income + tax",
    "ebit = ordinary_profit + interest",
    "ebit = pretax_profit + interest",
    "ebitda = ebit + depreciation",
    "depreciation = ebitda - ebit",
    "net_income = pretax_profit - tax",
    "tax = pretax_profit - net_income",
)
_FUNDS = ("equity", "total_equity", "minority_interests", "retained_earnings", "reserves")


@dataclass
class Completion:
    amounts: dict[str, Floats]
    workings: dict[str, list[str]] = field(default_factory=dict)
    """For each item, how the years that the statements do not give were worked out."""
    remarks: list[str] = field(default_factory=list)

    def fill(self, key: str, amounts: Floats, how: str) -> None:
        gaps = np.isnan(self.amounts[key]) & np.isfinite(amounts)
        if not ITEMS[key].signed:
            gaps &= amounts >= 0
        if gaps.any():
            self.amounts[key] = np.where(gaps, amounts, self.amounts[key])
            self.workings.setdefault(key, []).append(how)

    def flip(self, keys: tuple[str, ...], rows: Mask) -> None:
        for key in keys:
            self.amounts[key] = np.where(rows, -self.amounts[key], self.amounts[key])


def complete(read: dict[str, Floats]) -> Completion:
    """`read` has every item."""
    done = Completion({k: v if ITEMS[k].signed else abs(v) for k, v in read.items()})
    _settle_signs(done, read)
    _take_equity_out(done)
    amounts = done.amounts
    before_depreciation = (amounts["ebit"] == amounts["ebitda"]) & (amounts["depreciation"] > 0)
    amounts["ebit"] = np.where(before_depreciation, np.nan, amounts["ebit"])
    for identity in _IDENTITIES * 2:
        key, _, *terms = identity.split()
        total = amounts[terms[0]]
        for sign, term in zip(terms[1::2], terms[2::2]):
            total = total + amounts[term] if sign == "+" else total - amounts[term]
        names = (spoken(ITEMS[term].name) if term in ITEMS else term for term in terms)
        done.fill(key, total, " ".join(names))
    all_current = amounts["total_liabilities"] == amounts["current_liabilities"]
    short = np.where(all_current, amounts["short_term_debt"], np.nan)
    done.fill("debt", short, "short-term debt, since all liabilities are current")
    return done


def _settle_signs(done: Completion, read: dict[str, Floats]) -> None:
    amounts = done.amounts
    # Were income typed as negative, these would be profits of more than the revenue.
    losses = np.fmax(amounts["ebit"], amounts["net_income"]) < amounts["revenue"]
    if (amounts["revenue"] < 0).any() and not ((amounts["revenue"] > 0) | losses).any():
        done.flip(PROFITS, ~np.isnan(amounts["revenue"]))
        done.remarks.append("Income is typed as negative, so the signs of profits were turned.")

    # Cash below zero is overdrawn, unless all assets are typed so.
    done.flip(("cash",), (read["total_assets"] < 0) | (read["current_assets"] < 0))

    # A ledger shows equity as a credit, like liabilities. The balance sheet's totals tell.
    equity = np.where(np.isnan(amounts["total_equity"]), amounts["equity"], amounts["total_equity"])
    owed = amounts["current_liabilities"] + amounts["non_current_liabilities"]
    owed = np.where(np.isnan(amounts["total_liabilities"]), owed, amounts["total_liabilities"])
    net = amounts["total_assets"] - owed
    net = np.where(np.isnan(amounts["net_assets"]), net, amounts["net_assets"])
    minority = np.nan_to_num(amounts["minority_interests"])
    opposite = (close(net, -equity, 0.01) | close(net, -equity - minority, 0.01)) & (net != 0)
    credits = (read["current_liabilities"] < 0) | (read["total_liabilities"] < 0)
    done.flip(_FUNDS, credits & (opposite | (np.isnan(net) & (read["total_funding"] < 0))))

    # Tax is a charge unless profit rose after it. Failing that, it is signed as the costs are.
    charged = amounts["pretax_profit"] - amounts["net_income"]
    costs_negative = (read["cost_of_sales"] < 0) | (
        np.isnan(read["cost_of_sales"]) & (read["interest"] < 0)
    )
    done.flip(("tax",), np.where(np.isnan(charged), costs_negative, charged * amounts["tax"] < 0))


def _take_equity_out(done: Completion) -> None:
    """Some summaries call the whole of that side of the balance sheet "total liabilities"."""
    amounts = done.amounts
    owed, assets = amounts["total_liabilities"], amounts["total_assets"]
    whole_side = close(owed, assets, 0.0001) & (abs(owed - assets) <= 0.0005 * assets)
    funds = amounts["share_capital"] + amounts["reserves"]
    unstated = np.isnan(amounts["total_equity"]) & np.isnan(amounts["net_assets"])
    no_other_way = np.isnan(owed) & np.isnan(amounts["non_current_liabilities"])
    funds = np.where(unstated & (whole_side | no_other_way), funds, np.nan)
    done.fill("equity", funds, "share capital + reserves")
    equity = np.where(np.isnan(amounts["total_equity"]), amounts["equity"], amounts["total_equity"])
    mixed = whole_side & (abs(equity) > 0.001 * assets)
    if mixed.any():
        amounts["total_liabilities"] = np.where(mixed, np.nan, owed)
        done.remarks.append(
            "The line for total liabilities equals total assets, so it includes equity, which was "
            "taken out of it."
        )
