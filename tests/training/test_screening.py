"""Safe defaults: what training leaves out, and what it must not."""

import numpy as np
import pandas as pd
import pytest

import creditcell
from creditcell import CreditcellError
from creditcell.training.protected import protected_by_name
from training.books import causes, mixed_book

BOOK = mixed_book()
ROWS = len(BOOK)
RANDOM = np.random.default_rng(5)


def fit(book=BOOK, **settings):
    return creditcell.train(book, "default", folds=0, **settings)


@pytest.mark.parametrize(
    "heading",
    ["Age in Years", "DOB", "code_gender", "SEX", "marital_status", "Nationality", "ApplicantAge",
     "ethnicity", "Religion", "is_disabled", "foreign_worker", "DAYS_BIRTH", "age"],
)  # fmt: skip
def test_protected_headings(heading):
    assert protected_by_name(heading)


@pytest.mark.parametrize(
    "heading",
    ["loan_age", "mortgage", "average_balance", "years_in_business", "Essex", "percentage", "wage",
     "age_of_oldest_account", "trace_id", "coverage", "vehicle_age", "foreign_currency_debt"],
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
