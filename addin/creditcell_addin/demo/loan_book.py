"""A loan book that has been through two month-end reviews."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from creditcell.model import Model
from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.demo.lender import cells_of, table_page
from creditcell_addin.files.opening import open_book
from creditcell_addin.files.saving import save_book, write_workbook
from creditcell_addin.lending.card_sheet import card_sheet
from creditcell_addin.review.overrides import Override, overrides_sheet
from creditcell_addin.review.refresh import refresh
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import Edit, PutColumn, PutPage
from creditcell_addin.sheets.page import Button

MONTH_ENDS = dt.date(2026, 11, 30), dt.date(2026, 12, 31)
_EXPIRY = dt.date(2027, 6, 30)
_LOANS, _REPAID = 300, 9
_SHEET = "Loans"


def write_loan_book(path: Path, model: Model, model_file: Path) -> None:
    first = _first_month(model)
    second = _second_month(first, model)
    about = "Synthetic data. Paste in the month's extract, then press the button."
    page, area = table_page(_SHEET, "Loan book", about, first)
    page.buttons.append(Button("Refresh ratings", "Creditcell_refresh_ratings", Area(0, 5, 1, 6)))
    write_workbook(path, [PutPage(page)])
    _review(path, MONTH_ENDS[0], model_file)

    pasted: list[Edit] = [
        PutColumn(_SHEET, place, area.rows, cells_of(second[column]))
        for place, column in enumerate(second)
    ]
    grades = [grade.name for grade in model.scale.grades]
    overrides = overrides_sheet("Overrides", grades, _overrides(second, model))
    save_book(open_book(path), [*pasted, *overrides, *card_sheet("Scorecard", model)], path)
    _review(path, MONTH_ENDS[1], model_file)


def _review(path: Path, as_of: dt.date, model_file: Path) -> None:
    book = open_book(path)
    done = refresh(book, "Loan ID", as_of, by="Demo", model_file=model_file)
    save_book(book, done.change.edits, path, last_step=done.record)


def _granted(model: Model, count: int, seed: int, first_id: int) -> pd.DataFrame:
    """Applicants whom the policy does not decline, and who asked for no more than their limit."""
    asked = borrowers(2 * count + 20, seed, first_id).drop(columns="age")
    results = model.score(asked)
    granted = asked[(asked["loan_amount"] <= results["Limit"]) & (results["Note"] == "")]
    return granted.head(count).assign(balance=granted["loan_amount"], days_past_due=0)


def _first_month(model: Model) -> pd.DataFrame:
    loans = _granted(model, _LOANS, 2, 200_001).reset_index(drop=True)
    owed = np.random.default_rng(2).uniform(0.35, 1, len(loans))
    loans["balance"] = (loans["balance"] * owed).round()
    loans.loc[_riskiest(loans, model)[:4], "days_past_due"] = [65, 34, 12, 8]
    return loans


def _second_month(first: pd.DataFrame, model: Model) -> pd.DataFrame:
    draw = np.random.default_rng(3)
    loans, late = first.copy(), first["days_past_due"] > 30
    for column, spread in (("card_utilisation", 0.05), ("debt_to_income", 0.01)):
        loans[column] = (loans[column] + draw.normal(0, spread, len(loans))).clip(0.02, 0.98)
    strained = (draw.random(len(loans)) < 0.03) | late
    loans.loc[strained, ["late_payments", "recent_inquiries"]] += 1
    loans["days_past_due"] = (loans["days_past_due"] + 31) * late
    loans["balance"] = loans["balance"].where(late, (loans["balance"] * 0.97).round())
    repaid = loans[~late].nsmallest(_REPAID, "balance").index
    new = _granted(model, _REPAID, 4, 201_001)
    return pd.concat([loans.drop(repaid).round(2), new], ignore_index=True)


def _riskiest(loans: pd.DataFrame, model: Model) -> list[int]:
    return list(np.argsort(-model.predict_pd(loans), kind="stable"))


def _overrides(loans: pd.DataFrame, model: Model) -> Sequence[Override]:
    paying = loans[loans["days_past_due"] == 0]
    ranked = paying["loan_id"].iloc[_riskiest(paying, model)].tolist()
    made = (
        (ranked[3], "B2", "A guarantor has signed for the whole balance"),
        (ranked[len(ranked) // 2], "C1", "The employer has announced that it will close"),
    )
    return [Override(*one, "Credit committee", _EXPIRY) for one in made]
