"""Which loans count as bad: from an outcome column, or from monthly payment status."""

import numpy as np
import pandas as pd
import pytest

import creditcell
from creditcell import CreditcellError
from creditcell.results import headings_of
from creditcell.table import table_of
from creditcell.training.outcome import read_outcome
from creditcell.training.settings import Settings
from training.books import mixed_book

BOOK = mixed_book()
BAD = BOOK.default.to_numpy()


def outcome(heading, values, **settings):
    return read_outcome(table_of(pd.DataFrame({heading: values})), heading, Settings(**settings))


@pytest.mark.parametrize(
    ("heading", "good", "bad"),
    [
        ("default", 0, 1), ("Defaulted", "No", "yes"), ("is_bad", False, True),
        ("BAD", "N", "Y"), ("class", "good", "bad"), ("status", "Fully Paid", "Charged Off"),
        ("Default (Yes/No)", "No", "Yes"), ("default_12m", 0, 1), ("Default (1=yes, 0=no)", 0, 1),
        ("default.payment.next.month", 0, 1), ("status", "Not defaulted", "Defaulted"),
    ],
)  # fmt: skip
def test_a_plain_outcome_needs_no_help(heading, good, bad):
    assert (outcome(heading, [bad if one else good for one in BAD]).bad == BAD).all()


@pytest.mark.parametrize(
    ("heading", "good", "bad"),
    [("Good Risk", "Yes", "No"), ("target", 0, 1), ("default", 1, 2), ("not_defaulted", 1, 0)],
)
def test_any_other_is_never_guessed(heading, good, bad):
    values = [bad if one else good for one in BAD]
    with pytest.raises(CreditcellError, match="--bad"):
        outcome(heading, values)
    assert (outcome(heading, values, bad=bad).bad == BAD).all()


@pytest.mark.parametrize(
    "heading",
    ["Default (0 = default, 1 = performing)", "Default (0=yes)", "default_avoided", "Nil arrears",
     "Arrears cleared", "Hasn't defaulted", "Arrears < 30 days", "1-default", "Bad=0", "无 default",
     "Interest charged"],
)  # fmt: skip
def test_one_unknown_word_or_sign_may_reverse_a_heading(heading):
    with pytest.raises(CreditcellError, match="--bad"):
        outcome(heading, 1 - BAD)


def test_running_loans_are_left_out_and_counted_once_the_user_says_which_are_which():
    status = BOOK.default.map({0: "Paid", 1: "Lost"})
    status[:100], status[100:120] = "Running", None
    book = BOOK.drop(columns="default").assign(status=status)
    with pytest.raises(CreditcellError, match="--good"):
        creditcell.train(book, "status", bad="Lost")
    model = creditcell.train(book, "status", bad="lost", good="paid", folds=0)
    assert model.predictor == creditcell.train(BOOK[120:], "default", folds=0).predictor
    assert "Left out 120 rows" in model.summary()


@pytest.mark.parametrize(
    ("values", "message"),
    [([0] * 50, "both good and bad"), ([1] * 5 + [0] * 500, "5 bad outcomes")],
)
def test_too_few_defaults_are_refused(values, message):
    with pytest.raises(CreditcellError, match=message):
        outcome("default", values)


ACCOUNTS = [
    ([0, 0, 30, 60], 0),
    ([0, 30, 90, 0], 1),
    ([0, 0, 0, 0, 120], 0),
    ([0, None, 0, 0], 0),
    ([0, 0, 0, None, 0], 0),
    ([0, 60], None),
    ([], None),
    ([60, 90], 1),
    (["Current", "Paid off"], 0),
    ([30, "written-off"], 1),
]
STATUS = pd.DataFrame([dict(enumerate(months)) for months, _ in ACCOUNTS] * 10).add_prefix("dpd_")
EXPECTED = np.array([bad for _, bad in ACCOUNTS] * 10, dtype=float)


def test_outcomes_from_days_behind_in_a_window():
    found = read_outcome(table_of(STATUS), None, Settings(payments="DPD_*", behind=90, window=4))
    assert (found.used == ~np.isnan(EXPECTED)).all()
    assert (found.bad == EXPECTED[found.used]).all()
    assert found.unknown == 20
    assert found.derivation == "dpd_0 to dpd_3 reaches 90 behind within 4 months"


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%Y%m", "%Y%m%d", "serial"])
def test_a_row_a_month_gives_the_same_outcomes(written):
    cells = [(n, m, cell) for n, row in enumerate(STATUS.to_numpy()) for m, cell in enumerate(row)]
    long = pd.DataFrame(cells, columns=["account", "age", "dpd"]).sample(frac=1, random_state=0)
    months = pd.date_range("2023-10-31", periods=20, freq="ME")
    serials = (months - pd.Timestamp("1899-12-30")).days
    months = serials if written == "serial" else months.strftime(written)
    long["month"] = months[long.age + long.account % 7]
    settings = Settings(payments="dpd", behind=90, window=4, borrower="account", date="month")
    found = read_outcome(table_of(long), None, settings)
    assert (long.age[found.used] == 0).all()
    assert (found.bad == EXPECTED[long.account[found.used]]).all()
    assert found.used.sum() == 80


def test_a_young_cohort_goes_whole_so_that_its_early_defaults_cannot_inflate_the_pd():
    old = [[0, 0, 0]] * 90 + [[90, None, None]] * 10
    young = [[0, None, None]] * 270 + [[90, None, None]] * 30
    book = pd.DataFrame(old + young).add_prefix("dpd_")
    book = book.assign(opened=[202301] * 100 + [202412] * 300)
    dated, undated = (
        read_outcome(table_of(book), None, Settings(payments="dpd_*", behind=90, date=date))
        for date in ("opened", None)
    )
    assert (dated.bad.mean(), dated.unknown, dated.doubtful) == (0.1, 300, 0)
    assert undated.doubtful == 40


def test_payment_status_is_never_an_input():
    book = BOOK.drop(columns="default").assign(m1=BAD, m2=3 * BAD, m3=2 * BAD)
    book.loc[:49, ["m2", "m3"]] = np.nan
    model = creditcell.train(book, payments=["m?"], behind=3, window=2, folds=0)
    assert model.predictor == creditcell.train(BOOK[50:], "default", folds=0).predictor
    assert "50 rows too young to judge" in model.summary()


@pytest.mark.parametrize(
    ("status", "settings", "message"),
    [
        (STATUS, {"behind": None}, "--behind"),
        (STATUS, {"window": 9}, "covers 5"),
        (STATUS.replace({60: "late-ish"}), {}, '"late-ish" in row 7'),
        (STATUS, {"payments": "pay_*"}, "absent"),
    ],
)
def test_unclear_payment_status_is_refused(status, settings, message):
    with pytest.raises(CreditcellError, match=message):
        creditcell.train(status, **{"payments": "dpd_*", "behind": 90} | settings)


@pytest.mark.parametrize("kind", ["scorecard", "tree"])
def test_a_response_is_a_probability_with_a_predicted_label(kind):
    book = BOOK.drop(columns="default").assign(replied=np.where(BAD, "Yes", "No"))
    model = creditcell.train(book, "replied", response=True, cut_off=0.4, kind=kind, folds=2)
    book = book.astype({"income": object})
    book.loc[0, "income"] = "#REF!"
    scored = model.score(book)
    assert tuple(scored) == headings_of(model)
    assert (scored.Predicted[1:] == np.where(scored.Probability[1:] >= 0.4, "Yes", "No")).all()
    assert (scored.Predicted[0], scored.Note[0][:15]) == ("", "No probability:")
    for text in (model.summary(), model.card()):
        assert "default" not in text.lower()
        assert "PD" not in text
