"""The report buttons, from their macros through xlwings' real Windows code."""

import openpyxl
import pytest

import creditcell
from creditcell_addin.excel.press import Press
from fake_excel import Excel

COLUMNS = ["debt_to_income", "late_payments", "housing", "default"]
OPTIONS = ["default", "1", "scorecard", "(none)", "(none)", *["not stated"] * 3]


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    """The reports that Excel was asked to show."""
    paths, show = [], Press.open
    monkeypatch.setattr(Press, "open", lambda press, path: (paths.append(path), show(press, path)))
    return paths


@pytest.fixture(scope="module")
def small(history):
    return creditcell.train(history[COLUMNS], "default", folds=0)


@pytest.fixture
def book(small, tmp_path):
    def with_loans(frame):
        excel = Excel()
        excel.write("Loans!B2", [list(frame.columns), *frame.astype(object).values.tolist()])
        excel.write("Setup!A1", [["small.json"]])
        excel.api.Names.Add("CreditModel", "=Setup!$A$1")
        small.save(tmp_path / "small.json")
        excel.save(tmp_path / "book.xlsx")
        return excel

    return with_loans


def sentences(result):
    return [[one.sentence for one in result.findings]]


def test_validate_asks_what_it_cannot_know(book, later, small, opened, written):
    loans = later[COLUMNS].head(500).rename(columns={"default": "Repaid"})
    loans["Repaid"] = loans["Repaid"].map({0: "Yes", 1: "No"})
    answers = "Repaid", "No", True, "(none)", "housing", "debt_to_income"
    message = book(loans).press("validate_model", *answers, at="Loans!C5")
    expected = creditcell.validate(
        loans, small, "Repaid", bad="No", segments="housing", challengers="debt_to_income"
    )
    assert expected.verdict in message
    assert written(*opened).table("Summary", "Finding") == sentences(expected)


def test_validate_offers_a_recalibrated_copy_when_the_level_is_off(book, later, tmp_path):
    loans = later[COLUMNS].head(400)
    loans.loc[::8, "default"] = 1
    assert book(loans).press("validate_model", False, True, at="Loans!C5").startswith("Saved")
    new = creditcell.load(*tmp_path.glob("*recalibrated*.json"))
    assert new.predict_pd(loans).mean() == pytest.approx(loans["default"].mean())


def test_monitor_finds_earlier_ratings_and_replaces_no_report(book, later, small, opened, written):
    loans = later[COLUMNS[:3]].head(200)
    loans["Grade"] = small.score(loans.assign(late_payments=0))["Rating"]
    excel = book(loans)
    excel.press("monitor_model", "Grade", at="Loans!C5")
    excel.press("monitor_model", "(none)", at="Loans!C5")
    expected = creditcell.monitor(loans, small, previous="Grade")
    assert written(opened[0]).table("Summary", "Finding") == sentences(expected)
    assert "Migration" not in written(opened[1]).sheets


def test_develop_edit_the_bins_and_train_again(book, history, opened, written, tmp_path):
    excel = book(history[COLUMNS].head(900))
    assert "Wrote" in excel.press("development_report", *OPTIONS, at="Loans!C5")
    report = openpyxl.load_workbook(*opened)
    row = next(r for r in report["Edit bins"].rows if r[0].value == "debt_to_income")
    for cell, edge in zip(row[4:], [0.31, *[None] * 20]):
        cell.value = edge
    report.save(*opened)
    excel.press("train_from_bins", *opened, *OPTIONS, at="Loans!C5")
    assert "0.31 or more" in written(opened[1]).text("Inputs")
    model = creditcell.load(tmp_path / excel.api.Names("CreditModel").RefersToRange.Value)
    assert model.id in written(opened[1]).text("Data")


def test_a_workbook_that_was_never_saved_has_nowhere_for_a_report():
    excel = Excel()
    excel.write("Loans!A1", [COLUMNS])
    assert excel.press("monitor_model", at="Loans!A1").startswith("Save the workbook")
