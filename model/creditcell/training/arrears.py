"""Working out which accounts went bad from their monthly payment status."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.errors import CreditcellError
from creditcell.frozen import require
from creditcell.headings import find_columns, heading_key
from creditcell.table import Table
from creditcell.training.keys import borrowers_in, dates_in
from creditcell.training.settings import Settings, as_list
from creditcell.values.cells import UNREADABLE
from creditcell.wording import counted, figure, listed, quoted

_REPAID, _LOST = -1e300, 1e300
_WORDS = {
    **dict.fromkeys(["current", "ok", "ontime", "uptodate", "x"], 0.0),
    **dict.fromkeys(["closed", "fullypaid", "paidoff", "repaid", "settled"], _REPAID),
    **dict.fromkeys(["chargedoff", "chargeoff", "default", "writeoff", "writtenoff"], _LOST),
    # Bureaus write C for "current" or for "closed", and either way nothing is overdue.
    "c": 0.0,
    "paid": 0.0,
}


@dataclass(frozen=True)
class Arrears:
    columns: tuple[int, ...]
    bad: Mask
    good: Mask
    too_young: int
    rule: str
    doubtful: int
    """Bad accounts that may be too young as well, for all that the table shows."""


def read_arrears(table: Table, settings: Settings) -> Arrears:
    """Status is a column a month or, with a borrower and a date named, a row a month."""
    assert settings.behind is not None
    columns = _status_columns(as_list(settings.payments), table)
    status = np.array([_status(table, column) for column in columns])
    rows = np.arange(len(table))
    if len(columns) == 1 and settings.borrower and settings.date:
        status, rows = _by_account(status[0], table, settings.borrower, settings.date)
    window = settings.window or len(status)
    require(
        window <= len(status),
        f"The window is {window} months, but the status covers {len(status)}: shorten --window.",
    )
    within = status[:window]
    went_bad = (within >= settings.behind).any(axis=0)
    # Any status in the window's last month or later shows that the account lived through it.
    lived = (~np.isnan(status[window - 1 :])).any(axis=0)
    judged = lived | (within == _REPAID).any(axis=0)
    doubtful = int((went_bad & ~judged).sum()) if not (judged | went_bad).all() else 0
    if settings.date:
        # Keeping a young cohort's early defaults without its good accounts would inflate the PD.
        opened = dates_in(table, settings.date, np.isin(np.arange(len(table)), rows))[0][rows]
        young = opened > opened[lived].max(initial=-np.inf)
        went_bad, judged, doubtful = went_bad & ~young, judged & ~young, 0
    bad, good = np.zeros((2, len(table)), dtype=bool)
    bad[rows], good[rows] = went_bad, judged & ~went_bad
    names = [table.headings[column] for column in columns[:window]]
    span = listed(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"
    rule = f"{span} reaches {figure(settings.behind)} behind within {counted(window, 'month')}"
    return Arrears(columns, bad, good, int((~judged & ~went_bad).sum()), rule, doubtful)


def _status_columns(given: list[str], table: Table) -> tuple[int, ...]:
    """A name with * or ? stands for the matching columns, from left to right."""
    names: list[str] = []
    for name in map(str, given):
        pattern = name.lower().replace("[", "[[]")
        names += [h for h in table.headings if fnmatchcase(h.lower(), pattern)] or [name]
    return find_columns(tuple(dict.fromkeys(names)), table.headings)


def _status(table: Table, column: int) -> Floats:
    values, cells = table.numbers(column), table.columns[column]
    for row in np.flatnonzero(values == UNREADABLE).tolist():
        word = heading_key(str(cells[row]))
        if word not in _WORDS:
            raise CreditcellError(
                f"The payment status {quoted(cells[row])} in {table.address(row, column)} is not "
                "understood: give the days or payments behind, or current, closed or written off."
            )
        values[row] = _WORDS[word]
    return values


def _by_account(
    status: Floats, table: Table, borrower: str, date: str
) -> tuple[Floats, np.ndarray]:
    """A row of status for each month on the books, and each account's first row in the table."""
    everyone = np.ones(len(table), dtype=bool)
    _, accounts = np.unique(borrowers_in(table, borrower), return_inverse=True)
    months, are_dates = dates_in(table, date, everyone)
    if are_dates:
        months = (np.datetime64("1899-12-30") + months.astype(int)).astype("M8[M]").astype(float)
    elif ((months > 190000) & (months < 220000)).all():
        months = months // 100 * 12 + months % 100
    order = np.lexsort([months, accounts])
    firsts = order[np.flatnonzero(np.diff(accounts[order], prepend=-1))]
    ages = (months - months[firsts][accounts]).astype(int)
    require(ages.max(initial=0) < 1200, f"{quoted(date)} must hold dates or months, not amounts.")
    grid = np.full((ages.max(initial=0) + 1, len(firsts)), np.nan)
    np.fmax.at(grid, (ages, accounts), status)
    return grid, firsts
