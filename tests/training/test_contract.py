"""What every kind of model promises."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

import creditcell
from creditcell import describe
from creditcell.forms.features import Curve
from creditcell.results import HEADINGS, REASONS, Results
from creditcell.table import table_of
from creditcell.training.kinds import KINDS, kinds_for, learner
from creditcell.training.outcome import read_outcome
from creditcell.training.sample import Sample
from creditcell.training.screening import screen
from creditcell.training.settings import Settings
from training.books import counted_book, mixed_book, pd_of

BOOK, FRESH = mixed_book(900), mixed_book(3000, seed=1)
ORDINARY = {
    "income": 40_000, "debt_ratio": 0.3, "times_late": 0, "months_on_file": 90, "housing": "Own",
    "noise": 0,
}  # fmt: skip
every_kind = pytest.mark.parametrize("kind", KINDS)


def fit(kind, book=BOOK, **settings):
    return creditcell.train(book, "default", kind=kind, folds=0, **settings)


@pytest.fixture(scope="module")
def models():
    return {kind: fit(kind) for kind in KINDS}


@pytest.fixture(params=KINDS)
def trained(models, request):
    return models[request.param]


def awkward_values(column, features):
    """Every threshold, the numbers on either side of it, codes, extremes and a blank."""
    if column.kind == "category":
        return [*range(-1, len(column.categories)), np.nan]
    marks = [-1e12, 1e12]
    for feature in features:
        if feature.input == column.name:
            marks += [*(feature.knots if isinstance(feature, Curve) else feature.edges)]
            marks += dict(feature.codes)
    marks = np.unique(marks)
    return [*marks, *np.nextafter(marks, np.inf), *np.nextafter(marks, -np.inf), np.nan]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "scorecard"])
def test_frozen_form_equals_the_librarys_prediction(kind):
    book = BOOK.copy()
    for number, name in enumerate(ORDINARY):
        book.loc[number :: len(book) // 15, name] = np.nan
    table = table_of(book)
    outcome = read_outcome(table, "default", Settings())
    sample = Sample(screen(table, outcome, Settings()).candidates, outcome.bad, outcome.weights)
    learn = learner(kind)
    with threadpool_limits(1):
        learned = learn(sample)

    random, pool = np.random.default_rng(0), []
    for one in sample.pool:
        values = random.permutation(
            np.resize(awkward_values(one.column, learned.form.features), 2000)
        )
        column = replace(one.column, values=np.concatenate([one.column.values, values]))
        pool.append(replace(one, column=column))
    rows = Sample(pool, *np.ones((2, len(book) + 2000)))
    with threadpool_limits(1):
        own, library = expit(learned.log_odds(rows)), expit(learned.library(rows))
    assert np.ptp(library) > 0.3
    assert np.abs(own - library).max() < 1e-9


def test_ranks_and_is_calibrated_on_new_loans(trained):
    pds = trained.predict_pd(FRESH)
    # The true risk is additive. Plain boosting in scikit-learn reaches 0.727 on so few rows.
    least = {"tree": 0.68, "boosting": 0.73, "forest": 0.73}.get(trained.development.kind, 0.75)
    assert roc_auc_score(FRESH.default, pds) > least
    assert pds.mean() == pytest.approx(FRESH.default.mean(), abs=0.035)
    assert 0 < pds.min() < pds.max() < 1


def test_a_row_alone_or_in_any_order_scores_as_in_the_batch(trained):
    some = FRESH.head(200)
    batch = trained.score(some)
    shuffled = trained.score(some.sample(frac=1, random_state=0)[some.columns[::-1]])
    alone = pd.concat(trained.score(some.iloc[[row]]) for row in range(25))
    for other in (shuffled.sort_index(), alone):
        pd.testing.assert_frame_equal(other, batch.loc[other.index], rtol=0, atol=1e-11)


def test_saving_and_loading_change_nothing(trained, tmp_path):
    trained.save(tmp_path / "model.json")
    loaded = creditcell.load(tmp_path / "model.json")
    assert loaded == trained
    assert loaded.id == trained.id
    assert (loaded.predict_pd(FRESH) == trained.predict_pd(FRESH)).all()


def test_contributions_add_up_to_the_log_odds(trained):
    parts = trained.explain(FRESH)
    assert np.abs(parts.sum(axis=1) - logit(trained.predict_pd(FRESH))).max() < 1e-9
    assert parts.iloc[:, 1:].mean().abs().max() < 0.25


def test_reasons_name_the_costliest_inputs_in_order(trained):
    results = Results(trained, table_of(FRESH.head(60)))
    for gains, reasons in zip(results.gains.T.round(6), results.reasons.T):
        costly = sorted((gain, place) for place, gain in enumerate(gains) if gain < 0)
        labels = [trained.inputs[place].label for _, place in costly[: len(REASONS)]]
        assert [reason.split(" is ")[0] for reason in reasons if reason] == labels


def test_an_unreadable_cell_fails_its_own_row_only(trained):
    rows = FRESH.head(3).astype(object)
    rows.loc[1, trained.input_names[0]] = "#DIV/0!"
    results = trained.score(rows)
    assert tuple(results) == HEADINGS
    assert results.PD.isna().tolist() == [False, True, False]
    assert "cannot be read in row 1" in results.Note[1]
    assert not results.loc[1, list(REASONS)].any()


def test_no_rows_give_no_results(trained):
    assert trained.score(FRESH.head(0)).shape == (0, len(HEADINGS))


def test_a_number_beyond_the_limits_counts_as_the_end_of_the_range(trained):
    for input_ in trained.inputs:
        for end, beyond in (("low", -1e15), ("high", 1e300)) * (not input_.categories):
            at_end = pd_of(trained, **ORDINARY | {input_.name: getattr(input_, end)})
            assert pd_of(trained, **ORDINARY | {input_.name: beyond}) == pytest.approx(at_end)


@pytest.mark.filterwarnings("ignore::creditcell.CreditcellWarning")
def test_a_first_blank_is_cautious_and_noted(trained):
    some = FRESH.head(300)
    blank = trained.score(some.assign(times_late=None))
    assert blank.Note.str.contains("never saw").all()
    assert blank.PD.mean() > trained.predict_pd(some.assign(times_late=1)).mean()


def test_the_card_and_summary_name_every_input(trained):
    for text in (trained.card(), trained.summary()):
        assert all(name in text for name in trained.input_names)
        assert f"({trained.development.kind} " in text
    for listing in describe.tables(trained):
        assert {len(row) for row in listing.rows} == {len(listing.headings)}


@every_kind
def test_the_same_loans_give_the_same_model_in_any_order_and_with_weights_for_repeats(kind):
    book = BOOK.head(300).assign(count=np.resize([1, 3, 1], 300))
    repeated = book.loc[book.index.repeat(book["count"])].drop(columns="count")
    repeated = repeated.sample(frac=1, random_state=0)[repeated.columns[::-1]]
    assert fit(kind, book, weights="count").id == fit(kind, repeated).id


@every_kind
def test_blanks_have_their_own_risk_and_a_new_category_the_worst(kind):
    numbers = fit(kind, counted_book("x", (1, 400, 8), (2, 400, 40), (None, 200, 100)))
    pds = [pd_of(numbers, x=x) for x in (1, 2, None)]
    assert pds == pytest.approx([0.02, 0.1, 0.5], abs=0.05)
    assert pds == sorted(pds)

    letters = fit(kind, counted_book("x", ("A", 30, 0), ("B", 300, 120), (None, 300, 30)))
    assert pd_of(letters, x="Z") == pytest.approx(pd_of(letters, x="B"))
    assert 1e-4 < pd_of(letters, x="A") < 0.2


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "ensemble"])
def test_error_cells_rare_labels_and_extreme_numbers_do_not_stop_training(kind):
    book = BOOK.head(150)
    book = book.assign(
        times_late=book.times_late.astype(object).mask(book.index % 40 == 3, "#DIV/0!"),
        jitter=1 + book.default * 2e-16 + (book.index % 3) * 4e-16,
        vast=book.income * 1e299,
        tiny=book.noise * 1e-300,
        agent=[f"a{n % 70}" if bad else None for n, bad in enumerate(book.times_late > 0)],
    )
    pds = fit(kind, book, allow=list(book)).predict_pd(book)
    assert np.nanmean(pds) == pytest.approx(book.default.mean(), abs=0.06)


def test_an_ensemble_of_too_few_borrowers_is_refused():
    with pytest.raises(creditcell.CreditcellError, match="more borrowers"):
        fit("ensemble", BOOK.assign(branch=BOOK.index % 2), borrower="branch")


@every_kind
def test_rebalanced_training_is_corrected_to_the_true_rate(kind):
    book = counted_book("x", ("A", 3000, 30), ("B", 1000, 130))
    model = fit(kind, book, rebalance=2, default_rate=0.02)
    # Odds are multiplied by the true odds over the sample's: 2/98 over 4/96.
    expected = expit(logit([0.01, 0.13]) + logit(0.02) - logit(0.04))
    assert [pd_of(model, x=x) for x in "AB"] == pytest.approx(expected, rel=0.4)


@pytest.mark.parametrize("kind", kinds_for(directed=True))
def test_a_direction_holds_for_every_borrower(kind):
    model = fit(kind, BOOK.head(500), directions={"income": "safer", "debt_ratio": "riskier"})
    some = FRESH.head(40)
    by_income = [model.predict_pd(some.assign(income=x)) for x in np.linspace(9e3, 15e4, 25)]
    by_ratio = [model.predict_pd(some.assign(debt_ratio=x)) for x in np.linspace(0, 1, 25)]
    assert np.diff(by_income, axis=0).max() <= 1e-12 >= -np.diff(by_ratio, axis=0).min()
    assert np.ptp(by_income, axis=0).max() > 0.05


def test_scoring_imports_no_training_library(models, tmp_path):
    for kind, model in models.items():
        model.save(tmp_path / f"{kind}.json")
    script = f"""
import pathlib, sys, creditcell
from creditcell.results import Results
from creditcell.table import Table
row = {ORDINARY}
for path in pathlib.Path(sys.argv[1]).glob("*.json"):
    model = creditcell.load(path)
    Results(model, Table(tuple(row), [[value] for value in row.values()])).columns()
    model.card()
print(sorted({{"joblib", "pandas", "scipy", "sklearn", "statsmodels"}} & set(sys.modules)))
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert printed.strip() == "[]"
