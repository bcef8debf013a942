import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from sklearn.metrics import brier_score_loss, roc_auc_score

import creditcell
from creditcell import CreditcellError, Light, validate
from creditcell_addin.demo.borrowers import past_loans


def named(result, light):
    return {check for check, own in result.lights.items() if own == light}


def sentence(result, check):
    return next(one.sentence for one in result.findings if one.check == check)


def with_rate(model, times):
    rate = model.calibration.sample_rate * times
    return replace(model, calibration=replace(model.calibration, true_rate=rate))


@pytest.mark.parametrize("rows", [1000, 6000, 60_000])
def test_a_sound_model_is_green(sound, rows):
    loans = past_loans(rows, seed=rows)
    result = validate(loans, sound)
    assert {one.light for one in result.findings} == {Light.GREEN}
    assert result.light == Light.GREEN
    pds = sound.predict_pd(loans)
    assert result.performance.auc == pytest.approx(roc_auc_score(loans["default"], pds))
    assert result.performance.brier == pytest.approx(brier_score_loss(loans["default"], pds))


def test_halved_pds_turn_the_level_red_and_leave_the_ranking(sound, later):
    result = validate(later, with_rate(sound, 0.5))
    assert named(result, Light.RED) >= {"PD level", "Calibration"}
    assert result.lights["Grades"] > Light.GREEN
    assert sentence(result, "PD level").startswith("PDs are too low")
    assert result.lights["Ranking"] == result.lights["Score stability"] == Light.GREEN


def test_pds_that_are_far_too_high_are_red_too(sound, later):
    result = validate(later, with_rate(sound, 3))
    assert result.lights["PD level"] == Light.RED
    assert sentence(result, "PD level").startswith("PDs are too high")


def test_a_shifted_input_is_red_and_is_the_only_one_named(sound, later):
    result = validate(later.assign(annual_income=later["annual_income"] * 1.5), sound)
    assert result.lights["Input stability"] == Light.RED
    assert [one.name for one in result.drift.inputs if one.light > Light.GREEN] == ["annual_income"]
    assert result.lights["Ranking"] == Light.GREEN


def test_a_scrambled_score_turns_the_ranking_red_and_leaves_the_level(sound, later):
    scrambled = later.assign(default=np.random.default_rng(0).permutation(later["default"]))
    result = validate(scrambled, sound)
    assert named(result, Light.RED) == {"Ranking", "Calibration", "Grades"}
    assert "not shown to rank borrowers better than chance" in sentence(result, "Ranking")


@pytest.mark.parametrize("rows", [3, 60])
def test_too_few_outcomes_are_grey_and_never_green(sound, later, rows):
    assert validate(later.head(rows), sound).light == Light.GREY


def test_a_book_with_no_defaults_is_judged_as_far_as_it_can_be(sound, later):
    result = validate(later.assign(default=0), sound)
    assert (result.lights["Ranking"], result.lights["PD level"]) == (Light.GREY, Light.RED)
    assert not result.needs_recalibrating
    with pytest.raises(CreditcellError, match="at least 10 good and 10 bad"):
        result.recalibrated()


def test_training_rows_are_recognised_in_any_order_or_mixture(sound, later):
    own = past_loans(8000)
    same = validate(own.sample(frac=1, random_state=0), sound)
    assert sentence(same, "Independent data").startswith("These are the training rows")
    assert same.light == Light.RED
    assert same.performance.hosmer_lemeshow[1] == 8
    assert validate(own.tail(500), sound).lights["Independent data"] == Light.RED
    mixed = validate(pd.concat([own.head(3000), later]), sound)
    assert mixed.overlap == pytest.approx(1 / 3, abs=0.08)
    assert mixed.lights["Independent data"] == Light.AMBER


def test_recalibration_meets_the_outcomes_and_keeps_the_order(sound, later, tmp_path):
    halved = with_rate(sound, 0.5)
    result = validate(later, halved)
    assert result.needs_recalibrating
    result.recalibrated().save(tmp_path / "new.json")
    new = creditcell.load(tmp_path / "new.json")
    before, after = halved.predict_pd(later), new.predict_pd(later)
    assert after.mean() == pytest.approx(later["default"].mean())
    assert np.ptp(np.log(after / (1 - after) / before * (1 - before))) < 1e-6
    assert new.id != halved.id
    assert "recalibrated to these rows" in sentence(validate(later, new), "Independent data")
    fresh = past_loans(6000, seed=8)
    again = validate(fresh, new)
    assert again.light == Light.GREEN
    assert again.recalibrated().predict_pd(fresh).mean() == pytest.approx(fresh["default"].mean())


def test_a_weight_counts_as_that_many_rows(sound, later):
    loans = later.head(1500).assign(count=np.arange(1500) % 3)
    weighted = validate(loans, sound, weights="count", segments="purpose")
    repeated = validate(loans.loc[loans.index.repeat(loans["count"])], sound, segments="purpose")
    assert weighted.findings == repeated.findings


def test_the_column_that_weighted_training_weights_validation(later):
    sampled = past_loans(3000).assign(count=lambda loans: 3 - 2 * loans["default"])
    model = creditcell.train(sampled, "default", weights="count", folds=0)
    loans = later.assign(count=3 - 2 * later["default"])
    assert validate(loans, model).performance.rows == loans["count"].sum()
    assert validate(later, model).performance.rows == len(later)


def test_rows_without_an_outcome_or_a_pd_are_left_out_and_counted(sound, later):
    loans = later.astype({"default": object, "annual_income": object})
    loans.loc[:999, "default"] = None
    loans.loc[500:1999, "annual_income"] = "abc"
    result = validate(loans, sound)
    assert result.performance.rows == 4000
    assert result.lights["Coverage"] == Light.RED
    assert sentence(result, "Coverage").startswith("1,000 rows (20%) could not be scored")


@pytest.mark.parametrize(
    ("heading", "values", "options"),
    [
        ("default", (False, True), {}),
        ("Default", ("No", "Yes"), {}),
        ("defaulted", ("n", "Y"), {}),
        ("Good Risk", ("Yes", "No"), {"bad": "no"}),
        ("Good Risk", (1, 0), {"bad": 0}),
    ],
)
def test_outcomes_as_people_write_them(sound, later, heading, values, options):
    loans = later.drop(columns="default").assign(**{heading: np.take(values, later["default"])})
    result = validate(loans, sound, heading, **options)
    assert result.performance.bad.tolist() == later["default"].tolist()


def test_which_outcome_is_bad_is_never_guessed(sound, later):
    with pytest.raises(CreditcellError, match="--bad"):
        validate(later.assign(repaid=1 - later["default"]), sound, "repaid")
    with pytest.raises(CreditcellError, match="--bad"):
        validate(later.assign(default=later["default"] + 1).replace({"default": {1: "A"}}), sound)
    with pytest.raises(CreditcellError, match="use monitor"):
        validate(later.assign(default=None), sound)
    with pytest.raises(CreditcellError, match="Expected a model"):
        validate(later, "loans.json")


def test_an_outcome_from_payment_status_is_worked_out_over_the_same_months(later):
    def with_status(loans):
        return loans.drop(columns="default").assign(dpd_1=0, dpd_2=90 * loans["default"])

    model = creditcell.train(with_status(past_loans(3000)), payments="dpd_*", behind=90, folds=0)
    result = validate(with_status(later).assign(dpd_3=120), model)
    assert result.performance.bad.tolist() == later["default"].tolist()
    with pytest.raises(CreditcellError, match="--target"):
        validate(later, model)
    assert validate(later, model, "default").performance.defaults == later["default"].sum()


def test_a_segment_that_is_mispriced_is_named(sound, later):
    extra = (later["housing"] == "Own") & (np.arange(len(later)) % 10 == 0)
    loans = later.assign(default=later["default"] | extra)
    result = validate(loans, sound, segments=["housing"])
    assert result.lights["Segments"] == Light.RED
    assert sentence(result, "Segments").endswith("in housing Own (too low).")
    (housing,) = result.segments
    expected = loans.groupby("housing")["default"].mean()
    assert dict(zip(housing.grouping.labels, housing.groups.rate)) == pytest.approx(dict(expected))


def test_a_score_column_is_compared_whichever_way_it_runs(sound, later):
    noise = np.random.default_rng(0).normal(size=len(later))
    bureau = (700 - 200 * later["debt_to_income"] + 20 * noise).round()
    bureau[::20] = -9
    known = bureau > 0
    (found,) = validate(later.assign(bureau=bureau), sound, challengers="Bureau").comparisons
    assert found.rows == known.sum()
    assert found.theirs.auc == pytest.approx(roc_auc_score(later["default"][known], -bureau[known]))
    assert found.finding().light == Light.GREEN
    better = later.assign(bureau=noise + 3 * later["default"])
    assert validate(better, sound, challengers="bureau").lights["Challenger"] == Light.RED


@pytest.mark.parametrize(
    "grades", [list("ABCDEFG"), ["AAA", "A", "BBB-", "BB", "B+", "B", "C"], ["R1", "R2", "R10"]]
)
def test_a_column_of_ratings_is_compared_in_its_own_order(sound, later, grades):
    ranks = (later["debt_to_income"].rank(pct=True) ** 3 * (len(grades) - 0.01)).astype(int)
    loans = later.assign(grade=np.take(grades, ranks))
    (found,) = validate(loans, sound, challengers="grade").comparisons
    assert found.rows == len(later)
    assert found.theirs.auc == pytest.approx(roc_auc_score(later["default"], ranks))


def test_a_column_with_no_order_is_no_challenger(sound, later):
    with pytest.raises(CreditcellError, match="order of values"):
        validate(later, sound, challengers="housing")


def test_a_challenger_that_was_trained_on_these_rows_settles_nothing(sound, later, model):
    insider = creditcell.train(later, "default", folds=0)
    result = validate(later, sound, challengers=[model, insider])
    assert (result.lights["Challenger 1"], result.lights["Challenger 2"]) == (
        Light.GREEN,
        Light.GREY,
    )
    expected = roc_auc_score(later["default"], model.predict_pd(later))
    assert result.comparisons[0].theirs.auc == pytest.approx(expected)


def test_caution_in_one_segment_is_amber_at_worst(sound, later):
    loans = later.assign(default=later["default"].where(later["housing"] != "Rent", 0))
    assert validate(loans, sound, segments="housing").lights["Segments"] == Light.AMBER
