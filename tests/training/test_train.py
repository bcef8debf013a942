"""Training a scorecard: what it learns from awkward values, and what the user can ask of it."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import creditcell
from creditcell import CreditcellError, CreditcellWarning, PointsScale, describe
from creditcell.scorecard import CategoryBin, CodeBin, RangeBin
from training.books import causes, counted_book, mixed_book, pd_of

BOOK = mixed_book(4000)


def fit(book=BOOK, **settings):
    return creditcell.train(book, "default", **{"folds": 0} | settings)


def term(model, name):
    return model.predictor.terms[model.input_names.index(name)]


def range_points(model, name):
    return [one.points for one in term(model, name).bins if isinstance(one, RangeBin)]


@pytest.fixture(scope="module")
def card():
    return fit()


def test_bins_are_few_round_and_turn_at_most_once(card):
    for name in ("income", "debt_ratio", "times_late", "months_on_file"):
        slopes = np.sign(np.diff(range_points(card, name)))
        assert 1 <= len(slopes) <= 9
        assert sum(a != b for a, b in pairwise(slopes)) <= 1
        assert all(float(f"{edge:.3g}") == edge for edge in term(card, name).edges)


def test_an_input_that_adds_nothing_is_dropped(card):
    assert causes(card) == {"noise": "weak"}


def test_the_printed_card_is_the_model(card):
    """A borrower scored by hand from the rows that `show` prints."""
    rows = describe.tables(card)[0].rows
    picked = {"Base points": ""} | dict.fromkeys(card.input_names[:2], "blank")
    row = dict.fromkeys(card.input_names)
    for name in card.input_names[2:]:
        first = term(card, name).bins[1]
        row[name] = first.start if isinstance(first, RangeBin) else first.values[0]
        picked[name] = [label for own, label, *_ in rows if own == name][1]
    by_hand = sum(p for name, label, p, *_ in rows if label.split(" (")[0] == picked[name])
    scored = card.score(pd.DataFrame([row]))
    assert scored.Score[0] == pytest.approx(by_hand)
    assert scored.PD[0] == pytest.approx(expit((487.122876 - by_hand) / 28.853901), rel=1e-6)


def test_a_blank_is_not_zero():
    model = fit(counted_book("x", (1, 400, 8), (2, 400, 40), (None, 200, 100)))
    assert [pd_of(model, x=x) for x in (1, 2, None)] == pytest.approx([0.02, 0.1, 0.5], rel=0.25)


@pytest.mark.parametrize("codes", [(-9, -8, -7), (96, 98)])
def test_special_codes_stand_outside_the_trend(codes):
    ordinary = [(x, 200, 10 + 8 * x) for x in range(10)]
    model = fit(counted_book("x", *ordinary, *((c, 200, 50 + 40 * n) for n, c in enumerate(codes))))
    assert [one.code for one in term(model, "x").bins if isinstance(one, CodeBin)] == list(codes)
    expected = [0.25 + 0.2 * n for n in range(len(codes))]
    assert [pd_of(model, x=code) for code in codes] == pytest.approx(expected, abs=0.03)
    assert not model.score(pd.DataFrame({"x": codes})).Note.any()


def test_the_user_names_special_codes_or_says_that_there_are_none():
    book = counted_book("x", *((x, 200, 150 if x == 5 else 40 + 5 * x) for x in [-7, *range(10)]))
    assert pd_of(fit(book, special={"x": [5]}), x=5) == pytest.approx(0.75, abs=0.03)
    assert fit(book, special={"x": []}).inputs[0].codes == ()


def test_a_new_category_is_not_a_blank():
    model = fit(counted_book("x", ("A", 300, 30), ("B", 300, 90), (None, 300, 6)))
    new = model.score(pd.DataFrame({"x": ["Z", "B", None]}))
    assert new.PD[0] == new.PD[1] > 5 * new.PD[2]
    assert new.Note.tolist() == ["X has a value that is new to the model", "", ""]


def test_rare_categories_are_pooled_and_new_ones_join_them():
    rare = [(f"R{n}", 6, 1) for n in range(15)]
    model = fit(counted_book("x", ("A", 400, 10), ("B", 400, 200), *rare))
    assert pd_of(model, x="R3") == pd_of(model, x="R9") == pd_of(model, x="Z") < 0.3


def test_a_category_with_no_defaults_gets_finite_shrunken_points():
    model = fit(counted_book("x", ("A", 30, 0), ("B", 300, 30), ("C", 300, 90)))
    assert 0.005 < pd_of(model, x="A") < pd_of(model, x="B")


@pytest.mark.parametrize(
    ("trained_on", "scored_on"), [(2, "2"), (True, "true"), (" Rent ", "rent"), ("NA", "na")]
)
def test_spellings_are_one_category(trained_on, scored_on):
    model = fit(counted_book("x", (trained_on, 200, 10), ("Other", 400, 120), (None, 200, 100)))
    scored = model.score(pd.DataFrame({"x": [scored_on]}))
    assert scored.PD[0] == pytest.approx(0.05, abs=0.02)
    assert not scored.Note[0]


def test_words_for_nothing_in_a_number_column_are_blanks_and_are_counted(card):
    words = np.resize(["n/a", "NULL", "-"], len(BOOK))
    model = fit(BOOK.assign(debt_ratio=BOOK.debt_ratio.astype(object).fillna(pd.Series(words))))
    assert model.predictor == card.predictor
    assert f"took {BOOK.debt_ratio.isna().sum()} cells" in model.summary()


def test_numbers_written_as_text_train_the_same_card(card):
    money = BOOK.income.map("${:,.0f}".format)
    percent = BOOK.debt_ratio.map("{:.1%}".format, na_action="ignore")
    assert fit(BOOK.assign(income=money, debt_ratio=percent)).predictor == card.predictor


def test_an_ambiguous_number_is_refused_until_it_is_settled():
    book = counted_book("x", ("1,200", 200, 10), ("2,400", 200, 60))
    with pytest.raises(CreditcellError, match="--decimal"):
        fit(book)
    assert 1200 < term(fit(book, decimal="."), "x").edges[0] <= 2400


def test_unreadable_cells_are_reported_and_do_not_stop_training():
    book = BOOK.astype({"income": object})
    book.loc[[7, 9], "income"] = "#DIV/0!"
    assert "2 cells could not be read, the first in row 7" in fit(book).summary()


def test_wrong_units_get_a_note_and_a_warning(card):
    with pytest.warns(CreditcellWarning, match="units"):
        scored = card.score(BOOK.head(20).assign(income=45, debt_ratio=30))
    assert scored.Note.str.contains("Income is outside.*").all()
    assert scored.Note.str.contains("Debt ratio is outside").all()


def test_limits_flag_few_ordinary_rows(card):
    assert (card.score(mixed_book(5000, seed=2)).Note != "").mean() < 0.01


def test_a_value_on_an_edge_goes_up_as_the_card_says():
    book = counted_book("x", (0.01, 300, 9), (0.012, 300, 60), (0.014, 300, 150))
    model = fit(book, edges={"x": [0.011, 0.013]})
    assert "0.011 to under 0.013" in model.card()
    assert pd_of(model, x=0.011) == pd_of(model, x=0.012) > pd_of(model, x=np.nextafter(0.011, 0))
    single = pd.DataFrame({"x": np.float32([0.011])})
    assert model.predict_pd(single)[0] == pd_of(model, x=0.011)


def test_of_two_nearly_equal_ratios_one_is_kept():
    model = fit(BOOK.assign(ratio_again=BOOK.debt_ratio * 1.001))
    (why,) = [one.why for one in model.development.left_out if "ratio" in one.column]
    assert why.startswith("nearly the same as")


@pytest.mark.parametrize("kind", ["scorecard", "logistic"])
def test_points_that_run_against_an_inputs_own_risk_are_reported(kind):
    random = np.random.default_rng(0)
    a, apart = random.normal(size=(2, 6000))
    b = 0.8 * a + 0.6 * apart
    book = pd.DataFrame({"a": a, "b": b, "default": random.random(6000) < expit(2 * a - b - 1)})
    assert "against the input's own default rates in b," in fit(book, kind=kind).summary()


def test_a_direction_against_the_data_drops_the_input():
    model = fit(directions={"Income": "riskier"})
    assert "income" not in model.input_names or max(np.diff(range_points(model, "income"))) <= 0


def test_the_users_edges_and_groups_are_kept_even_for_a_useless_input():
    model = fit(
        edges={"noise": [-1, 0, 1]}, groups={"housing": [["own", "None"], ["Rent", "Boat"]]}
    )
    assert term(model, "noise").edges == [-1, 0, 1]
    groups = [one.values for one in term(model, "housing").bins if isinstance(one, CategoryBin)]
    assert groups == [("None", "Own"), ("Boat", "Rent"), ()]


def test_the_points_scale_moves_scores_but_not_pds(card):
    other = fit(points=PointsScale(700, 20, 40))
    scored = other.score(BOOK)
    assert scored.PD.to_numpy() == pytest.approx(card.predict_pd(BOOK), rel=0.02)
    assert scored.Score.to_numpy() == pytest.approx(700 + 40 * np.log2((1 / scored.PD - 1) / 20))


def test_a_balanced_sample_is_moved_to_the_true_default_rate():
    book = counted_book("x", ("A", 1000, 200), ("B", 1000, 500), ("C", 1000, 800))
    assert "PDs are sample-level" in fit(book).summary()
    assert pd_of(fit(book, default_rate=0.02), x="B") == pytest.approx(0.02, rel=0.01)


def test_a_table_of_totals_trains_like_its_loans():
    totals = pd.DataFrame({"x": list("AABB"), "default": [0, 1, 0, 1], "n": [950, 50, 700, 300]})
    loans = counted_book("x", ("A", 1000, 50), ("B", 1000, 300))
    weighted, plain = fit(totals, weights="n", folds=5), fit(loans, folds=5)
    assert weighted.predictor == plain.predictor
    assert weighted.development.quality == plain.development.quality


def test_the_same_data_gives_the_same_file(tmp_path):
    fit(folds=3).save(tmp_path / "one.json")
    fit(BOOK.sample(frac=1, random_state=1), folds=3).save(tmp_path / "other.json")
    assert (tmp_path / "one.json").read_bytes() == (tmp_path / "other.json").read_bytes()


def test_a_fitted_scale_has_a_few_grades():
    assert 3 <= len(fit(scale="fitted", folds=2).scale.grades) <= 20


def test_pure_noise_is_refused():
    with pytest.raises(CreditcellError, match="No column predicts"):
        fit(BOOK[["noise", "default"]])


def test_the_settings_are_recorded_as_options():
    model = fit(exclude=["noise"], edges={"income": [2e4, 5e4]}, default_rate=0.025)
    assert dict(model.development.settings) == {
        "--exclude": "noise", "--edges": "income=20000,50000", "--default-rate": "0.025",
        "--folds": "0",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "magic"}, "must be scorecard, logistic"),
        ({"exlude": ["noise"]}, "Did you mean exclude"),
        ({"exclude": ["incom"]}, 'nearest heading: "income"'),
        ({"folds": 1}, "2 to 10 folds"),
        ({"kind": "auto"}, "needs 2 to 10 folds"),
        ({"kind": "neural", "directions": {"income": "safer"}}, "cannot keep to a direction"),
        ({"kind": "tree", "edges": {"income": [1]}}, "Only a scorecard"),
        ({"directions": {"income": "up"}}, "safer or riskier"),
        ({"directions": {"housing": "safer"}}, "holds categories"),
        ({"edges": {"income": [2, 1]}}, "rising order"),
        ({"groups": {"housing": [["Own"], ["own"]]}}, "in one of"),
        ({"groups": {"housing": [["Castle"]]}}, 'no category "castle"'),
        ({"default_rate": 2.5}, "between 0 and 100%"),
        ({"weights": "noise"}, "0 or more"),
        ({"weights": [1, 2]}, "2 weights for 4,000 rows"),
        ({"max_inputs": 0}, "from 1 to 1,000"),
        ({"rebalance": 0.5}, "1 or more"),
        ({"cut_off": 0.2}, "needs --response"),
        ({"behind": 90}, "need --payments"),
    ],
)
def test_wrong_settings_are_refused_with_the_reason(settings, message):
    with pytest.raises(CreditcellError, match=message):
        fit(**settings)


@pytest.mark.parametrize("book", [BOOK.head(0), BOOK[["default"]], BOOK.income, None])
def test_no_table_to_learn_from_is_refused(book):
    with pytest.raises(CreditcellError):
        fit(book)
