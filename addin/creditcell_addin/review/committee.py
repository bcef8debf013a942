"""The committee's page."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import numpy as np

from creditcell import describe
from creditcell.wording import counted, listed, percent, quoted
from creditcell_addin.lending.columns import FINAL_RATING, PREVIOUS_RATING
from creditcell_addin.review.rating import HOLDS, NOT_IN_BOOK, Review
from creditcell_addin.review.records import Entry
from creditcell_addin.review.standing import Sources
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.charts import Axis, Chart, Series
from creditcell_addin.sheets.page import Formula, Page
from creditcell_addin.sheets.styles import PD, PERCENT, TEXT, WHOLE, Style

_MOST_LISTED = 8
_LEFT = 6
"""The columns of the tables on the left. The matrix and the chart stand to their right."""
_RIGHT = _LEFT + 1
_NARROW, _FEWEST_NARROW = 6.5, 15
_CHART_ROWS = 17


def committee_page(sheet: str, review: Review, sources: Sources, entry: Entry, lists: str) -> Page:
    """`lists` names the sheet that has the full lists."""
    page = Page(sheet, landscape=True, one_page=True)
    page.widths = dict.fromkeys(range(_LEFT), 14.0) | {_LEFT: 3.0}
    model = review.results.model
    page.put_title(
        f"Credit review at {review.as_of.day} {review.as_of:%B %Y}",
        f"Model {model.name} ({model.id}). Refreshed {entry.when:%Y-%m-%d %H:%M} by {entry.by}. "
        "Each refresh rewrites this sheet.",
    )
    had = np.concatenate([review.places, review.earlier_places[review.places >= 0]])
    had = had[(had >= 0) & (had < review.default_place)]
    shown = [*(range(had.min(), had.max() + 1) if len(had) else ()), review.default_place]
    span = max(len(shown) + 1, _FEWEST_NARROW)
    page.widths |= dict.fromkeys(range(_RIGHT, _RIGHT + span), _NARROW)
    page.put_across(2, 0, _RIGHT + span, " ".join(headlines(review)), styles.PLAIN.but(bold=True))

    grades, row = _by_grade(page, 4, review, shown)
    right = _migration(page, 4, review, shown) if review.previous else 4
    right = max(right, row) if review.previous else right
    area = Area(right, _RIGHT, right + _CHART_ROWS, _RIGHT + span - 1)
    page.charts.append(_chart(area, grades, review.standing.exposure is not None))
    page.put(area.bottom + 2, _RIGHT, "Basis", styles.SECTION)
    for number, text in enumerate(_basis(review, sources)):
        # Merged over two rows, so that the lists on the left keep their row heights.
        top = area.bottom + 3 + 2 * number
        page.put(top, _RIGHT, text, styles.REMARK.but(wrap=True, valign="top"))
        page.merged.append(Area(top, _RIGHT, top + 1, area.right))
        page.heights |= {top: 16, top + 1: 16}

    for put_list in (_downgrades, _overrides, _breaches):
        row = put_list(page, row, review, lists)
    return page


def headlines(review: Review) -> list[str]:
    count, places = len(review.places), review.places
    lines = [f"{counted(count, 'borrower')}."]
    if review.standing.exposure is not None:
        owed, loss = review.exposure.sum(), np.nansum(review.expected_loss)
        lines = [
            f"{counted(count, 'borrower')} owing {owed:,.0f}, with an expected loss of {loss:,.0f}."
        ]
    if review.previous:
        lines.append(
            f"Since {review.previous.as_of}: {counted((review.notches < 0).sum(), 'upgrade')}, "
            f"{counted((review.notches > 0).sum(), 'downgrade')}, {len(review.new):,} new and "
            f"{len(review.departed):,} departed."
        )
        then, now = (
            (model, [(grade.name, grade.pd_up_to) for grade in scale.grades])
            for model, scale in (
                (review.previous.model, review.previous.scale),
                (review.results.model.id, review.results.scale),
            )
        )
        if then != now:
            what = "model" if then[0] != now[0] else "scale"
            lines.append(f"The {what} has changed since then, which moves ratings too.")
    else:
        lines.append("There is no earlier date to compare with.")
    lines.append(
        f"In default {(places == review.default_place).sum():,}; overridden "
        f"{len(review.overridden):,}; over limit {len(review.breaches):,}; unscored "
        f"{(places < 0).sum():,}."
    )
    return lines


def cautions(review: Review, sources: Sources) -> list[str]:
    """What the person who refreshes should check before the committee sees the page."""
    exposure = quoted(sources.exposure) if sources.exposure else "no column"
    lines = [f"Exposure: {exposure}. In default: {sources.default or 'no column says'}."]
    if review.standing.exposure is not None and (blank := np.isnan(review.standing.exposure).sum()):
        lines.append(f"Exposure is blank, and counts as 0, in {counted(blank, 'row')}.")
    states = zip(review.overrides, review.override_states)
    if strays := [quoted(one.borrower) for one, state in states if state == NOT_IN_BOOK]:
        lines.append(f"There is an override for {listed(strays)}, but no such borrower.")
    if review.as_of > dt.date.today():
        lines.append(f"{review.as_of} is in the future: refresh again if that was a slip.")
    return lines


def _by_grade(page: Page, row: int, review: Review, shown: list[int]) -> tuple[Area, int]:
    """Gives the grades' rows, and the next free row."""
    page.put(row, 0, "By final rating", styles.SECTION)
    has_amounts, total = review.standing.exposure is not None, review.exposure.sum()
    rows: list[list[Any]] = []
    for place in [*shown, -1]:
        own = review.places == place
        count, owed = int(own.sum()), float(review.exposure[own].sum())
        rated = place >= 0 and count
        rows.append(
            [
                review.grades[place] if place >= 0 else "Unscored",
                count,
                float(review.pd[own].mean()) if rated else None,
                owed if has_amounts else None,
                owed / total if total else None,
                float(review.expected_loss[own].sum()) if has_amounts and place >= 0 else None,
            ]
        )
    headings = "Grade", "Borrowers", "Mean PD", "Exposure", "Share", "Expected loss"
    looks = TEXT, WHOLE, PD, WHOLE, PERCENT, WHOLE
    area = page.put_table(row + 1, 0, headings, rows, looks)
    sums: list[Any] = ["Total", *[None] * 5]
    for column in (1, 3, 4, 5) if has_amounts else (1,):
        value = sum(one[column] or 0 for one in rows)
        sums[column] = Formula(f"SUM({area.column(column).a1})", value)
    row = area.bottom + 1
    page.put_row(row, 0, sums, list(map(styles.as_total, looks)))
    quiet = [look.but(colour=styles.GREY, rule=None) for look in looks]
    in_book = {1: len(review.places)} | ({3: float(total)} if has_amounts else {})
    page.put(row + 1, 0, "In the book", quiet[0])
    page.put(row + 2, 0, "Difference", quiet[0])
    for column, value in in_book.items():
        page.put(row + 1, column, value, quiet[column])
        gap = f"ROUND({address(row, column)}-{address(row + 1, column)},2)"
        page.put(
            row + 2, column, Formula(gap, round(sums[column].value - value, 2) + 0), quiet[column]
        )
        page.widen(column, len(f"{value:,.0f}") + 4)
    return area._replace(bottom=area.bottom - 1), row + 4


def _migration(page: Page, row: int, review: Review, shown: list[int]) -> int:
    assert review.previous
    title = f"Migration: from {review.previous.as_of} (rows) to now (columns)"
    page.put(row, _RIGHT, title, styles.SECTION)
    both, size = (review.earlier_places >= 0) & (review.places >= 0), len(review.grades)
    moves = review.earlier_places[both] * size + review.places[both]
    counts = np.bincount(moves, minlength=size * size).reshape(size, size)
    heading = styles.HEADING.but(align="center", size=9, wrap=False)
    page.put_row(row + 1, _RIGHT, ["", *(review.grades[place] for place in shown)], heading)
    cell = Style("#,##0", size=9, align="center", rule="under")
    for down, before in enumerate(shown):
        page.put(row + 2 + down, _RIGHT, review.grades[before], cell.but(bold=True))
        for across, now in enumerate(shown):
            count, look = int(counts[before, now]), cell
            if before == now:
                look = cell.but(fill=styles.MIST, bold=True)
            elif count:
                light = styles.RED if now > before else styles.GREEN
                look = cell.but(fill=light.fill, colour=light.colour)
            page.put(row + 2 + down, _RIGHT + 1 + across, count or None, look)
    for place, grade in enumerate(shown, _RIGHT + 1):
        page.widen(place, len(review.grades[grade]) + 1)
        page.widen(_RIGHT, len(review.grades[grade]) + 1)
    return row + len(shown) + 3


def _chart(area: Area, grades: Area, has_amounts: bool) -> Chart:
    what, column = ("Exposure", 3) if has_amounts else ("Borrowers", 1)
    series = [Series(what, grades.column(0), grades.column(column))]
    if has_amounts:
        series.append(
            Series(
                "Expected loss",
                grades.column(0),
                grades.column(5),
                "line and dots",
                second_axis=True,
            )
        )
    second = Axis("Expected loss", "#,##0", low=0) if has_amounts else None
    title = " and ".join(one.name.lower() for one in series).capitalize() + " by grade"
    return Chart(title, area, tuple(series), Axis("Final rating"), Axis(what, "#,##0"), second)


def _basis(review: Review, sources: Sources) -> list[str]:
    calibration = review.results.model.calibration
    level = (
        "PDs are only sample-level, as no true default rate was given, and so is expected loss."
        if calibration.true_rate is None
        else f"PDs are set to a true default rate of {percent(calibration.true_rate)}."
    )
    loss = (
        f"Expected loss is final PD times loss given default ({sources.lgd}) times "
        f"{quoted(sources.exposure)}. Unscored borrowers have none."
        if sources.exposure
        else "There is no exposure or expected loss: name the column in the review settings."
    )
    if review.standing.exposure is not None and (blank := np.isnan(review.standing.exposure).sum()):
        loss += f" Exposure is blank in {counted(blank, 'row')}."
    default = (
        f"A borrower is in default where {sources.default}."
        if sources.default
        else "No column flags defaults or counts days past due, so nobody is shown in default."
    )
    meaning = (
        f"The model's horizon: {calibration.horizon or describe.NOT_STATED}. "
        f"Its definition of default: {calibration.definition or describe.NOT_STATED}."
    )
    return [loss, meaning, level, default]


def _list(
    page: Page,
    row: int,
    title: str,
    count: int,
    more: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[Any]],
    looks: Sequence[Style],
) -> int:
    page.put(row, 0, title, styles.SECTION)
    if not rows:
        page.put(row + 1, 0, "None.", styles.LABEL)
        return row + 3
    row = page.put_table(row + 1, 0, headings, rows, looks).bottom + 1
    if count > len(rows):
        page.put(row, 0, f"{count - len(rows):,} more: {more}.", styles.REMARK)
    return row + 1 + (count > len(rows))


def _owed(review: Review, row: int) -> float | None:
    return None if review.standing.exposure is None else float(review.exposure[row])


def _downgrades(page: Page, top: int, review: Review, lists: str) -> int:
    fallen = np.flatnonzero(review.notches > 0)
    worst = fallen[np.lexsort([-review.exposure[fallen], -review.notches[fallen]])]
    columns, names = review.columns, review.identifiers.texts
    rows = [
        (
            names[row],
            columns[PREVIOUS_RATING][row],
            columns[FINAL_RATING][row],
            review.notches[row].item(),
            review.pd[row].item(),
            _owed(review, row),
        )
        for row in worst[:_MOST_LISTED]
    ]
    headings = "Borrower", "From", "To", "Notches", "Final PD", "Exposure"
    looks = TEXT, TEXT, TEXT, WHOLE, PD, WHOLE
    more = "filter the table's Change column"
    return _list(page, top, "Largest downgrades", len(worst), more, headings, rows, looks)


def _overrides(page: Page, top: int, review: Review, lists: str) -> int:
    every = zip(review.overrides, review.override_rows.tolist(), review.override_states)
    ranked = sorted(every, key=lambda one: (one[2] != HOLDS, -one[0].expiry.toordinal()))
    rows = [
        (
            one.borrower,
            review.columns["Rating"][row] if row >= 0 else "",
            one.grade,
            state,
            one.name if len(one.name) < 20 else one.name[:18] + "…",
            one.expiry,
        )
        for one, row, state in ranked[:_MOST_LISTED]
    ]
    headings = "Borrower", "Model rating", "Override", "State", "Name", "Expiry"
    more = "see the Overrides sheet"
    return _list(
        page, top, "Overrides", len(ranked), more, headings, rows, [*[TEXT] * 5, styles.DATE]
    )


def _breaches(page: Page, top: int, review: Review, lists: str) -> int:
    columns = review.columns
    if "Limit" not in columns or review.standing.exposure is None:
        page.put(top, 0, "Limit breaches", styles.SECTION)
        page.put(
            top + 1, 0, "Not checked: that needs limits in the policy, and exposures.", styles.LABEL
        )
        return top + 3
    rows = [
        (
            review.identifiers.texts[row],
            columns[FINAL_RATING][row],
            columns["Decision"][row],
            (owed := review.exposure[row].item()),
            (limit := columns["Limit"][row].item()),
            owed - limit,
        )
        for row in review.breaches[:_MOST_LISTED]
    ]
    headings = "Borrower", "Final rating", "Decision", "Exposure", "Limit", "Excess"
    looks = TEXT, TEXT, TEXT, WHOLE, WHOLE, WHOLE
    more = f"see sheet {lists}"
    return _list(page, top, "Limit breaches", len(review.breaches), more, headings, rows, looks)
