"""The demo lender's model, and how its sheets show a borrower."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from creditcell.headings import plain_name
from creditcell.model import Model
from creditcell.ratings import Grade, RatingScale
from creditcell.training.train import train
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.page import Page
from creditcell_addin.sheets.styles import Style

POLICY = RatingScale(
    (
        Grade("A1", 0.006, "Approve", 0.059, 50_000),
        Grade("A2", 0.012, "Approve", 0.069, 40_000),
        Grade("A3", 0.02, "Approve", 0.084, 30_000),
        Grade("B1", 0.035, "Approve", 0.104, 25_000),
        Grade("B2", 0.06, "Approve", 0.129, 20_000),
        Grade("C1", 0.12, "Refer", 0.169, 12_000),
        Grade("C2", 0.25, "Decline"),
        Grade("C3", 1, "Decline"),
    )
)
_SHARES = ("debt_to_income", "card_utilisation")
_WORDS = ("loan_id", "housing", "purpose")
_TABLE_TOP = 3


def trained(history: pd.DataFrame) -> Model:
    return train(
        history,
        "default",
        name="loans",
        scale=POLICY,
        default_rate=float(history["default"].mean()),
        definition="90 days past due (synthetic data)",
        horizon="12 months",
    )


def look_of(column: str) -> Style:
    if column in _WORDS:
        return styles.TEXT
    return styles.NUMBER.but(number_format="0%") if column in _SHARES else styles.WHOLE


def cells_of(values: Iterable[Any]) -> list[Any]:
    return [None if pd.isna(value) else value for value in values]


def table_page(name: str, title: str, subtitle: str, rows: pd.DataFrame) -> tuple[Page, Area]:
    """A sheet with an Excel table of the same name, and the cells under its headings."""
    page = Page(name, frozen=(_TABLE_TOP + 1, 1), landscape=True)
    page.put_title(title, subtitle)
    headings = [plain_name(column).replace(" id", " ID") for column in rows.columns]
    looks = [look_of(column) for column in rows.columns]
    area = page.put_table(_TABLE_TOP, 0, headings, map(cells_of, rows.to_numpy()), looks)
    # Headings wrap, so that the results are in view without scrolling.
    page.widths |= {place: 13 for place, look in enumerate(looks) if look is not styles.TEXT}
    page.tables[name] = area._replace(top=_TABLE_TOP)
    return page, area
