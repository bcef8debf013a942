import shlex

import pandas as pd
import pytest

import creditcell


@pytest.fixture
def data(later, tmp_path):
    later.to_csv(tmp_path / "new.csv", index=False)
    return tmp_path / "new.csv"


def test_validate_prints_and_writes_what_python_finds(cli, data, later, model, model_file, written):
    options = "--segment", "housing", "--challenger", "annual_income", "--challenger", model_file
    status, printed = cli("validate", data, "--model", model_file, "--target", "default", *options)
    rivals = ["annual_income", model]
    expected = creditcell.validate(later, model, segments="housing", challengers=rivals)
    assert status == 0
    assert expected.summary() in printed
    (sentences,) = written(data.with_name("new-validation.xlsx")).table("Summary", "Finding")
    assert sentences == [one.sentence for one in expected.findings]


def test_a_file_as_people_save_it_gives_the_same_findings(cli, data, later, model, model_file):
    later = later.drop(columns="age")
    typed = later.rename(columns=lambda name: name.replace("_", " ").title())
    typed["Default"] = typed["Default"].map({0: "no", 1: "Yes"})
    table = typed.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=",")
    data.write_text(f"Loan book\n\n{table}\n", encoding="utf-16")
    assert (
        creditcell.validate(later, model).summary()
        in cli("validate", data, "--model", model_file)[1]
    )


def test_recalibrate_saves_a_new_model_and_never_replaces_one(cli, data, later, model_file):
    new, before = data.with_name("new.json"), model_file.read_bytes()
    assert cli("validate", data, "--model", model_file, "--recalibrate", new)[0] == 0
    assert creditcell.load(new).predict_pd(later).mean() == pytest.approx(later["default"].mean())
    assert cli("validate", data, "--model", model_file, "--recalibrate", model_file)[0] == 1
    assert model_file.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--target", "outcome"], "outcome"),
        (["--target", "housing"], "--bad"),
        (["--segment", "branch"], "branch"),
        (["--period", "opened"], "opened"),
        (["--challenger", "absent.json"], "absent.json"),
        (["--weights", "housing"], "weight"),
        (["-o", "report.csv"], "report.xlsx"),
        (["-o", "absent/report.xlsx", "--recalibrate", "new.json"], "absent"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(
    cli, data, model_file, monkeypatch, options, words
):
    monkeypatch.chdir(data.parent)
    status, printed = cli("validate", data, "--model", model_file, *options)
    assert status == 1
    assert words in printed.splitlines()[-1]
    assert sorted(data.parent.iterdir()) == [model_file, data]


def test_rows_that_cannot_be_scored_give_status_3(cli, data, later, model_file):
    later.astype(object).replace({"late_payments": {4: "#REF!"}}).to_csv(data, index=False)
    status, printed = cli("monitor", data, "--model", model_file)
    assert status == 3
    assert "could not be scored" in printed
    assert data.with_name("new-monitoring.xlsx").exists()


def test_monitor_finds_a_scored_workbooks_model_and_ratings(cli, later, model_file, written):
    book, report = model_file.with_name("book.xlsx"), model_file.with_name("report.xlsx")
    later.head(200).drop(columns="default").to_excel(book, index=False)
    assert cli("score", book, "--model", model_file, "--in-place")[0] == 0
    assert cli("monitor", book, "--previous", "Rating", "-o", report)[0] == 0
    assert written(report).table("Migration", "Borrowers") == [[0, 200, 0, 200]]


def test_the_command_in_a_development_report_makes_the_same_model(cli, data, written, monkeypatch):
    monkeypatch.chdir(data.parent)
    pd.read_csv(data).rename(columns={"purpose": "what for"}).to_csv("my loans.csv", index=False)
    options = "--exclude", "what for", "--edges", "debt_to_income=0.2,0.35", "--default-rate", "2%"
    first = "--target", "default", "--folds", 2, "--report", "r.xlsx", "-o", "first.json"
    assert cli("train", "my loans.csv", *first, *options)[0] == 0
    facts = dict(
        line.split(" | ")[:2]
        for line in written("r.xlsx").text("Data").splitlines()
        if " | " in line
    )
    assert facts["what for"] == "Excluded on request"
    assert cli(*shlex.split(facts["Command"])[1:])[0] == 0
    again = creditcell.load("model.json")
    assert again.id == facts["Model fingerprint"] == creditcell.load("first.json").id
    assert again.development.baseline.fingerprint == facts["Data fingerprint"]
