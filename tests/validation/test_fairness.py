import numpy as np
import pandas as pd
import pytest
from riskvalidation.fairness.metrics import SelectionRate, adverse_impact_ratio
from scipy.stats import contingency

import creditcell
from creditcell import Light, monitor, validate
from creditcell.validation.fairness import association

POLICY = [["Grade", "PD up to", "Decision"], ["In", 0.04, "Approve"], ["Out", 1, "Decline"]]


def chance(loans):
    return np.random.default_rng(5).random(len(loans))


def test_a_group_that_differs_in_nothing_is_green(sound, later):
    loans = later.drop(columns="age").assign(sex=np.where(chance(later) < 0.5, "F", "M"))
    assert {one.light for one in validate(loans, sound).fairness_findings} == {Light.GREEN}


def test_without_protected_columns_there_is_no_finding(sound, later):
    assert validate(later.drop(columns="age"), sound).fairness_findings == []


def test_approval_ratios_and_stand_ins(sound, later):
    indebted = later["debt_to_income"] + chance(later) / 10 > 0.35
    loans = later.drop(columns="age").assign(sex=np.where(indebted, "F", "M"))
    result = validate(loans, sound, scale=creditcell.read_scale(POLICY))
    (sex,) = result.fairness.attributes
    approved = pd.Series(sound.predict_pd(loans) <= 0.04).groupby(loans["sex"])
    rates = {name: SelectionRate(name, len(own), own.sum(), own.mean()) for name, own in approved}
    assert sex.approval_ratio == pytest.approx([adverse_impact_ratio(rates, "M")["F"], 1])
    assert sex.stand_ins[0][0] == "debt_to_income"
    assert [one.light for one in result.fairness_findings] == [
        Light.AMBER,
        Light.GREEN,
        Light.AMBER,
    ]
    assert result.light == Light.GREEN
    assert result.verdict.endswith("Fairness needs a review.")


def test_pds_that_overstate_one_groups_defaults_are_red(sound, later):
    spared = (chance(later) < 0.3) & ((later["default"] == 0) | (later.index % 4 == 0))
    result = validate(later.assign(region=np.where(spared, "N", "S")), sound, protected="region")
    assert result.lights["PDs by group"] == Light.RED
    assert "region N" in result.fairness_findings[1].sentence


def test_monitoring_needs_no_outcomes_and_bands_ages(sound, later):
    result = monitor(later.drop(columns="default"), sound)
    (age,) = result.fairness.attributes
    assert dict(zip(age.grouping.labels, age.groups.rows))["62 or more"] == sum(later["age"] >= 62)
    assert "PDs by group" not in result.lights


def test_a_protected_column_is_judged_but_enters_the_model_only_if_allowed(history):
    loans = history[["debt_to_income", "default"]].assign(
        gender=np.where(chance(history) < 0.3 + 0.4 * history["default"], "F", "M")
    )
    study = creditcell.develop(loans, "default", folds=2)
    assert study.model.input_names == ("debt_to_income",)
    assert study.fairness.attributes[0].grouping.name == "gender"
    allowed = creditcell.develop(loans, "default", folds=2, allow="gender")
    assert allowed.fairness_findings[-1].sentence.endswith("allowed into the model: gender.")


def test_association_is_cramers_v_without_the_part_of_chance():
    one, other = np.random.default_rng(0).integers(0, 4, (2, 20_000))
    linked = np.where(other < 2, one, other)
    expected = contingency.association(pd.crosstab(one, linked).to_numpy())
    assert association(one, linked, np.ones(20_000)) == pytest.approx(expected, abs=0.001)
    assert association(one, other, np.ones(20_000)) < 0.01
