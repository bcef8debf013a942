"""Which columns may be inputs, and why the others may not."""

import re
from dataclasses import dataclass, field

import numpy as np

from creditcell.development import Cause, LeftOut
from creditcell.headings import find_columns, heading_words
from creditcell.table import Table
from creditcell.training.columns import Column, read_column, reading_remarks
from creditcell.training.evidence import Evidence, evidence_of
from creditcell.training.fine_bins import FEWEST_IN_CATEGORY
from creditcell.training.identifiers import identifier_by_name, identifier_by_values
from creditcell.training.keys import are_day_numbers, compact_dates
from creditcell.training.leaks import is_very_strong, known_afterwards, restates_outcome
from creditcell.training.outcome import Outcome
from creditcell.training.protected import protected_by_name, protected_by_values
from creditcell.training.settings import Settings, Wishes, wishes_by_column

Objection = tuple[Cause, str]

_WHO: Objection = "identifier", "says who the borrower is, not how risky"
_DATE: Objection = "date", "new borrowers' dates lie beyond it: use a duration instead"
_RESTATES: Objection = "outcome", "its value alone tells good from bad"
_AFTERWARDS: Objection = "afterwards", "by its name and its values"

_YEAR, _PART = r"(19|20)\d\d", r"([qh][1-4]|[1-4]q)"
_PERIOD = re.compile(
    rf"(fy)?({_YEAR}|\d\d)\W*{_PART}|{_PART}\W*(fy)?({_YEAR}|\d\d)|fy\W*\d\d(\d\d)?([-/]\d+)?"
    rf"|{_YEAR}([-/]|\W*[mw])\d\d?|(\d\d?|{_YEAR})[-/]{_YEAR}"
)


@dataclass
class Screening:
    candidates: list[Evidence] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=dict)
    """By column."""


def screen(table: Table, outcome: Outcome, settings: Settings) -> Screening:
    screening = Screening()
    named = settings.weights, settings.borrower, settings.date
    taken = {*outcome.columns, *(table.find(name) for name in named if isinstance(name, str))}
    every_row = outcome.used.all()

    candidates = []
    for place, wishes in enumerate(wishes_by_column(settings, table)):
        name = table.headings[place]
        if place in taken or not name:
            continue
        objection = _by_name(name, wishes)
        if not objection or (wishes.allowed and not wishes.excluded):
            whole = read_column(table, place, wishes)
            column = whole if every_row else whole.take(outcome.used)
            objection = objection or _by_values(column)
        if objection and (wishes.excluded or not wishes.allowed):
            screening.left_out.append(LeftOut(name, *objection))
            continue
        screening.remarks[name] = reading_remarks(whole, table, place)
        if objection and objection[0] == "protected":
            screening.remarks[name].append(
                f"{name} is protected ({objection[1]}), and was allowed."
            )
        candidates.append(evidence_of(column, outcome.bad, outcome.weights))
    find_columns(tuple(evidence.column.name for evidence in candidates), table.headings)

    afterwards = known_afterwards(candidates)
    for evidence in candidates:
        column = evidence.column
        if objection := _by_outcomes(evidence, column.name in afterwards):
            screening.left_out.append(LeftOut(column.name, *objection))
            continue
        screening.candidates.append(evidence)
        if is_very_strong(evidence):
            screening.remarks[column.name].append(
                f"{column.name} is very strong on its own (AUC {evidence.auc:.2f} in the training "
                "rows): make sure that it is known before the loan is granted."
            )
    return screening


def _by_name(name: str, wishes: Wishes) -> Objection | None:
    if wishes.excluded:
        return "asked", "as asked"
    if attribute := protected_by_name(name):
        return "protected", attribute
    return _WHO if identifier_by_name(name) else None


def _by_values(column: Column) -> Objection | None:
    if attribute := protected_by_values(column):
        return "protected", attribute
    return _WHO if identifier_by_values(column) else None


def _by_outcomes(evidence: Evidence, afterwards: bool) -> Objection | None:
    column = evidence.column
    if np.count_nonzero(evidence.rows[: evidence.bins.unreadable]) < 2:
        return "unusable", _why_unusable(evidence)
    if column.wishes.allowed:
        return None
    if restates_outcome(evidence):
        return _RESTATES
    if afterwards:
        return _AFTERWARDS
    return _DATE if _is_calendar(column) and not column.wishes.edges else None


def _why_unusable(evidence: Evidence) -> str:
    bins, rows = evidence.bins, evidence.rows
    if rows[bins.unreadable] > rows[: bins.blank].sum():
        return "its cells cannot be read: give numbers, such as a count of days, or text"
    if len(evidence.column.categories) > 1 and not bins.coded:
        return f"read as text, of which no value fills {FEWEST_IN_CATEGORY} rows"
    return "blank or the same in nearly every row"


def _is_calendar(column: Column) -> bool:
    if column.kind == "category":
        periods = sum(bool(_PERIOD.fullmatch(name.lower())) for name in column.categories[:100])
        return periods > 0.6 * len(column.categories[:100])
    if column.kind == "date":
        return True
    words, values = heading_words(column.name), column.values
    if words[-1:] == ["date"] and "to" not in words and are_day_numbers(values):
        return True
    # Banking systems write 0 or a run of nines for "no date".
    numbers = values[(values > 0) & (values < 99_990_000) & (values != 999_999) & (values != 9999)]
    if not len(numbers):
        return False
    first, last = numbers.min(), numbers.max()
    if first > 1900 and last < 2100:
        return bool({"cohort", "fy", "vintage", "year", "yr"}.intersection(words))
    for shift, parts in ((10, 4), (100, 12)):  # 20201 is a quarter, and 202001 a month.
        if first > 1900 * shift and last < 2100 * shift:
            return bool(np.isin(numbers % shift, range(1, parts + 1)).all())
    return compact_dates(numbers) is not None
