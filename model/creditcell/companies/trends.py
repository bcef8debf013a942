"""How a measure has moved over a company's last four years."""

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.companies.accounts import WINDOW, Accounts

_STEADY = 0.02
"""A yearly move of less than this share of a measure's size is no trend."""


def trend(accounts: Accounts, values: Floats) -> Floats:
    """The average change a year, from the earliest year of the window that has a value."""
    change = np.full(len(values), np.nan)
    for years in range(1, WINDOW):
        earlier = accounts.before(values, years)
        change = np.where(np.isnan(earlier), change, (values - earlier) / years)
    return change


def falling_years(accounts: Accounts, values: Floats) -> Indices:
    """For how many years running a measure has fallen, within the window."""
    window = accounts.window(values)
    falls: Indices = np.logical_and.accumulate(window[:-1] < window[1:]).sum(axis=0)
    return falls


def direction(change: float, value: float, higher_is: str) -> str:
    """
    >>> direction(-0.2, 1.5, "safer"), direction(-0.2, 1.5, "riskier"), direction(0.01, 1.5, "")
    ('worsening', 'improving', 'steady')
    """
    if np.isnan(change):
        return ""
    if abs(change) <= _STEADY * abs(value):
        return "steady"
    if not higher_is:
        return "rising" if change > 0 else "falling"
    return "improving" if (change > 0) == (higher_is == "safer") else "worsening"
