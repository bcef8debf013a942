import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import creditcell
from creditcell import CreditcellError
from creditcell.companies.builtin import company_model
from creditcell.companies.notching import notch
from creditcell.ratings import DEFAULT_SCALE

GRADES = [grade.name for grade in DEFAULT_SCALE.grades]


def grade_of(pd, scale=DEFAULT_SCALE):
    return next(grade.name for grade in scale.grades if pd <= grade.pd_up_to)


def notches_down(one):
    return GRADES.index(one.rating) - GRADES.index(one.model_rating)


@pytest.fixture
def assess(statements):
    def run(changes=(), as_of="2026-06-30", **options):
        one = creditcell.assess_company(statements(changes), as_of=as_of, **options)
        assert all(
            step.rating == grade_of(step.pd, options.get("scale", DEFAULT_SCALE))
            for step in one.trail
            if step.pd < 1
        )
        return one

    return run


@given(st.floats(1e-9, 0.999), st.integers(-25, 25))
def test_a_notch_is_one_grade(pd, notches):
    expected = min(max(GRADES.index(grade_of(pd)) + notches, 0), len(GRADES) - 1)
    assert grade_of(notch(pd, notches)) == GRADES[expected]


def test_what_was_not_supplied_is_not_assessed(assess):
    one = assess()
    assert (one.status, one.provisional, one.pd) == ("Rated", False, one.model_pd)
    assert {"Payment history", "Court actions", "Legal status"} <= set(one.not_assessed)
    assert assess({"Accruals": None}).headline.startswith("Provisional rating")


@pytest.mark.parametrize(
    ("facts", "notches"),
    [
        ({"Payment history": "Very slow"}, 3),
        ({"court_actions": 2}, 1),
        ({"Court actions": "none"}, 0),
        ({"Going-concern doubt": True}, 4),
        ({"Press sentiment": "negative", "Sector outlook": "Negative"}, 2),
        ({"Payment history": "prompt", "Economic outlook": "positive"}, -1),
    ],
)
def test_adjustments(assess, facts, notches):
    assert notches_down(assess(facts=facts)) == notches


def test_nowc_that_does_not_cover_or_keeps_falling(assess):
    assert notches_down(assess({"Accruals": (90, 90, 90, 90)})) == 1
    falling = assess(
        {"Trade receivables": (260, 240, 220, 200), "Total current assets": (500,) * 4}
    )
    assert [step.outcome for step in falling.adjustments] == [
        "NOWC has fallen for 3 years (1 down)"
    ]


def test_one_year_alone_is_rated_a_notch_down(statements):
    rows = [[row[0], row[-1]] for row in statements()]
    assert notches_down(creditcell.assess_company(rows, as_of="2026-06-30")) == 1


def test_older_accounts_rate_lower(assess):
    dates = ("2027-06-29", "2027-06-30", "2027-12-31", "2028-12-31", "2031-01-01")
    assert [notches_down(assess(as_of=date)) for date in dates] == [0, 1, 2, 4, 6]


@pytest.mark.parametrize(
    "facts", [{"Employees": 4}, {"Years in business": 2}, {"Unit": "units"}, {"Currency": "INR"}]
)
def test_a_small_company_is_rated_under_advisory(assess, facts):
    one = assess(facts=facts)
    assert (one.status, one.pd) == ("Credit Advisory", assess().pd)


@pytest.mark.parametrize("status", ["In liquidation", "dissolved", "BANKRUPT"])
@pytest.mark.parametrize("changes", [{}, {"Total assets": 5}])
def test_a_failed_company_gets_the_default_grade(assess, status, changes):
    one = assess(changes, facts={"Legal status": status})
    assert (one.status, one.rating, one.pd, one.limit.amount) == ("Credit Challenged", "D", 1, 0)


def test_the_limit_and_its_working(assess):
    rules = [["Rule", "Case", "Value"], ["Limit: share granted at a PD up to", "50%", "80%"]]
    rules += [
        ["Limit: share of NOWC", None, 0.25],
        ["Limit: share of tangible net worth", None, 0.1],
    ]
    amounts = [line.amount for line in assess(rules=rules).limit.working]
    assert amounts == pytest.approx([35_000, 57_500, 35_000, 28_000, 28_000])


def test_a_limit_is_capped(assess):
    assert assess(facts={"Unit": "billions"}).limit.amount == 5_000_000


def test_size_and_limit_wait_for_a_unit(statements):
    rows = statements()
    rows[0][0] = None
    one = creditcell.assess_company(rows, as_of="2026-06-30")
    assert math.isnan(one.limit.amount)
    assert "revenue (no unit and currency)" in one.trail[-1].finding


def test_edited_rules(assess):
    rules = creditcell.company_rules()
    assert assess(rules=rules).trail == assess().trail
    rules.loc[len(rules)] = ["Payment history", "Bounced cheque", 5]
    assert notches_down(assess(rules=rules, facts={"Payment history": "bounced cheque"})) == 5
    rules.loc[len(rules)] = ["Sector outlook", "grim", 1.5]
    with pytest.raises(CreditcellError, match="a whole number of notches"):
        assess(rules=rules)


def test_an_unknown_answer_is_refused(assess):
    with pytest.raises(CreditcellError, match="choose prompt, on time, slow or very slow"):
        assess(facts={"Payment history": "so-so"})


def test_another_scale_changes_the_grade_but_not_the_pd(assess):
    scale = creditcell.read_scale([["Grade", "PD up to"], ["Good", 0.05], ["Poor", 1]])
    facts = {"Payment history": "slow"}
    own = assess(facts=facts, scale=scale)
    assert (own.rating, own.pd) == ("Good", assess(facts=facts).pd)


def test_the_level_moves_to_the_users_default_rate(assess):
    def odds(pd):
        return pd / (1 - pd)

    moved = odds(assess(default_rate=0.03).model_pd) / odds(assess().model_pd)
    assert moved == pytest.approx(odds(0.03) / odds(company_model().calibration.sample_rate))


def test_a_larger_loss_raises_the_pd(assess):
    pds = [assess({"Net income": x, "EBIT": x}).model_pd for x in (60, 0, -50, -150, -400)]
    assert all(later > earlier for earlier, later in pairwise(pds))


def test_reasons_give_the_companys_figure(assess):
    one = assess({"Net income": -300, "EBIT": -280})
    assert len(one.reasons) == 4
    assert any(
        reason.startswith("Equity ratio projected on earnings is low: 10.0%")
        for reason in one.reasons
    )


def test_a_borrower_model_is_refused(assess, model):
    with pytest.raises(CreditcellError, match="This is not a company model"):
        assess(model=model)
