"""The line items that creditcell takes from a company's statements."""

from dataclasses import dataclass
from typing import Literal

Statement = Literal["balance", "income", "cash flow"]
Role = Literal["needed", "optional", "supporting"]


@dataclass(frozen=True)
class Item:
    key: str
    name: str
    statement: Statement
    role: Role = "optional"
    """No rating is given without a needed item. A supporting one only checks or gives others."""
    signed: bool = False
    """Whether it can be below zero. The minus sign of any other item is a way of writing."""


ITEMS = {
    item.key: item
    for item in (
        Item("cash", "Cash", "balance", signed=True),
        Item("receivables", "Receivables", "balance"),
        Item("inventory", "Inventory", "balance"),
        Item("current_assets", "Current assets", "balance", "needed"),
        Item("fixed_assets", "Property, plant and equipment", "balance", "supporting"),
        Item("intangibles", "Intangible assets", "balance"),
        Item("non_current_assets", "Non-current assets", "balance", "supporting"),
        Item("total_assets", "Total assets", "balance", "needed"),
        Item("payables", "Payables", "balance"),
        Item("accrued", "Accrued expenses", "balance"),
        Item("short_term_debt", "Short-term debt", "balance", "supporting"),
        Item("current_liabilities", "Current liabilities", "balance", "needed"),
        Item("long_term_debt", "Long-term debt", "balance", "supporting"),
        Item("non_current_liabilities", "Non-current liabilities", "balance", "supporting"),
        Item("debt", "Total debt", "balance"),
        Item("total_liabilities", "Total liabilities", "balance", "needed"),
        Item("share_capital", "Share capital", "balance", "supporting"),
        Item("reserves", "Reserves", "balance", "supporting", signed=True),
        Item("retained_earnings", "Retained earnings", "balance", signed=True),
        Item("equity", "Equity", "balance", signed=True),
        Item("minority_interests", "Minority interests", "balance", "supporting", signed=True),
        Item("total_equity", "Total equity", "balance", "supporting", signed=True),
        Item("net_assets", "Net assets", "balance", "supporting", signed=True),
        Item("total_funding", "Liabilities and equity", "balance", "supporting"),
        Item("net_current_assets", "Net current assets", "balance", "supporting", signed=True),
        Item("capital_employed", "Assets less current liabilities", "balance", "supporting", True),
        Item("market_value", "Market value of equity", "balance"),
        Item("revenue", "Revenue", "income", "needed", signed=True),
        Item("cost_of_sales", "Cost of sales", "income"),
        Item("gross_profit", "Gross profit", "income", signed=True),
        Item("ebitda", "EBITDA", "income", signed=True),
        Item("depreciation", "Depreciation and amortisation", "income"),
        Item("ebit", "EBIT", "income", "needed", signed=True),
        Item("interest", "Interest expense", "income"),
        Item("ordinary_profit", "Profit before exceptional items", "income", "supporting", True),
        Item("pretax_profit", "Profit before tax", "income", signed=True),
        Item("tax", "Tax", "income", signed=True),
        Item("net_income", "Net income", "income", "needed", signed=True),
        Item("operating_cash_flow", "Cash flow from operations", "cash flow", signed=True),
        Item("capital_spending", "Capital spending", "cash flow"),
    )
}
NEEDED = tuple(key for key, item in ITEMS.items() if item.role == "needed")
PROFITS = (
    "revenue", "gross_profit", "ebitda", "ebit", "ordinary_profit", "pretax_profit", "net_income",
)  # fmt: skip
"""In the order of an income statement."""


def spoken(name: str) -> str:
    """A name as it reads inside a sentence.

    >>> spoken("Total assets"), spoken("EBIT"), spoken("NOWC cover")
    ('total assets', 'EBIT', 'NOWC cover')
    """
    return name if name[:2].isupper() else name[:1].lower() + name[1:]
