"""Showing how a past rating came about, and working it out again from its record alone."""

import datetime as dt
import math
from collections.abc import Iterator

import numpy as np

from creditcell.arrays import Mask
from creditcell.errors import CreditcellError
from creditcell.inputs import NumberInput
from creditcell.results import REASONS, Results
from creditcell.table import Table
from creditcell.wording import aligned, counted, figure, listed, quoted
from creditcell_addin.lending.columns import EXPECTED_LOSS, FINAL_RATING, PREVIOUS_RATING
from creditcell_addin.review.identifiers import key_of, written
from creditcell_addin.review.rating import Review
from creditcell_addin.review.records import Record, latest


def record_at(last: Record, as_of: dt.date) -> Record:
    if not (record := last.in_force(as_of)):
        first = min(one.as_of for one in last.history)
        raise CreditcellError(f"Nothing was rated by {as_of}: the history starts at {first}.")
    return record


def recomputed(record: Record) -> Review:
    summary, model = record.summary, record.model()
    as_of = summary.entry.as_of
    return Review(
        as_of,
        Results(model, record.inputs(model), summary.scale),
        record.identifiers,
        record.standing(),
        summary.overrides,
        record.previous_to(as_of),
    )


def differing(record: Record, review: Review) -> dict[str, Mask]:
    """For each result that does not come out as recorded, the rows in which it differs."""
    found = {}
    for heading, now in review.columns.items():
        then = record.column(heading)
        if now.dtype != object:
            # Processors differ in the last digit of an exponential.
            same = np.isclose(now, then, rtol=1e-12, atol=0, equal_nan=True)
        else:
            # The note on an unscored row gives its address, which is not an input.
            same = (now == then) | (review.results.unscored & (heading == "Note"))
        if not same.all():
            found[heading] = ~same
    return found


def history_lines(last: Record) -> list[str]:
    rows = [("As of", "Refreshed", "By", "Model", "Borrowers", "Record", "")]
    for entry in last.history:
        state = "" if latest(last.history, entry.as_of) == entry else "superseded"
        when, count = f"{entry.when:%Y-%m-%d %H:%M}", f"{entry.borrowers:,}"
        rows.append((str(entry.as_of), when, entry.by, entry.model, count, entry.file, state))
    return [*aligned(rows, "<<<<><<"), f"The records are in {last.folder}."]


def verdict(record: Record, review: Review, row: int | None = None) -> str:
    """Says that the recomputed results are the recorded ones, or refuses."""
    wrong = {h: rows for h, rows in differing(record, review).items() if row is None or rows[row]}
    if wrong:
        count = np.any(list(wrong.values()), axis=0).sum()
        raise CreditcellError(
            f"Recomputing {record.name} gives another {listed(wrong)} for "
            f"{counted(count, 'borrower')}. It was made by {record.summary.software}."
        )
    whose = f" of {counted(len(review.places), 'borrower')}" if row is None else ""
    return f"Recomputed from the record for {review.as_of}: every result{whose} is the same."


def row_of(record: Record, borrower: str) -> int:
    row = record.identifiers.rows.get(key_of(written(borrower)))
    if row is None:
        raise CreditcellError(
            f"No {record.summary.identifier} was {quoted(borrower)} at "
            f"{record.summary.entry.as_of}: check it, or choose another date with --as-of."
        )
    return row


def explanation(record: Record, review: Review, row: int) -> list[str]:
    summary, model = record.summary, review.results.model
    entry = summary.entry
    final = review.columns[FINAL_RATING][row] or "no rating"
    head = [
        ("Refreshed", f"{entry.when.isoformat(' ')} by {entry.by}, with {summary.software}"),
        ("Workbook", f"{summary.workbook}, sheet {summary.sheet}"),
        ("Model", f"{model.name} ({model.id}), trained {model.development.date}"),
        ("Record", str(record.folder / record.name)),
    ]
    return [
        f"{summary.identifier} {review.identifiers.texts[row]} at {entry.as_of}: {final}",
        "",
        *aligned(head, "<<"),
        "",
        *aligned(list(_points(review, row)), "<>>"),
        "",
        *aligned([(label, text) for label, text in _steps(record, review, row) if text], "<<"),
    ]


def _points(review: Review, row: int) -> Iterator[tuple[str, str, str]]:
    results = review.results
    scored = not results.unscored[row]
    yield "Input", "Value", "Points"
    yield "The average borrower", "", f"{results.average_score:.1f}" * scored
    table = Table(results.table.headings, [cells[row : row + 1] for cells in results.table.columns])
    one = Results(results.model, table, results.scale)
    for input_, cells, gains in zip(results.model.inputs, one.table.columns, one.gains):
        value = cells[0]
        if isinstance(input_, NumberInput):
            value = (
                input_.written(value) if math.isfinite(value) else "unreadable" * math.isinf(value)
            )
        yield input_.name, str(value) or "blank", f"{gains[0]:+.1f}" * scored
    yield "Score", "", f"{results.score[row]:.1f}" if scored else "none"


def _steps(record: Record, review: Review, row: int) -> Iterator[tuple[str, str]]:
    results, cell = review.results, {h: cells[row] for h, cells in review.columns.items()}
    if not results.unscored[row]:
        grades, place = results.scale.grades, int(results.scale.places(results.pd[[row]])[0])
        low, high = grades[place - 1].pd_up_to if place else 0, grades[place].pd_up_to
        yield "Model's PD", f"{results.pd[row]:.4%}"
        band = f"above {figure(low * 100)}%, up to {figure(high * 100)}%"
        yield "Model's rating", f"{grades[place].name}, which holds the PDs {band}"
    for heading in REASONS:
        yield heading, cell[heading]
    yield "Note", record.column("Note")[row]
    for one, own, state in zip(review.overrides, review.override_rows, review.override_states):
        if own == row:
            yield (
                "Override",
                f"{one.grade} until {one.expiry} ({state.lower()}), by {one.name}: {one.reason}",
            )
    yield (
        FINAL_RATING,
        cell[FINAL_RATING] and f"{cell[FINAL_RATING]}, with a PD of {review.pd[row]:.4%}",
    )
    if review.previous:
        earlier = cell[PREVIOUS_RATING] or "none"
        yield PREVIOUS_RATING, f"{earlier} at {review.previous.as_of}"
    yield "Decision", cell.get("Decision", "")
    for heading, spec in (("Rate", ".2%"), ("Limit", ",.0f"), (EXPECTED_LOSS, ",.2f")):
        yield (
            heading,
            format(cell[heading], spec) if math.isfinite(cell.get(heading, math.nan)) else "",
        )
