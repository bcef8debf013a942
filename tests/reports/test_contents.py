"""What stands in the workbooks, read back by openpyxl and worked out afresh from the loans."""

from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.cell import range_to_tuple
from scipy import stats
from sklearn import metrics

import creditcell
from creditcell_addin.demo.borrowers import past_loans
from creditcell_addin.reports import write_report
from engines import libreoffice

OUTCOMES = ["Ranking", "Calibration", "Grades"]
LENDING = ["Cut-offs", "Master scale", "Fairness", "Method"]
DRIFT = ["Stability", "Input drift"]


@pytest.fixture(scope="module")
def study(history):
    return creditcell.develop(history, "default", folds=2)


@pytest.fixture(scope="module")
def loans(study):
    loans = past_loans(5000, seed=7)
    loans["opened"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(loans.index % 90, "D")
    earlier = study.model.score(loans.assign(late_payments=0))["Rating"]
    return loans.assign(earlier=earlier).join(study.model.score(loans)[["PD", "Rating"]])


@pytest.fixture(scope="module")
def paths(study, loans, tmp_path_factory):
    model, folder = study.model, tmp_path_factory.mktemp("reports")
    by = {"period": "opened", "segments": "purpose", "challengers": "debt_to_income"}
    results = {
        "development": study,
        "validation": creditcell.validate(loans, model, **by),
        "monitoring": creditcell.monitor(loans, model, previous="earlier", period="opened"),
    }
    for name, result in results.items():
        write_report(result, folder / f"{name}.xlsx")
    return {name: folder / f"{name}.xlsx" for name in results}


@pytest.fixture(scope="module")
def reports(paths, written):
    return {name: written(path) for name, path in paths.items()}


@pytest.mark.parametrize(
    ("name", "sheets"),
    [
        ("development", ["Data", "Inputs", "Model", *OUTCOMES, *LENDING, "Edit bins"]),
        ("validation", [*OUTCOMES, "Periods", "Segments", "Challenger", *DRIFT, *LENDING]),
        ("monitoring", [*DRIFT, "Migration", "Migration matrix", "Fairness", "Method"]),
    ],
)
def test_each_opens_on_one_page_of_lights_whose_rules_are_given(reports, name, sheets):
    report = reports[name]
    assert report.sheets == ["Summary", *sheets]
    assert report.book.active.title == "Summary"
    assert report.book.active.page_setup.fitToHeight in (None, 1)
    checks, lights, findings = report.table("Summary", "Check", "Light", "Finding")
    assert all(finding.endswith(".") for finding in findings)
    judged = {check for check, light in zip(checks, lights) if light != "–"}
    assert judged <= set(*report.table("Method", "Check"))


def test_charts_are_native_labelled_filled_and_cover_nothing(reports):
    for book in (report.book for report in reports.values()):
        assert len(book["Summary"]._charts) == 2
        for sheet in book:
            covered = []
            for chart in sheet._charts:
                assert chart.title and chart.y_axis.title
                for series in chart.series:
                    name, (left, top, _, bottom) = range_to_tuple(
                        (series.val or series.yVal).numRef.f
                    )
                    cells = [book[name].cell(row, left).value for row in range(top, bottom + 1)]
                    assert all(isinstance(cell, int | float) for cell in cells)
                start, end = chart.anchor._from, chart.anchor.to
                rows, columns = range(start.row, end.row + 1), range(start.col, end.col + 1)
                covered.append({(row + 1, column + 1) for row in rows for column in columns})
                assert all(sheet.cell(*place).value is None for place in covered[-1])
            assert not any(one & other for one, other in combinations(covered, 2))


def test_ranking_measures(reports, loans):
    bad, pds = loans["default"], loans["PD"]
    auc = metrics.roc_auc_score(bad, pds)
    ks = stats.ks_2samp(pds[bad == 1], pds[bad == 0]).statistic
    expected = [
        auc,
        2 * auc - 1,
        ks,
        metrics.brier_score_loss(bad, pds),
        metrics.log_loss(bad, pds),
    ]
    assert reports["validation"].table("Ranking", "Value") == [pytest.approx(expected)]
    (rightly,) = reports["validation"].table("Ranking", "Treated rightly")
    assert rightly[-1] == pytest.approx(metrics.balanced_accuracy_score(bad, pds > pds.mean()))


def test_the_grade_table(reports, loans):
    headings = "Grade", "Borrowers", "Defaults", "Mean PD", "Jeffreys p", "Binomial p"
    rows = list(zip(*reports["validation"].table("Grades", *headings)))
    assert len(rows) == loans["Rating"].nunique() + 1
    for grade, *figures in rows:
        own = loans if grade == "All" else loans[loans["Rating"] == grade]
        n, d, p = len(own), own["default"].sum(), own["PD"].mean()
        tests = stats.beta.cdf(p, d + 0.5, n - d + 0.5), stats.binom.sf(d - 1, n, p)
        assert figures == pytest.approx([n, d, p, *tests])


def test_results_by_period(reports, loans):
    periods, rates, aucs = reports["validation"].table("Periods", "Period", "Default rate", "AUC")
    assert periods == ["2025-01", "2025-02", "2025-03", "All"]
    march = loans[loans["opened"].dt.month == 3]
    expected = march["default"].mean(), metrics.roc_auc_score(march["default"], march["PD"])
    assert (rates[2], aucs[2]) == pytest.approx(expected)


def test_the_migration_matrix(reports, loans):
    for now, expected in pd.crosstab(loans["earlier"], loans["Rating"]).items():
        grades, counts = reports["monitoring"].table("Migration matrix", "Earlier", now)
        assert {g: n for g, n in zip(grades, counts) if n} == dict(expected[expected > 0])


def test_the_whole_card_is_printed(reports, study):
    rows = reports["development"].book["Model"].iter_rows(values_only=True)
    points = [
        next(c for c in row if isinstance(c, int | float)) for row in rows if _has_number(row)
    ]
    card = study.model.predictor
    assert points == [card.base_points, *(b.points for term in card.terms for b in term.bins)]


def _has_number(row):
    return any(isinstance(cell, int | float) for cell in row)


def test_prices_recalculate_from_the_assumptions(paths, reports, loans, written, tmp_path):
    book = openpyxl.load_workbook(paths["validation"])
    book.save(tmp_path / "same.xlsx")
    entries = [cell for cell in book["Cut-offs"][7] if cell.value is not None]
    for cell, value in zip(entries, [2000, 0.9, 0.01, 0.03, 0.005, 7], strict=True):
        cell.value = value
    book.save(tmp_path / "typed.xlsx")
    files = libreoffice([tmp_path / "same.xlsx", tmp_path / "typed.xlsx"], tmp_path / "out")
    same, typed = (written(path).book["Cut-offs"] for path in files)
    for ours, theirs in zip(reports["validation"].book["Cut-offs"].values, same.values):
        assert ours == pytest.approx(theirs)

    report = written(files[1])
    bounds, losses, profits = report.table("Cut-offs", "PD up to", "Expected loss", "Profit")
    earned = np.where(loans["default"], -0.9 - 0.01, 0.03) * 2000 - 10
    taken = [loans["PD"] <= bound + 1e-13 for bound in bounds]
    assert profits == pytest.approx([earned[rows].sum() - 7 * len(loans) for rows in taken])
    assert losses == pytest.approx([loans["PD"][rows].sum() * 1800 for rows in taken])
    assert typed["C9"].value == bounds[np.argmax(profits)] != same["C9"].value
    pds, rates = map(np.array, report.table("Cut-offs", "Mean PD", "Break-even rate"))
    assert (1 - pds) * (1 + rates) + pds * 0.1 == pytest.approx(1 + 0.015 + 7 / 2000)


@pytest.mark.parametrize(("kind", "shown"), [("logistic", "Standard error"), ("tree", "Rule")])
def test_other_kinds_show_their_workings(history, written, tmp_path, kind, shown):
    write_report(creditcell.develop(history, "default", kind=kind, folds=2), tmp_path / "r.xlsx")
    report = written(tmp_path / "r.xlsx")
    assert len(*report.table("Model", shown)) > 2
    assert "Edit bins" not in report.sheets


def test_a_response_model_speaks_of_responses_and_has_no_grades(history, written, tmp_path):
    sales = history.rename(columns={"default": "bought"})
    model = creditcell.train(sales.head(2500), "bought", response=True, folds=2)
    write_report(
        creditcell.validate(sales.tail(1500), model, segments="housing"), tmp_path / "r.xlsx"
    )
    report = written(tmp_path / "r.xlsx")
    assert not {"Grades", "Cut-offs"} & set(report.sheets)
    text = " ".join(map(report.text, report.sheets))
    assert not [word for word in ("PD", "efault", "orrower") if word in text]


@pytest.mark.parametrize("rows", [1, 2, 40])
def test_a_handful_of_rows_still_makes_a_report(study, loans, written, tmp_path, rows):
    few, by = loans.head(rows), {"period": "opened"}
    for result in (
        creditcell.validate(few, study.model, segments="housing", **by),
        creditcell.monitor(few, study.model, previous="earlier", **by),
    ):
        write_report(result, tmp_path / "r.xlsx")
        assert result.verdict in written(tmp_path / "r.xlsx").text("Summary")


def test_users_text_stays_text(history, tmp_path):
    odd = history[["housing", "debt_to_income", "default"]].replace({"Rent": '=1+1<"&\x07'})
    odd = odd.rename(columns={"housing": "=Summary!A1"})
    write_report(creditcell.develop(odd, "default", folds=2, name="=A1"), tmp_path / "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    cells = [(sheet.title, cell) for sheet in book for row in sheet.rows for cell in row]
    assert {title for title, cell in cells if cell.data_type == "f"} == {"Cut-offs"}
    assert "=Summary!A1" in [cell.value for _, cell in cells]
    assert not any(chart.x_axis.title.tx.strRef for chart in book["Inputs"]._charts)
