"""What to tell the user about an assessment."""

import math
from collections import Counter
from collections.abc import Iterator

from creditcell.companies.assessment import Assessment, Assessments
from creditcell.companies.builtin import NAME
from creditcell.companies.checks import amount
from creditcell.companies.items import spoken
from creditcell.companies.ratios import MEASURES
from creditcell.wording import listed, percent, quoted

_FIGURES = ("nowc", "nowc_cover", "z", "z_private", "z_general")
_MOST_FAULTS = 5


def model_line(assessed: Assessments) -> str:
    model = assessed.model
    rate = model.calibration.true_rate
    if rate:
        level = f"moved to a default rate of {percent(rate)}"
    else:
        level = f"at that sample's default rate of {percent(model.calibration.sample_rate)}"
    fitted = "your own history"
    if model.name == NAME:
        fitted = "bankruptcies of US listed companies (Lombardo and others, CC BY 4.0)"
    return f"Model: {quoted(model.name)} ({model.id}), fitted to {fitted}, {level}."


def company_lines(assessed: Assessments) -> Iterator[str]:
    one: Assessment = assessed[0]
    yield f"{one.name or 'The company'}: accounts to {one.year_end}, as of {assessed.as_of}."
    if one.trail:
        yield f"{one.headline}, with a one-year PD of {percent(one.pd)}."
        if not math.isnan(one.model_pd):
            yield f"  Model: {one.model_rating}, {percent(one.model_pd)}"
        yield from (f"  {step.name}: {step.outcome}" for step in one.adjustments)
        if one.not_assessed:
            yield f"Not assessed: {listed(map(spoken, one.not_assessed), most=12)}."
        limit = one.limit
        if limit.amount > 0:
            yield f"Suggested limit: {one.unit.currency} {limit.amount:,.0f}."
        else:
            yield "Suggested limit: nil." if limit.amount == 0 else f"{limit.working[0].what}."
    else:
        yield "Not rated. To put right:"
        yield from (f"  {fault}" for fault in one.faults)
    values = {MEASURES[key].name: float(assessed.figures[key][-1]) for key in _FIGURES}
    if known := [f"{name} {amount(value)}" for name, value in values.items() if value == value]:
        yield f"{'; '.join(known)}. Amounts: {one.unit}."
    yield from one.notes


def portfolio_lines(assessed: Assessments) -> Iterator[str]:
    statuses = Counter(one.status for one in assessed)
    counts = listed(f"{count:,} {status}" for status, count in statuses.most_common())
    companies = f"{len(assessed):,} {'company' if len(assessed) == 1 else 'companies'}"
    yield f"Assessed {companies} as of {assessed.as_of}: {counts}."
    if provisional := sum(one.provisional for one in assessed):
        yield f"Provisional, for lack of NOWC: {provisional:,}."
    unrated = [one for one in assessed if not one.trail]
    yield from (f"  {one.name}: {' '.join(one.faults)}" for one in unrated[:_MOST_FAULTS])
    if len(unrated) > _MOST_FAULTS:
        yield "  The Note column says why the others were not rated."
