"""What each rule finds for one company."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from creditcell.companies.checks import amount
from creditcell.companies.facts import FACTS
from creditcell.companies.items import ITEMS, spoken
from creditcell.companies.rules import DEFAULT, Rules
from creditcell.companies.units import SCALES, Unit
from creditcell.errors import CreditcellError
from creditcell.wording import counted, figure, listed, quoted

NOT_ASSESSED = "Not assessed"
_ANSWERED = (
    "payment_history", "court_actions", "going_concern_doubt", "press_sentiment", "sector_outlook",
    "economic_outlook",
)  # fmt: skip


@dataclass(frozen=True)
class Company:
    """What the rules look at. A figure that is absent is NaN."""

    facts: Mapping[str, Any]
    figures: Mapping[str, float]
    unit: Unit
    months_old: int
    years: int
    """Of sound accounts running, as far as trends look back."""


class Finding(NamedTuple):
    name: str
    text: str
    notches: int | None = None
    """None if the rule could not be applied."""
    default: bool = False


def _unassessed(name: str, why: str = "") -> Finding:
    return Finding(name, f"{NOT_ASSESSED}: {why}" if why else NOT_ASSESSED)


def findings(company: Company, rules: Rules) -> Iterator[Finding]:
    """What the rules that have rows find, in the order in which they are applied."""
    if cases := rules["age"]:
        text = f"{counted(company.months_old, 'month')} since the year end"
        yield Finding("Age of accounts", text, _at_least(cases, company.months_old))
    if met := [case for case in rules["history"] if company.years < case]:
        text = f"Only {counted(company.years, 'year')} to judge by"
        yield Finding("Short history", text, rules["history"][min(met)])
    yield from _nowc_findings(company.figures, rules)
    for key in (*_ANSWERED, "legal_status"):
        if cases := rules[key]:
            yield _answered(key, company.facts.get(key), cases)


def _at_least(cases: Mapping[float, int], value: float) -> int:
    met = [case for case in cases if value >= case]
    return cases[max(met)] if met else 0


def _nowc_findings(figures: Mapping[str, float], rules: Rules) -> Iterator[Finding]:
    nowc, cover, falls = figures["nowc"], figures["nowc_cover"], figures["nowc_falls"]
    if cases := rules["nowc_cover"]:
        met = [case for case in cases if cover < case]
        if nowc != nowc:
            yield _unassessed("NOWC cover", "no NOWC")
        elif cover != cover:
            yield Finding("NOWC cover", "There are no operating liabilities to cover", 0)
        else:
            text = f"NOWC is {cover:,.2f} times operating liabilities"
            yield Finding("NOWC cover", text, cases[min(met)] if met else 0)
    if cases := rules["nowc_falls"]:
        if falls != falls:
            yield _unassessed("NOWC trend", "needs two years of NOWC")
        else:
            text = f"NOWC has fallen for {counted(falls, 'year')}" if falls else "NOWC did not fall"
            yield Finding("NOWC trend", text, _at_least(cases, falls))


def _answered(key: str, given: Any, cases: Mapping[Any, Any]) -> Finding:
    name = FACTS[key].name
    if given is None:
        return _unassessed(name)
    if key == "court_actions":
        return Finding(name, figure(given) if given else "None", _at_least(cases, given))
    if given not in cases:
        raise CreditcellError(
            f"{name} cannot be {quoted(given)}: choose {listed(cases, last='or')}, or add that "
            "case to the rules."
        )
    default = cases[given] == DEFAULT
    return Finding(name, given.capitalize(), 0 if default else cases[given], default)


def size_tests(company: Company, rules: Rules) -> tuple[list[str], list[str]]:
    """The thresholds that a company falls below, and the tests that could not be made."""
    below, untested = [], []
    for key in ("employees", "years_in_business"):
        if cases := rules[key]:
            name, value = spoken(FACTS[key].name), company.facts.get(key)
            if value is None:
                untested.append(name)
            elif value < cases[None]:
                below.append(f"{name} ({figure(value)}) under {figure(cases[None])}")
    scale, currency = company.unit.scale, company.unit.currency
    for key in ("revenue", "total_assets"):
        if cases := rules[key]:
            name = spoken(ITEMS[key].name)
            if scale is None or currency is None:
                untested.append(f"{name} (no unit and currency)")
            elif currency not in cases:
                untested.append(f"{name} (no rule for {currency})")
            elif (value := company.figures[key] * SCALES[scale]) < cases[currency]:
                below.append(f"{name} ({currency} {amount(value)}) under {figure(cases[currency])}")
    return below, untested
