"""A synthetic consumer loan book. No row describes a real person."""

import numpy as np
import pandas as pd

from creditcell.arrays import Floats

_HOUSING = {
    "Mortgage": (0.42, -0.1),
    "Rent": (0.36, 0.35),
    "Own": (0.14, -0.45),
    "Family": (0.08, 0.2),
}
_PURPOSE = {
    "Car": (0.27, -0.2),
    "Debt consolidation": (0.31, 0.3),
    "Home improvement": (0.2, -0.3),
    "Small business": (0.08, 0.7),
    "Education": (0.06, 0.0),
    "Holiday": (0.08, 0.25),
}
"""Each category's share of borrowers, and what it adds to the log-odds of default."""


def borrowers(count: int, seed: int, first_id: int = 100_001) -> pd.DataFrame:
    draw = np.random.default_rng(seed)
    strain = draw.normal(size=count)  # Unseen money trouble, which several inputs share.
    age = np.clip(draw.gamma(7, 3.4, count) + 18, 19, 78).round()
    income = np.exp(draw.normal(10.75, 0.45, count) + 0.006 * (age - 40) - 0.08 * strain).round(-2)
    years = np.minimum(draw.exponential(6, count), age - 18).round()
    used = 1 / (1 + np.exp(0.45 - 0.8 * strain - draw.normal(0, 0.9, count)))
    burden = np.clip(draw.gamma(6, 0.04, count) + 0.04 * strain, 0.01, 0.85)
    return pd.DataFrame(
        {
            "loan_id": [f"L{number}" for number in range(first_id, first_id + count)],
            "age": age.astype(int),
            "annual_income": income,
            "loan_amount": np.clip(income * draw.gamma(3, 0.075, count), 1000, 50_000).round(-2),
            "debt_to_income": burden.round(2),
            "card_utilisation": np.where(draw.random(count) < 0.06, np.nan, used.round(2)),
            "late_payments": draw.poisson(0.25 * np.exp(0.8 * strain)).clip(0, 9),
            "recent_inquiries": draw.poisson(np.exp(0.35 * strain)),
            "years_employed": np.where(draw.random(count) < 0.04, np.nan, years),
            "housing": draw.choice(list(_HOUSING), count, p=[p for p, _ in _HOUSING.values()]),
            "purpose": draw.choice(list(_PURPOSE), count, p=[p for p, _ in _PURPOSE.values()]),
        }
    )


def past_loans(count: int = 12_000, seed: int = 1) -> pd.DataFrame:
    """Loans whose first twelve months are over. `default` is 1 for about one in twenty."""
    loans = borrowers(count, seed)
    chance = 1 / (1 + np.exp(-_log_odds(loans)))
    return loans.assign(default=(np.random.default_rng([seed, 1]).random(count) < chance) * 1)


def _log_odds(loans: pd.DataFrame) -> Floats:
    total = (
        -4.6
        - 1.1 * np.log(loans["annual_income"] / 45_000)
        + 0.75 * np.log(loans["loan_amount"] / 9000)
        + 4.5 * (loans["debt_to_income"] - 0.25).clip(lower=-0.1)
        + 2.2 * loans["card_utilisation"].fillna(0.65) ** 2
        + 0.9 * np.log1p(loans["late_payments"])
        + 0.18 * loans["recent_inquiries"].clip(upper=5)
        + 0.9 * np.exp(-loans["years_employed"].fillna(0) / 3)
        - 0.5
        + loans["housing"].map({name: risk for name, (_, risk) in _HOUSING.items()})
        + loans["purpose"].map({name: risk for name, (_, risk) in _PURPOSE.items()})
    )
    return np.asarray(total, dtype=float)
