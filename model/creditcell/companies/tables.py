"""A company's measures and its assessment, as plain rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from creditcell.companies.assessment import Assessment
from creditcell.companies.ratios import GROUPS, Figures, Measure, zone
from creditcell.companies.trends import direction, trend
from creditcell.results import REASONS


@dataclass(frozen=True)
class MeasureRow:
    key: str
    group: str
    measure: Measure
    values: list[float]
    """One for each year; NaN where it is blank."""
    change: float
    """The average change a year over the latest four."""
    trend: str
    note: str
    """Why the latest year is blank, or an Altman score's zone."""


def measure_rows(figures: Figures) -> Iterator[MeasureRow]:
    """For the accounts of one company."""
    for group, measures in GROUPS.items():
        for key, measure in measures.items():
            values = figures[key].tolist()
            change = float(trend(figures.accounts, figures[key])[-1])
            why = figures.why_blank(key, -1)
            note = f"Blank: {why}" if why else zone(key, values[-1]).capitalize()
            way = direction(change, values[-1], measure.higher_is)
            yield MeasureRow(key, group, measure, values, change, way, note)


def assessment_rows(one: Assessment) -> list[tuple[str, Any]]:
    """Labelled lines. The first nine are always there, so that formulas can point at them."""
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
        *(("Note", note) for note in one.notes),
    ]
