import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

import creditcell
from training.books import counted_book, mixed_book, pd_of


def logistic(book):
    return creditcell.train(book, "default", kind="logistic", folds=0)


def test_errors_p_values_and_vifs_are_those_of_the_textbook():
    book = mixed_book()
    book["times_late"] += 3 * book.debt_ratio.fillna(0.3)
    model = logistic(book)
    intercept, *terms = model.development.coefficients
    parts = model.explain(book)
    x = np.column_stack([parts[one.term.split(" (")[0]] / one.estimate for one in terms])
    refit = LogisticRegression(C=np.inf, tol=1e-10).fit(x, book.default)
    estimates = np.append(refit.intercept_, refit.coef_)
    pds, design = refit.predict_proba(x)[:, 1], np.column_stack([np.ones(len(x)), x])
    errors = np.sqrt(np.diag(np.linalg.inv(design.T * (pds * (1 - pds)) @ design)))

    table = np.array([(one.estimate, one.error, one.p) for one in (intercept, *terms)])
    expected = np.column_stack([estimates, errors, 2 * norm.sf(np.abs(estimates / errors))])
    assert table == pytest.approx(expected, abs=1e-5)
    vifs = np.diag(np.linalg.inv(np.corrcoef(x.T)))
    assert [one.vif for one in terms] == pytest.approx(vifs, abs=1e-4)
    assert vifs.max() > 1.05


def test_a_straight_input_stays_a_number_and_a_bent_one_is_binned():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 4000))
    book = pd.DataFrame({"a": a, "b": b, "twin": a + b / 50})
    model = logistic(book.assign(default=random.random(4000) < expit(a + b**2 - 2)))
    shapes = sorted(one.term.split(" (")[1] for one in model.development.coefficients[1:])
    assert shapes == ["binned, per SD)", "capped, per SD)"]
    assert "VIF over 10" in model.development.left_out[0].why


def test_complete_separation_leaves_pds_inside_0_and_1():
    book = counted_book("x", ("A", 100, 0), ("B", 100, 100))
    model = creditcell.train(book, "default", kind="logistic", allow="x", folds=0)
    assert 1e-4 < pd_of(model, x="A") < 0.05 < 0.95 < pd_of(model, x="B") < 1 - 1e-4


def test_splines_find_a_hinge():
    random = np.random.default_rng(0)
    x = random.uniform(0, 100, 20_000)
    book = pd.DataFrame(
        {"x": x, "default": random.random(len(x)) < expit((x - 60).clip(0) / 10 - 2)}
    )
    model = creditcell.train(book, "default", kind="splines", folds=0)
    pds = [pd_of(model, x=x) for x in (10, 50, 70, 90)]
    assert pds == pytest.approx(expit([-2, -2, -1, 1]), abs=0.02)
    assert len(model.predictor.features[0].knots) <= 5
