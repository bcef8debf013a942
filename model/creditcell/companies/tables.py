"""A company's measures and its assessment, as plain rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from creditcell.companies.assessment import Assessment, Assessments
from creditcell.companies.items import ITEMS
from creditcell.companies.ratios import GROUPS, MEASURES, Figures, Measure, zone
from creditcell.companies.rules import DEFAULT_RULES
from creditcell.companies.trends import direction, trend
from creditcell.results import REASONS


@dataclass(frozen=True)
class MeasureRow:
    key: str
    group: str
    measure: Measure
    values: list[float]
    """One for each year; NaN where it is blank."""
    trend: str
    note: str
    """Why the latest year is blank, or an Altman score's zone."""


def measure_rows(figures: Figures) -> Iterator[MeasureRow]:
    """For the accounts of one company."""
    for group, measures in GROUPS.items():
        for key, measure in measures.items():
            yield _row(figures, key, group, measure, figures.why_blank(key, -1))


def item_row(figures: Figures, key: str) -> MeasureRow:
    measure = Measure(ITEMS[key].name, "amount", "", "", lambda f: f[key])
    return _row(figures, key, "", measure, "not found" * math.isnan(figures[key][-1]))


def _row(figures: Figures, key: str, group: str, measure: Measure, why_blank: str) -> MeasureRow:
    values = figures[key].tolist()
    change = float(trend(figures.accounts, figures[key])[-1])
    note = f"Blank: {why_blank}" if why_blank else zone(key, values[-1]).capitalize()
    way = direction(change, values[-1], measure.higher_is)
    return MeasureRow(key, group, measure, values, way, note)


def ratio_rows(figures: Figures) -> list[Sequence[Any]]:
    """Under headings: a row for each measure, or in a portfolio for each company and year."""
    accounts = figures.accounts
    years, faults = accounts.year.tolist(), accounts.fault_notes
    if accounts.portfolio:
        names = [accounts.ids[number] for number in accounts.company.tolist()]
        columns = (figures[key].tolist() for key in MEASURES)
        headings = ["Company", "Year", *(one.name for one in MEASURES.values()), "Note"]
        return [headings, *zip(names, years, *columns, faults)]
    rows = [[one.measure.name, *one.values, one.trend, one.note] for one in measure_rows(figures)]
    checks = [
        "Checks",
        *("Failed" if fault else "Passed" for fault in faults),
        "",
        " ".join(faults[::-1]).strip(),
    ]
    return [["Measure", *years, "Trend", "Note"], *rows, checks]


def assessment_rows(assessed: Assessments) -> list[tuple[str, Any]]:
    """One company's lines. The first nine are always there, so that formulas can point at them."""
    one: Assessment = assessed[0]
    return [
        ("Company", one.name),
        ("Year", one.year),
        ("Status", one.status),
        ("Rating", one.rating or math.nan),
        ("PD", one.pd),
        ("Provisional", one.provisional),
        ("Model rating", one.model_rating or math.nan),
        ("Model PD", one.model_pd),
        ("Limit", one.limit.amount),
        *zip(REASONS, one.reasons),
        *((step.name, step.outcome) for step in one.trail[1:]),
        *(("To put right", fault) for fault in one.faults),
        *(("Note", note) for note in (*one.notes, *assessed.remarks)),
        ("Rules", "Standard" if assessed.rules == DEFAULT_RULES else "Your own"),
    ]
