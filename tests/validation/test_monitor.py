import numpy as np
import pandas as pd
import pytest
from riskvalidation.validation import stability

from creditcell import CreditcellError, Light, monitor
from creditcell_addin.demo.borrowers import past_loans


@pytest.fixture
def today(later):
    return later.drop(columns="default")


def sentence(result, check):
    return next(one.sentence for one in result.findings if one.check == check)


def drift_of(result, name):
    return next(one for one in result.drift.inputs if one.name == name)


@pytest.mark.parametrize("rows", [40, 300, 6000])
def test_the_same_population_is_green_at_any_size(sound, today, rows):
    assert monitor(today.head(rows), sound).light == Light.GREEN


def test_a_few_rows_are_not_judged(sound, today):
    assert monitor(today.head(10), sound).light == Light.GREY


def test_the_training_rows_show_no_drift_at_all(sound):
    drift = monitor(past_loans(8000), sound).drift
    assert max(drift.score.psi, *(one.shift.psi for one in drift.inputs)) < 1e-12


def test_psis_agree_with_a_count_of_the_training_rows(sound, today):
    before, now = past_loans(8000), today[today["debt_to_income"] > 0.25]
    result = monitor(now, sound)
    counts = (frame["housing"].value_counts().sort_index().to_numpy() for frame in (before, now))
    expected = stability.stability_psi(*counts).statistic
    assert drift_of(result, "housing").shift.psi == pytest.approx(expected)
    scores = [sound.score(frame)["Score"] for frame in (before, now)]
    deciles = [-np.inf, *np.quantile(scores[0], np.arange(1, 10) / 10), np.inf]
    expected = stability.stability_psi(*(np.histogram(each, deciles)[0] for each in scores))
    assert result.drift.score.psi == pytest.approx(expected.statistic, rel=0.03)
    assert result.lights["Score stability"] == Light.RED
    assert "riskier side" in sentence(result, "Score stability")


def test_blanks_and_unseen_values_are_counted_and_named(sound, today):
    today.loc[::2, "debt_to_income"] = None
    today.loc[::10, "housing"] = "Houseboat"
    result = monitor(today, sound)
    assert drift_of(result, "debt_to_income").blanks == (0, 0.5)
    assert drift_of(result, "housing").unseen == pytest.approx((0, 0.1))
    assert result.lights["Data quality"] == Light.RED
    assert sentence(result, "Data quality") == (
        "Check the data: debt_to_income is blank in 50% of rows (was 0%) and housing has new "
        'values such as "Houseboat" in 10% of rows (was 0%).'
    )


def test_a_change_of_units_is_red(sound, today):
    result = monitor(today.assign(debt_to_income=today["debt_to_income"] * 100), sound)
    assert result.lights["Input stability"] == result.lights["Data quality"] == Light.RED


def test_migration_against_earlier_ratings(sound, today):
    earlier = sound.score(today)["Rating"]
    now = today.assign(late_payments=today["late_payments"] + 2, old=earlier.str.lower())
    now.loc[:99, "old"] = "NR"
    result = monitor(now, sound, previous="Old")
    grades = [grade.name for grade in sound.scale.grades]
    expected = pd.crosstab(earlier[100:], sound.score(now)["Rating"][100:])
    expected = expected.reindex(index=grades, columns=grades, fill_value=0)
    assert result.migration.counts.tolist() == expected.to_numpy().tolist()
    assert result.lights["Migration"] == Light.RED
    assert sentence(result, "Migration").startswith("Ratings are moving down")
    assert sentence(result, "Migration").endswith('not on the scale: "NR".')


def test_a_refreshed_workbooks_previous_ratings_are_found_unasked(sound, today):
    assert monitor(today, sound).migration is None
    rated = today.assign(**{"Previous rating": sound.score(today)["Rating"]})
    assert monitor(rated, sound).migration.unchanged == len(today)
    with pytest.raises(CreditcellError, match="none of the scale's grades"):
        monitor(today, sound, previous="housing")


def test_a_shift_in_the_latest_period_is_not_lost_among_the_earlier_ones(sound, today):
    today["month"] = 202401 + today.index % 12
    assert monitor(today, sound, period="month").light == Light.GREEN
    today.loc[today["month"] == 202412, "debt_to_income"] += 0.25
    result = monitor(today, sound, period="month")
    assert (result.lights["Score stability"], result.light) == (Light.GREEN, Light.RED)
    assert sentence(result, "Latest period").startswith("In 2024-12, scores have shifted")


def test_even_one_new_category_is_named(sound, today):
    today.loc[0, "housing"] = "Rent."
    result = monitor(today, sound)
    assert result.light == Light.GREEN
    assert '"Rent." in housing' in sentence(result, "Data quality")
