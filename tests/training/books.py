"""Small synthetic loan books whose true risk is known."""

import numpy as np
import pandas as pd
from scipy.special import expit


def mixed_book(rows=1500, seed=0):
    """Numbers, blanks, a special code, categories and noise."""
    random = np.random.default_rng(seed)
    income = random.lognormal(10.6, 0.4, rows).round(-1)
    ratio = random.beta(2, 5, rows).round(3)
    late = random.poisson(0.6, rows).astype(float)
    months = random.integers(0, 200, rows).astype(float)
    housing = random.choice(["Own", "Rent", "None", "Boat"], rows, p=[0.5, 0.35, 0.146, 0.004])
    log_odds = -2.2 - 1.5 * np.log(income / 40_000) + 4 * (ratio - 0.3) + 0.7 * late
    log_odds += 0.9 * (housing == "Rent") + (100 - months) / 120
    no_ratio, no_record = random.random((2, rows)) < 0.08
    ratio[no_ratio], months[no_record] = np.nan, -9
    log_odds += 1.2 * no_ratio + no_record
    return pd.DataFrame(
        {
            "income": income,
            "debt_ratio": ratio,
            "times_late": late,
            "months_on_file": months,
            "housing": housing,
            "noise": random.normal(size=rows).round(2),
            "default": (random.random(rows) < expit(log_odds)) * 1,
        }
    )


def counted_book(column, *groups):
    """A row for each loan, from (value, loans, defaults)."""
    rows = [(value, int(n < bad)) for value, loans, bad in groups for n in range(loans)]
    return pd.DataFrame(rows, columns=[column, "default"])


def pd_of(model, **values):
    return model.predict_pd(pd.DataFrame([values]))[0]


def causes(model):
    return {one.column: one.cause for one in model.development.left_out}
