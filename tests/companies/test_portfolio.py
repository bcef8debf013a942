import datetime as dt

import numpy as np
import pandas as pd
import pytest

import creditcell
from spreadsheets import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::creditcell.CreditcellWarning")


def assess(rows, **options):
    return creditcell.assess_portfolio(rows, as_of="2026-06-30", **options).set_index("Company")


def with_years(write):
    return lambda frame: frame.assign(Year=frame["Year"].map(write))


@pytest.fixture(scope="module")
def frame(portfolio):
    return pd.DataFrame(portfolio[1:], columns=portfolio[0])


FORMS = {
    "shuffled": lambda f: f.sample(frac=1, random_state=0),
    "indexed": lambda f: f.set_index(["Company", "Year"]),
    "as text": lambda f: f.astype(str),
    "FY25": with_years(lambda year: f"FY{year % 100}"),
    "dates": with_years(lambda year: dt.date(year, 12, 31)),
    "20251231": with_years(lambda year: year * 10_000 + 1231),
    "timestamps": with_years(lambda year: f"{year}-12-31T00:00:00Z"),
    "other headings": lambda f: f.rename(columns={"Company": "Debtor", "Year": "Year end"}),
    "named once": lambda f: f.assign(Company=f["Company"].where(f["Year"] == 2022)),
    "title and total": lambda f: [["Book"], [], *rows_of(f), [], ["Total", 2025, *[9] * 24]],
    "a year still empty": lambda f: [*rows_of(f), ["Beta", "2026-03-31", *[None] * 24]],
    "a short year": lambda f: pd.concat([f, f.tail(1).assign(Year="2026-03-31", Months=3)]),
    "two statements": lambda f: {"BS": f.iloc[:, :16], "PL": f.drop(columns=f.columns[2:16])},
    "a sheet a year": lambda f: {str(y): g.drop(columns="Year") for y, g in f.groupby("Year")},
    "a sheet a company": lambda f: dict(list(f.groupby("Company"))),
    "other columns": lambda f: f.assign(Status="Open", Rating="A", Scale="Large", Notes="Call"),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_changes_nothing(frame, form):
    assert assess(FORMS[form](frame))["PD"].to_dict() == assess(frame)["PD"].to_dict()


def test_a_company_is_rated_as_it_is_alone(frame, statements):
    alone = creditcell.assess_company(statements({"Net income": -200}), as_of="2026-06-30")
    rated = assess(frame)
    assert (rated.at["Gamma", "PD"], rated.at["Gamma", "Rating"]) == (alone.pd, alone.rating)
    assert rated.at["Alpha", "PD"] < rated.at["Beta", "PD"] < rated.at["Gamma", "PD"]


def test_one_bad_company_does_not_stop_the_others(portfolio):
    rows = [list(row) for row in portfolio]
    rows[8][7] = "tbc"
    rated = assess([*rows, [*rows[12][:-1], 1]])
    assert rated["Status"].tolist() == ["Rated", "Not rated", "Not rated"]
    assert 'Total assets cannot be read in row 9, column 8 ("tbc")' in rated.at["Beta", "Note"]
    assert "Two rows give this company's year" in rated.at["Gamma", "Note"]


def test_columns_of_facts_outrank_those_given_for_all(frame):
    status = frame["Company"].map({"Gamma": "In receivership"})
    staff = frame["Company"].map({"Alpha": 50})
    rated = assess(frame.assign(Status=status, Headcount=staff), facts={"Employees": 2})
    assert rated["Status"].tolist() == ["Rated", "Credit Advisory", "Credit Challenged"]


def test_identifiers_come_back_unchanged(frame):
    ids = frame["Company"].map({"Alpha": "00123", "Beta": "123", "Gamma": "1" * 18})
    assert assess(frame.assign(**{"Customer no": ids}))["ID"].tolist() == ["00123", "123", "1" * 18]


def test_a_model_of_ones_own_learns_from_nowc_and_scores_raw_statements(frame, cli, tmp_path):
    chance = np.random.default_rng(0)
    history = frame.iloc[np.tile([2, 3], 400)].reset_index(drop=True)
    history["Company"] = [f"C{row // 2}" for row in history.index]
    history["Accruals"] = chance.uniform(0, 140, len(history))
    history["failed"] = (chance.random(len(history)) < (history["Accruals"] / 170) ** 3) * 1
    history.to_csv(tmp_path / "history.csv", index=False)
    status, printed = cli("company", tmp_path / "history.csv", "--target", "failed")
    assert status == 0, printed
    model = creditcell.load(tmp_path / "history-model.json")
    assert any("NOWC" in name for name in model.input_names)
    assert creditcell.train_company_model(history, "failed").id == model.id

    ends = history[history["Year"] == 2025].nlargest(400, "Accruals")["Company"].iloc[[0, -1]]
    rated = assess(history, model=model)
    assert rated.at[ends.iloc[0], "Model PD"] > 3 * rated.at[ends.iloc[1], "Model PD"]
    cli("company", tmp_path / "history.csv", "--model", tmp_path / "history-model.json")
    written = pd.read_csv(tmp_path / "history-rated.csv")
    assert written["Model PD"].tolist() == pytest.approx(rated["Model PD"].tolist())
