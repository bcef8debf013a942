"""Safe defaults: what training leaves out, and what it must not."""

import numpy as np
import pandas as pd
import pytest

import creditcell
from creditcell import CreditcellError
from creditcell.table import table_of
from creditcell.training.outcome import read_outcome
from creditcell.training.protected import protected_by_name
from creditcell.training.screening import screen
from creditcell.training.settings import Settings
from training.books import causes, mixed_book

BOOK = mixed_book()
ROWS = len(BOOK)
RANDOM = np.random.default_rng(5)


def fit(book=BOOK, **settings):
    return creditcell.train(book, "default", folds=0, **settings)


@pytest.mark.parametrize(
    "heading",
    ["Age in Years", "DOB", "code_gender", "SEX", "marital_status", "Nationality", "ApplicantAge",
     "ethnicity", "Religion", "is_disabled", "foreign_worker", "DAYS_BIRTH", "age",
     "Age of home buyer", "Age on loan date", "Company founder age", "Business proprietor age",
     "AGEYRS", "AGEOFAPPLICANT", "over_65", "is_woman", "Women owned", "minority_owned", "SEXCD",
     "GNDR", "mar_status", "has_spouse", "Passport country", "Skin colour",
     "Age of owner of business"],
)  # fmt: skip
def test_protected_headings(heading):
    assert protected_by_name(heading)


@pytest.mark.parametrize(
    "heading",
    ["loan_age", "mortgage", "average_balance", "years_in_business", "Essex", "percentage", "wage",
     "age_of_oldest_account", "trace_id", "coverage", "vehicle_age", "foreign_currency_debt",
     "customer_account_age", "Borrower credit history age", "Age of last delinquency", "over_90",
     "Average age of debtors", "Age of machinery", "autopay_disabled", "Minority interest",
     "Vehicle age at purchase", "age_on_file", "is_blacklisted"],
)  # fmt: skip
def test_headings_that_only_look_protected(heading):
    assert not protected_by_name(heading)


@pytest.mark.parametrize(
    ("heading", "values", "cause"),
    [
        ("age", 30 + 5 * BOOK.default + RANDOM.integers(0, 20, ROWS), "protected"),
        ("q7", RANDOM.choice(["Male", "Female"], ROWS), "protected"),
        ("Loan ID", RANDOM.permutation(ROWS) * 7, "identifier"),
        ("n", np.arange(ROWS), "identifier"),
        ("who", [f"Person {n}" for n in range(ROWS)], "identifier"),
        ("flag", BOOK.default.map({0: "Fine", 1: "Gone"}), "outcome"),
        ("amount", BOOK.default * RANDOM.uniform(1, 900, ROWS), "outcome"),
        ("recoveries", BOOK.default * RANDOM.uniform(-200, 900, ROWS).clip(0), "afterwards"),
        ("opened", pd.Timestamp("2020-01-01") + pd.to_timedelta(BOOK.index, "D"), "date"),
        ("opened", 20_200_101 + BOOK.index % 28 + BOOK.index % 12 * 100, "date"),
        ("Issue date", 45_000 + BOOK.index % 300, "date"),
        ("country", "UK", "unusable"),
        ("empty", None, "unusable"),
    ],
)
def test_left_out_with_its_cause(heading, values, cause):
    assert causes(fit(BOOK.assign(**{heading: values})))[heading] == cause


def objection(heading, values):
    table, settings = table_of(BOOK[["default"]].assign(**{heading: values})), Settings()
    found = screen(table, read_outcome(table, "default", settings), settings).left_out
    return found[0] if found else None


def among(values):
    return np.resize(list(values), ROWS)


def named(count):
    return among(f"Zorb {n}" for n in range(count))


SOME_BADS = BOOK.default * (RANDOM.random(ROWS) < 0.3)
AMOUNTS = RANDOM.integers(100, 5000, ROWS)
ONE_SAFE_CATEGORY = np.where((BOOK.default == 0) & (AMOUNTS < 2600), "A", among("BC"))
CASES = [
    ("identifier", named(15), "Buyer", "Account holder", "Tenant", "Lessee", "Merchant", "Payer",
     "Party", "Bill to", "Customer", "Borrower 2", "Legal name", "Name of borrower"),
    ("identifier", among(f"Zorb {n} Ltd" for n in range(8)), "q7"),
    ("identifier", among(range(9_876_543_210, 9_876_549_210, 100)), "Customer No", "Phone",
     "Account number", "Aadhaar", "Home phone"),
    (None, named(30), "Purpose of loan", "Type of loan", "Industry of borrower", "Product name",
     "Sector of company", "State name", "Years as customer"),
    (None, among(["New", "Existing"]), "Customer"),
    (None, among(range(1, 9)), "Loan number", "Phone"),
    (None, AMOUNTS * 1000, "id_match_score", "Number of transactions", "Loan", "Phone bill"),
    ("afterwards", SOME_BADS * AMOUNTS, "recoveries", "Write-off amount", "ChgOffPrinGr",
     "RECOVERYAMT", "Recovery ratio", "Recovered within 12m", "Foreclosure costs", "NPA amount"),
    ("afterwards", SOME_BADS, "Written off", "Sent to collections"),
    ("afterwards", ONE_SAFE_CATEGORY, "Loan status"),
    (None, SOME_BADS, "Previous write-offs", "PREVWRITEOFFS", "Past defaults"),
    (None, RANDOM.poisson(0.1 + 0.6 * BOOK.default), "Write-offs", "Collections", "Foreclosures"),
    (None, ONE_SAFE_CATEGORY, "Employment status", "Current account", "Current residence",
     "Collateral status"),
    ("protected", among("MFO"), "q7"),
    ("protected", among(["M", "F", "Joint"]), "Applicant type"),
    ("protected", among(["White", "Black", "Other"]), "Group"),
    ("protected", among(["Hindu", "Sikh", "Jain"]), "Community"),
    ("protected", among(["SC", "ST", "OBC"]), "Category"),
    ("protected", among(["18-25 years old", "26-40 years old"]), "Band"),
    (None, among("FM"), "Rate type", "Pay frequency"),
    (None, among(["White", "Black", "Other"]), "Car colour"),
    (None, among(["0-3 years old", "4-9 years old"]), "Vehicle age"),
    ("date", among([202001, 202002, 202112]), "month"),
    ("date", among([20200131, 20200229, 0, 99991231]), "opened"),
    ("date", among(["2020Q1", "2020Q2"]), "quarter"),
    ("date", among(["Q1 2020", "Q2-20", "FY21", "03/2020"]), "period"),
    (None, among([195_000, 200_000, 205_000]), "price"),
    (None, among(["M101", "M102", "M103"]), "scheme"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("heading", "cause", "values"),
    [
        pytest.param(name, cause, values, id=name)
        for cause, values, *names in CASES
        for name in names
    ],
)
def test_heading_and_values_decide_together(heading, cause, values):
    assert getattr(objection(heading, values), "cause", None) == cause


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (among([1j, 2j]), "cannot be read"),
        (among(f"{n} furlongs" for n in range(300)), "no value fills 10 rows"),
        ("UK", "the same in nearly every row"),
    ],
)
def test_an_unusable_column_is_given_the_true_reason(values, reason):
    assert reason in str(objection("q7", values))


def test_the_summary_says_so_first_and_allow_overrides():
    book = BOOK.assign(age=30 + 5 * BOOK.default + RANDOM.integers(0, 20, ROWS))
    assert fit(book).summary().startswith("Left out\n  Protected attribute: age")
    allowed = fit(book, allow=["Age"])
    assert "age" in allowed.input_names
    assert "age is protected (age), and was allowed" in allowed.summary()


def test_strength_alone_is_flagged_and_never_excludes():
    model = fit(BOOK.assign(bureau_score=700 - 90 * BOOK.default + RANDOM.normal(0, 30, ROWS)))
    assert model.input_names[0] == "bureau_score"
    assert "bureau_score is very strong" in model.summary()


@pytest.mark.parametrize("kind", ["scorecard", "boosting"])
def test_a_model_file_holds_no_name_from_free_text(kind, tmp_path):
    names = [f"Self-employed Jo Bloggs{n}" for n in range(ROWS)]
    job = np.where(RANDOM.random(ROWS) < 0.1, names, BOOK.housing)
    model = fit(BOOK.drop(columns="housing").assign(job=job), kind=kind)
    model.save(tmp_path / "model.json")
    assert "job" in model.input_names
    assert "Bloggs" not in (tmp_path / "model.json").read_text(encoding="utf-8")


def test_a_doubled_heading_is_refused():
    with pytest.raises(CreditcellError, match="appears 2 times"):
        fit(BOOK.assign(Income=BOOK.income))
