"""Training on real loan books, the dirty ones too."""

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import creditcell
from training.books import causes


@pytest.mark.parametrize(
    ("name", "least_auc", "barred"),
    [
        ("german", 0.72, {"age_in_years", "personal_status_and_sex", "foreign_worker"}),
        ("hmeq", 0.9, set()),
        ("heloc", 0.78, set()),
        ("taiwan_cards", 0.75, {"id", "sex", "age", "marriage"}),
        ("gmsc", 0.82, {"age"}),
        ("polish_5year", 0.9, set()),
        ("american_bankruptcy", 0.8, set()),
        ("pakdd2010", 0.57, {"sex", "age"}),
        ("bank_marketing", 0.85, {"age", "marital"}),
    ],
)
def test_a_scorecard_ranks_rows_that_it_never_saw(data_set, name, least_auc, barred):
    book = data_set(name).sample(frac=1, random_state=0).head(40_000)
    book = book.drop(columns="ever_failed", errors="ignore")
    fitted, held = book.iloc[len(book) // 4 :], book.iloc[: len(book) // 4]
    model = creditcell.train(fitted, "default", folds=0)
    scored = model.score(held)
    assert barred <= {
        n for n, cause in causes(model).items() if cause in ("protected", "identifier")
    }
    assert scored.PD.notna().mean() > 0.99
    assert roc_auc_score(held.default, scored.PD.fillna(fitted.default.mean())) > least_auc


def test_lending_club_loses_what_is_known_only_afterwards(data_set):
    book = data_set("lending_club")
    model = creditcell.train(book, "default", folds=2)
    leaks = {"loan_status", "recoveries", *(name for name in book if name.startswith("last_"))}
    assert {causes(model)[name] for name in leaks} <= {"outcome", "afterwards", "date"}
    assert 0.6 < model.development.quality.auc < 0.8


def test_a_column_that_gives_bankruptcy_away_is_left_out(data_set):
    book = data_set("american_bankruptcy").iloc[::4]
    assert causes(creditcell.train(book, "default", folds=0))["ever_failed"] == "afterwards"


def test_the_past_loans_workbook_keeps_its_strong_inputs(shared):
    past = pd.read_excel(shared / "workbooks" / "past_loans_and_applicants.xlsx", engine="calamine")
    with pytest.raises(creditcell.CreditcellError, match="--bad"):
        creditcell.train(past, "Good Risk")
    model = creditcell.train(past, "Good Risk", bad="No", folds=2)
    assert "Credit Score" in model.input_names
    assert not {"outcome", "afterwards"} & set(causes(model).values())
    assert model.development.quality.auc > 0.9
