"""The sheets on how scores, grades and inputs have moved since development."""

from collections.abc import Sequence

import numpy as np

from creditcell.validation.drift import RED_PSI, Drift
from creditcell.validation.findings import chance
from creditcell.validation.groupings import Grouping
from creditcell.validation.migration import in_use
from creditcell.validation.stability import Shift, concentration, concentration_p
from creditcell.wording import listed, quoted
from creditcell_addin.reports.layout import (
    INDEX,
    Column,
    Plot,
    Report,
    Sheet,
    lights,
    percent_format,
    short,
)
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.charts import Axis, Series

MOST_IN_DETAIL = 40
_BEFORE = "#B4BEC9"


def _shift_plot(report: Report, title: str, by: str, labels: Sequence[str], shift: Shift) -> Plot:
    names, (before, now) = short(labels), shift.shares
    return Plot(
        title,
        [
            report.curve("Development", names, before, colour=_BEFORE),
            report.curve("Now", names, now, colour=styles.BLUE),
        ],
        Axis(by),
        Axis(report.words("Share of borrowers"), "0%", 0),
    )


def score_plot(report: Report, drift: Drift) -> Plot:
    bands = [str(band) for band in range(1, len(drift.score_labels) + 1)]
    by = report.words("Score band, riskiest first")
    return _shift_plot(report, f"Scores, PSI {drift.score.psi:.3f}", by, bands, drift.score)


def inputs_plot(report: Report, drift: Drift) -> Plot:
    psis = [(one.name, one.shift.psi) for one in drift.inputs]
    # Stretched to fill the chart, trifling shifts would look alarming.
    high = RED_PSI if max(psi for _, psi in psis) < RED_PSI else None
    return report.bars("The inputs that moved most", psis, Axis("PSI", "0.00", 0, high))


def _grade_plot(report: Report, drift: Drift) -> Plot:
    grades, shown = drift.grades, in_use(drift.grades.before + drift.grades.now)
    names = [grade.name for grade in drift.sample.results.scale.grades[shown]]
    return _shift_plot(
        report, "Grades", "Grade", names, Shift(grades.before[shown], grades.now[shown])
    )


def _bands(sheet: Sheet, heading: str, labels: Sequence[str], shift: Shift) -> None:
    before, now = shift.shares
    sheet.table(
        Column(heading, labels, span=4, total="All"),
        Column("Rows in development", shift.before, styles.WHOLE, 2, shift.before.sum()),
        Column("Rows now", shift.now, styles.WHOLE, 2, shift.now.sum()),
        Column("Share then", before, styles.PERCENT),
        Column("Share now", now, styles.PERCENT),
        Column("PSI", shift.terms, INDEX, 2, shift.psi),
    )


def stability_sheet(report: Report, drift: Drift, periods: Grouping | None) -> None:
    sheet = report.sheet("Stability", "Stability: scores against development")
    rated = not drift.sample.is_response
    sheet.charts(score_plot(report, drift), (_grade_plot if rated else inputs_plot)(report, drift))
    sheet.section(
        "Population stability index of the score",
        f"At these sample sizes, chance alone stays under {drift.score.limit():.4f} nineteen times "
        "in twenty. A band that is empty on one side counts there as half a row.",
    )
    labels = [f"{band}: {label}" for band, label in enumerate(drift.score_labels, 1)]
    _bands(sheet, "Score band", labels, drift.score)
    if rated:
        before, now = drift.grades.before, drift.grades.now
        sheet.section(
            "Concentration in grades",
            "The Herfindahl index runs from 0, with all grades equally full, to 1. The ECB's test "
            f"for a rise gives {chance(concentration_p(before, now))}; on some scales it can never "
            "reject, so read the index too. Development's grades are placed to about 1%.",
        )
        sheet.table(
            Column("", ("Development", "Now"), span=4),
            Column("Herfindahl index", [concentration(r) for r in (before, now)], INDEX, 4),
            Column("Fullest grade", [r.max() / r.sum() for r in (before, now)], styles.PERCENT, 4),
        )
    if periods:
        _by_period(sheet, drift, periods)


def _by_period(sheet: Sheet, drift: Drift, periods: Grouping) -> None:
    members, sample = periods.members(), drift.sample
    shifts, judged = zip(*drift.by_period(periods))
    pds = [np.average(sample.pds[rows], weights=sample.weights[rows]) for rows in members]
    sheet.section("Score by period")
    room = sheet.reserve()
    sheet.keep_with_next()
    labels, _, means, psis, *_ = sheet.table(
        Column("Period", periods.labels, span=3),
        Column("Borrowers", [shift.now.sum() for shift in shifts], styles.WHOLE, 2),
        Column("Mean PD", pds, styles.PD, 2),
        Column("PSI", [shift.psi for shift in shifts], INDEX, 2),
        Column("Chance limit", [shift.limit() for shift in shifts], INDEX, 2),
        lights(judged),
    )
    sheet.charts(
        *(
            Plot(name, [Series(name, labels, area, colour=styles.BLUE)], Axis(periods.name), y)
            for name, area, y in (
                ("PSI against development", psis, Axis("PSI", low=0)),
                (
                    sheet.words("Mean PD"),
                    means,
                    Axis(sheet.words("Mean PD"), percent_format(float(max(pds))), 0),
                ),
            )
        ),
        room=room,
    )


def input_drift_sheet(report: Report, drift: Drift) -> None:
    sheet = report.sheet("Input drift", "Input drift: each input against development")
    inputs = drift.inputs
    sheet.section(
        "All inputs, most shifted first",
        "Chance alone keeps a PSI under its chance limit nineteen times in twenty. Unseen values "
        "are new categories and numbers beyond the model's range. A row with an "
        "unreadable cell gets no PD.",
    )
    sheet.table(
        Column("Input", [one.name for one in inputs], span=3),
        Column("PSI", [one.shift.psi for one in inputs], INDEX.but(bold=True)),
        Column("Chance limit", [one.shift.limit() for one in inputs], INDEX),
        lights([one.light for one in inputs], heading="Stability"),
        Column("Blank then", [one.blanks[0] for one in inputs], styles.PERCENT),
        Column("Blank now", [one.blanks[1] for one in inputs], styles.PERCENT),
        Column("Unseen then", [one.unseen[0] for one in inputs], styles.PERCENT),
        Column("Unseen now", [one.unseen[1] for one in inputs], styles.PERCENT),
        Column("Unreadable", [one.unreadable for one in inputs], styles.PERCENT),
        lights([one.values_light for one in inputs], heading="Quality"),
    )
    for one in inputs[:MOST_IN_DETAIL]:
        used = one.shift.before + one.shift.now > 0
        shift = Shift(one.shift.before[used], one.shift.now[used])
        labels = [label for label, kept in zip(one.labels, used) if kept]
        sheet.section("", name=one.name)
        if one.new_categories:
            new = listed(map(quoted, one.new_categories))
            sheet.paragraph(f"The commonest values that training never saw: {new}.", styles.REMARK)
        plot = _shift_plot(report, f"PSI {shift.psi:.3f}", one.name, labels, shift)
        sheet.charts(plot, room=sheet.reserve(11))
        sheet.keep_with_next()
        _bands(sheet, "Band", labels, shift)
