import openpyxl
import pytest

import creditcell
from creditcell import CreditcellError
from creditcell.training.settings import Settings
from creditcell_addin.reports import write_report
from creditcell_addin.reports.edited_bins import SHEET, with_edited_bins
from engines import libreoffice


@pytest.fixture(scope="module")
def report(history, tmp_path_factory):
    path = tmp_path_factory.mktemp("bins") / "report.xlsx"
    write_report(creditcell.develop(history, "default", folds=2), path)
    return path


@pytest.fixture(scope="module")
def original(report):
    return list(openpyxl.load_workbook(report)[SHEET].values)


@pytest.fixture
def edited(original, tmp_path):
    """Saves the sheet with the rows of some settings typed over, as (use, rows of values)."""

    def edit(changes):
        book = openpyxl.Workbook()
        book.active.title, done = SHEET, set()
        for row in original:
            if row[:2] not in changes:
                book.active.append(row)
            elif row[:2] not in done:
                done.add(row[:2])
                use, *lines = changes[row[:2]]
                for line in lines or [row[4:]]:
                    book.active.append([*row[:2], use, row[3], *line])
        assert done == set(changes)
        book.save(tmp_path / "edited.xlsx")
        return tmp_path / "edited.xlsx"

    return edit


def term(model, name):
    return model.predictor.terms[model.input_names.index(name)]


def test_an_unedited_report_changes_nothing_even_when_saved_again(report, tmp_path):
    assert with_edited_bins(Settings(), report) == Settings(exclude=[])
    assert with_edited_bins(Settings(), *libreoffice([report], tmp_path)) == Settings(exclude=[])


def test_edits_become_the_next_card_and_survive_another_round(
    cli, edited, history, model, tmp_path
):
    bins = edited(
        {
            ("debt_to_income", "Edges"): ["Automatic", ["35%", None, 0.2]],
            ("annual_income", "Edges"): ["fixed"],
            ("annual_income", "Higher is"): ["Automatic", ["Safer"]],
            ("late_payments", "Edges"): ["Left out"],
            ("housing", "Group"): ["Automatic", ["rent", "Own"], ["Mortgage", "Family"]],
        }
    )
    history.to_csv(tmp_path / "history.csv", index=False)
    train = "train", tmp_path / "history.csv", "--target", "default", "--folds", 2
    second = tmp_path / "second.xlsx"
    assert cli(*train, "--bins", bins, "--report", second, "-o", tmp_path / "2.json")[0] == 0
    new = creditcell.load(tmp_path / "2.json")
    assert list(term(new, "debt_to_income").edges) == [0.2, 0.35]
    assert list(term(new, "annual_income").edges) == list(term(model, "annual_income").edges)
    assert "late_payments" not in new.input_names
    groups = {frozenset(getattr(bin_, "values", ())) for bin_ in term(new, "housing").bins}
    assert groups - {frozenset()} == {frozenset(["Rent", "Own"]), frozenset(["Mortgage", "Family"])}
    assert cli(*train, "--bins", second, "-o", tmp_path / "3.json")[0] == 0
    assert creditcell.load(tmp_path / "3.json").id == new.id


@pytest.mark.parametrize(
    ("setting", "typed", "words"),
    [
        (("debt_to_income", "Edges"), ["Fixed", [0.2, "high"]], r"F\d+: .high. is not a number"),
        (("debt_to_income", "Edges"), ["Fixed", [None]], "at least one edge"),
        (("debt_to_income", "Edges"), ["Maybe"], r"C\d+: choose Automatic, Fixed or Left out"),
        (("debt_to_income", "Higher is"), ["Fixed", ["up"]], "safer or riskier"),
        (("housing", "Group"), ["Fixed", ["Rent"], ["Own", "rent"]], "listed twice"),
    ],
)
def test_a_slip_is_refused_with_its_cell(edited, setting, typed, words):
    with pytest.raises(CreditcellError, match=f"^{SHEET}!.*{words}"):
        with_edited_bins(Settings(), edited({setting: typed}))


def test_another_workbook_is_refused(tmp_path):
    openpyxl.Workbook().save(tmp_path / "other.xlsx")
    with pytest.raises(CreditcellError, match="train --report"):
        with_edited_bins(Settings(), tmp_path / "other.xlsx")


def test_hundreds_of_categories_stay_on_the_page_and_come_back_whole(history, written, tmp_path):
    towns = [f"Town number {n % 200}" for n in range(len(history))]
    groups = [towns[:150], towns[150:200]]
    loans = history[["late_payments", "default"]].assign(town=towns)
    study = creditcell.develop(loans, "default", folds=2, groups={"town": groups})
    write_report(study, tmp_path / "r.xlsx")
    report = written(tmp_path / "r.xlsx")
    assert report.book[SHEET].max_column == 16
    assert max(row.height for row in report.book["Model"].row_dimensions.values()) < 400
    assert report.text("Model").count("Town number ") == 200
    read = with_edited_bins(Settings(), tmp_path / "r.xlsx").groups["town"]
    assert set(map(frozenset, read)) == set(map(frozenset, groups))
