"""Every quality figure comes from rows that the fit did not see."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import creditcell
from creditcell import CreditcellError
from creditcell.table import table_of
from creditcell.training.settings import Settings
from creditcell.training.train import training
from training.books import mixed_book

BOOK = mixed_book()


def trained(book=BOOK, **settings):
    return training(table_of(book), "default", Settings(**settings))


def noise(rows, columns):
    random = np.random.default_rng(3)
    book = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return book.assign(default=random.integers(0, 2, rows))


def test_the_figures_are_those_of_the_held_out_pds():
    fits = []
    done = training(table_of(BOOK), "default", Settings(), lambda: fits.append(1))
    quality = done.model.development.quality
    assert quality.auc == pytest.approx(roc_auc_score(BOOK.default, done.held_out), abs=1e-4)
    assert quality.log_loss == pytest.approx(log_loss(BOOK.default, done.held_out), abs=1e-4)
    fresh = mixed_book(20_000, seed=9)
    assert quality.auc_low < roc_auc_score(fresh.default, done.model.predict_pd(fresh))
    assert quality.auc_low < quality.auc < quality.auc_high
    assert len(fits) == Settings().fits == 6


def test_selection_among_noise_shows_no_skill():
    quality = trained(noise(300, 100), kind="svm", max_inputs=10, folds=3).model.development.quality
    assert quality.auc_low < 0.5


@pytest.mark.parametrize("how", ["copies", "borrower"])
def test_one_borrower_is_never_on_both_sides(how):
    book = noise(300, 4)
    book = book.loc[book.index.repeat(4)].assign(customer=lambda rows: rows.index)
    settings = {"exclude": "customer"}
    if how == "borrower":
        book["x0"] += np.arange(len(book)) * 1e-6
        assert trained(book, kind="forest", folds=2, **settings).model.development.quality.auc > 0.9
        settings = {"borrower": "customer"}
    model = trained(book, kind="forest", folds=2, **settings).model
    assert model.development.quality.auc < 0.62
    assert "customer" not in model.input_names


def test_a_split_by_date_judges_the_latest_rows_by_the_earlier_ones():
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(BOOK.index // 15, "D")
    late = dates >= "2024-03-15"
    done = trained(
        BOOK.assign(opened=dates).sample(frac=1, random_state=0).sort_index(), date="opened"
    )
    assert (np.isnan(done.held_out) == ~late).all()
    earlier = creditcell.train(BOOK[~late], "default", folds=0)
    assert done.held_out[late] == pytest.approx(earlier.predict_pd(BOOK[late]), rel=0.01)
    assert "dated 2024-03-15 or later" in done.model.summary()
    assert done.model.development.rows == len(BOOK)


@pytest.mark.parametrize(
    ("dates", "message"), [("2024-01-01", "each need 5"), ([None] + ["2024-01-01"] * 1499, "row 0")]
)
def test_dates_that_cannot_split_are_refused(dates, message):
    with pytest.raises(CreditcellError, match=message):
        trained(BOOK.assign(opened=dates), date="opened")


def test_auto_takes_the_simplest_kind_that_is_not_measurably_worse():
    model = trained(BOOK.head(400), kind="auto", folds=2).model
    board = model.development.leaderboard
    chosen = next(entry for entry in board if entry.p >= 0.05)
    assert len(board) == 10
    assert [entry for entry in board if entry.chosen] == [chosen]
    assert model.development.kind == chosen.kind
    assert model.development.quality.auc == chosen.auc
    assert "Leaderboard" in model.summary()


def test_auto_leaves_additive_kinds_when_risk_lies_in_an_interaction():
    book = noise(400, 2)
    book["default"] = (book.x0 * book.x1 + 0.2 * np.random.default_rng(0).normal(size=400) > 0) * 1
    model = trained(book, kind="auto", folds=2).model
    assert model.development.kind in ("boosting", "forest", "neural", "ensemble")
    assert model.development.quality.auc > 0.9
