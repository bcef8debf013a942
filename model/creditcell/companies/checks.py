"""The checks that a year's accounts must pass before they are rated."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.companies.items import ITEMS, spoken
from creditcell.companies.lines import close

_SLACK = 0.005
"""The share of total assets by which rounding and small stray lines may unbalance accounts."""
_GROSS_SLACK = 0.1

_WITHIN = (
    ("current_assets", "total_assets"),
    ("current_liabilities", "total_liabilities"),
    ("inventory", "current_assets"),
    ("receivables", "total_assets"),
    ("cash", "current_assets"),
    ("payables", "total_liabilities"),
    ("intangibles", "total_assets"),
)

Check = tuple[Mask, Callable[[int], str]]


def amount(value: float) -> str:
    """
    >>> amount(122070.0), amount(-12.345), amount(3.0)
    ('122,070', '-12.35', '3')
    """
    return f"{value + 0.0:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.4g}"


def failed_checks(
    amounts: Mapping[str, Floats], read: Mapping[str, Floats]
) -> Iterator[tuple[int, str]]:
    """Each company-year that fails a check, with what is wrong. `read` is before completion."""
    for failed, say in _checks(amounts, read):
        for row in np.flatnonzero(failed).tolist():
            yield row, say(row)


def _checks(of: Mapping[str, Floats], read: Mapping[str, Floats]) -> Iterator[Check]:
    assets, owed = of["total_assets"], of["total_liabilities"]

    def named(key: str, row: int) -> str:
        return f"{spoken(ITEMS[key].name)} ({amount(of[key][row])})"

    def differs(one: Floats, other: Floats) -> Mask:
        apart: Mask = (abs(one - other) > _SLACK * assets) & ~close(one, other)
        return apart

    def unequal(one: str, *others: str) -> Callable[[int], str]:
        return lambda row: (
            f"{named(one, row)} differ from {' plus '.join(named(key, row) for key in others)}"
        )

    yield assets == 0, lambda _: "total assets are nil"
    yield of["revenue"] < 0, lambda row: f"{named('revenue', row)} is negative"

    # Minority interests stand inside equity in some statements, and beside it in others.
    minority = np.nan_to_num(of["minority_interests"])
    fits = [
        ~differs(assets, owed + of[key] + extra) & ~np.isnan(of[key])
        for key in ("equity", "total_equity")
        for extra in (0, minority)
    ]
    unbalanced = differs(assets, owed + of["equity"]) & ~np.any(fits, axis=0)
    for rows, keys in ((minority == 0, ()), (minority != 0, ("minority_interests",))):
        yield unbalanced & rows, unequal("total_assets", "total_liabilities", "equity", *keys)
    yield differs(assets, of["total_funding"]), unequal("total_assets", "total_funding")
    for equity in ("total_equity", "equity"):
        stated = np.where(np.isnan(read[equity]), np.nan, of[equity])
        apart = differs(of["net_assets"], stated) & differs(of["net_assets"], stated + minority)
        yield apart & ~unbalanced, unequal("net_assets", equity)

    no_equity = np.isnan(read["equity"]) & np.isnan(read["total_equity"])
    yield (
        no_equity & (assets > 0) & (abs(owed - assets) < 1e-5 * assets),
        lambda row: f"{named('total_liabilities', row)} equal total assets, as if they held equity",
    )

    def exceeds(whole: str, *parts: str) -> Check:
        total = sum((of[part] for part in parts), np.zeros(len(assets)))
        return (
            (total > of[whole]) & differs(total, of[whole]),
            lambda row: (
                f"{' plus '.join(named(part, row) for part in parts)} cannot be more than "
                f"{named(whole, row)}"
            ),
        )

    for part, whole in _WITHIN:
        yield exceeds(whole, part)
    yield exceeds("current_assets", "cash", "receivables", "inventory")
    yield exceeds("current_liabilities", "payables", "accrued")
    yield exceeds("total_assets", "current_assets", "non_current_assets")
    # Beside net current assets, "total assets" may be struck after current liabilities.
    too_much, say = exceeds("total_assets", "current_assets", "fixed_assets")
    yield too_much & ~np.isnan(read["net_current_assets"]), say
    yield exceeds("total_liabilities", "current_liabilities", "non_current_liabilities")

    gap = abs(of["revenue"] - of["cost_of_sales"] - of["gross_profit"])
    yield (
        (gap > _GROSS_SLACK * of["revenue"]) & (of["revenue"] > 0) & (read["revenue"] > 0),
        lambda row: (
            f"{named('gross_profit', row)} is not {named('revenue', row)} less "
            f"{named('cost_of_sales', row)}"
        ),
    )
