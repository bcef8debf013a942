"""The demo, and the copies of its workbooks that the project keeps."""

import contextlib
import io
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import creditcell
from creditcell.results import REASONS
from creditcell_addin.cli import main
from creditcell_addin.cli.demo import FILES
from creditcell_addin.excel.buttons import buttons
from creditcell_addin.review.records import Record
from creditcell_addin.sheets.edits import PutColumn
from fake_excel import Excel
from formulas.calculating import FULL, alike, cached, calculated, columns, edited, verdict
from formulas.lint import workbook_faults

KEPT = Path(__file__).resolve().parents[2] / "workbooks"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "a new folder"
    with contextlib.redirect_stdout(io.StringIO()) as said:
        assert main(["demo", str(folder)]) == 0
    assert said.getvalue().splitlines()[-1].startswith(f"Open {folder / 'start-here.xlsx'}")
    return folder


@pytest.fixture(params=["fresh", "kept"] if FULL else ["kept"])
def folder(request, demo, tmp_path):
    """A copy, so that nothing may depend on where the files were made."""
    return shutil.copytree(demo if request.param == "fresh" else KEPT, tmp_path / "copy")


def assert_form_is_right(rows, folder):
    typed = pd.DataFrame([{row[0]: row[1] for row in rows[4:13]}])
    results = creditcell.load(folder / "loans.json").score(typed).iloc[0].fillna("")
    shown = dict(zip(rows[4][3:9], rows[5][3:9]))
    shown |= {heading: row[0] or "" for heading, row in zip((*REASONS, "Note"), rows[15:])}
    assert [shown[heading] for heading in results.index] == alike(results)
    return results["PD"]


def test_it_lists_what_it_wrote(demo):
    assert {path.name for path in demo.iterdir()} == set(FILES)
    assert 0.02 < pd.read_csv(demo / "history.csv")["default"].mean() < 0.08


def test_a_file_of_the_users_is_never_overwritten(cli, tmp_path):
    (tmp_path / "loans.json").write_text("mine")
    status, said = cli("demo", tmp_path)
    assert status == 1 and "loans.json exists already" in said
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert "cannot be made" in cli("demo", tmp_path / "loans.json")[1]


def test_a_second_demo_gets_a_new_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("creditcell-demo").mkdir()
    assert cli("demo")[0] == 0
    assert not any(Path("creditcell-demo").iterdir()) and any(Path("creditcell-demo-2").iterdir())


@pytest.mark.parametrize(("name", "classic"), [("start-here", True), ("lambdas", False)])
def test_a_lower_income_raises_the_pd(name, classic, folder):
    path = folder / f"{name}.xlsx"
    assert not workbook_faults(path, classic)[0]
    form = cached(path)["Applicant"]
    before = assert_form_is_right(form, folder)
    income = [row[0] for row in form].index("Annual income")
    sheets = calculated(edited(path, PutColumn("Applicant", 1, [income], [20_000])), classic)
    assert assert_form_is_right(sheets["Applicant"], folder) > 1.5 * before
    assert verdict(sheets) == "PASS"


def test_the_form_that_calls_the_add_in(folder):
    path = folder / "applicant-form.xlsx"
    before = assert_form_is_right(cached(path)["Applicant"], folder)
    excel = Excel(path)
    income = [row[0] for row in excel.read("Applicant")].index("Annual income")
    excel.write(f"Applicant!B{income + 1}", [[20_000]])
    excel.press("recalculate")
    assert assert_form_is_right(excel.read("Applicant"), folder) > 1.5 * before


def test_the_loan_book_shows_two_months_and_can_go_on(folder, cli):
    path = folder / "loan-book.xlsx"
    loans = columns(cached(path)["Loans"][3:])
    assert loans["Final rating"].count("D") == 1
    assert sum("until" in cell for cell in loans["Override"]) == 2
    assert loans["Previous rating"].count("") == 9
    assert "every result of 300 borrowers is the same" in cli("audit", path)[1]
    assert cli("refresh", path, "--as-of", "2027-01-31", "--in-place")[0] == 0
    assert columns(cached(path)["Loans"][3:])["Previous rating"] == loans["Final rating"]


def test_the_loan_books_button_refreshes_it(demo, tmp_path):
    path = shutil.copytree(demo, tmp_path / "copy") / "loan-book.xlsx"
    with zipfile.ZipFile(path) as file:
        (macro,) = re.findall(
            r'macro="\[0\]!(\w+)"', file.read("xl/drawings/drawing1.xml").decode()
        )
    (button,) = (name for name, one in buttons().items() if one.macro == macro)
    assert "Reviewed sheet" in Excel(path).press(button, "2027-01-31", at="Loans!A5")


def test_the_kept_workbooks_are_the_demos(demo):
    """After a change to the demo, see workbooks/README.md."""
    made = {name for name in FILES if not name.endswith(".csv")}
    assert {path.name for path in KEPT.iterdir()} == made | {"README.md"}
    for path in KEPT.glob("*.xlsx"):
        assert list(cached(path)) == list(cached(demo / path.name)), path.name


def test_the_kept_company_can_be_rated(cli, tmp_path):
    assert cli("company", KEPT / "company.xlsx", "-o", tmp_path / "rated.xlsx")[0] == 0


def test_nothing_names_the_computer_or_its_user(demo):
    records = [Record(path.parent, path.name) for path in demo.glob("*-audit/*.parquet")]
    assert [record.summary.entry.by for record in records] == ["Demo"] * 2
    texts = [str(record.summary) for record in records] + [(demo / "loans.json").read_text("utf-8")]
    for path in demo.glob("*.xlsx"):
        with zipfile.ZipFile(path) as file:
            texts += [file.read(name).decode() for name in file.namelist()]
    assert not any(demo.parent.name in text or demo.name in text for text in texts)
