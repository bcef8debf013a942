"""The sheets that set PDs beside defaults: by band, by grade, and by period or segment."""

from collections.abc import Sequence

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.validation.calibration import Groups
from creditcell.validation.checks import Breakdown, level_lights
from creditcell.validation.findings import chance
from creditcell.validation.performance import Performance
from creditcell_addin.reports.layout import (
    INDEX,
    P_VALUE,
    Column,
    Plot,
    Report,
    Sheet,
    lights,
    percent_format,
)
from creditcell_addin.reports.ranking import diagonal
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Series

FEW_DEFAULTS = 20
_EXPECTED = styles.NUMBER.but(number_format="#,##0.0")
_SAMPLE_LEVEL = (
    " The training sample's default rate is not the population's, so PDs here are at the "
    "sample's level, where its outcomes can test them."
)


def calibration_plot(report: Report, performance: Performance) -> Plot:
    bands, words = performance.deciles, report.words
    top = min(float(max(bands.pd.max(), bands.rate.max())) * 1.02, 1)
    shape = {"look": "line and dots", "colour": styles.BLUE}
    high = 1 if top > 0.8 else None
    return Plot(
        words("Default rate against PD"),
        [
            report.curve("Equal bands", bands.pd, bands.rate, **shape),
            diagonal(report, "Ideal", top),
        ],
        Axis(words("Mean PD"), percent_format(top), 0, high),
        Axis(words("Default rate"), percent_format(top), 0, high),
        scatter=True,
    )


def _rates_plot(sheet: Sheet, title: str, by: str, areas: Sequence[Area], groups: Groups) -> Plot:
    labels, pds, rates = areas
    words, top = sheet.words, float(np.nanmax([groups.pd, groups.rate]))
    return Plot(
        title,
        [
            Series(words("Default rate"), labels, rates, colour=styles.BLUE),
            Series(words("Mean PD"), labels, pds, "dots", styles.ORANGE),
        ],
        Axis(by),
        Axis(words("Default rate"), percent_format(top), 0, 1 if top > 0.9 else None),
    )


def _counts(groups: Groups, shown: Mask | slice = slice(None)) -> list[Column]:
    total = groups.pooled()
    return [
        Column("Borrowers", groups.rows[shown], styles.WHOLE, total=total.rows[0]),
        Column("Defaults", groups.defaults[shown], styles.WHOLE, total=total.defaults[0]),
        Column("Mean PD", groups.pd[shown], styles.PD, total=total.pd[0]),
        Column("Default rate", groups.rate[shown], styles.PD, total=total.rate[0]),
    ]


def calibration_sheet(report: Report, performance: Performance) -> None:
    sheet = report.sheet("Calibration", "Calibration: whether the PDs came true")
    bands, total = performance.deciles, performance.total
    room = sheet.reserve()
    statistic, freedom, p = performance.hosmer_lemeshow
    sheet.section(
        "Equal bands, safest first",
        f"Hosmer-Lemeshow: chi-square {statistic:,.1f} on {freedom} degrees of freedom, "
        f"{chance(p)}. A small Jeffreys p means that the PD is too low. The interval is that of "
        f"the default rate.{_SAMPLE_LEVEL * bool(performance.shift)}",
    )
    (low, high), (all_low, all_high) = bands.interval, total.interval
    labels, _, _, pds, rates, *_ = sheet.table(
        Column("Band", range(1, len(bands.rows) + 1), total="All"),
        *_counts(bands),
        Column("95% from", low, styles.PD, total=all_low[0]),
        Column("to", high, styles.PD, total=all_high[0]),
        Column("Predicted defaults", bands.expected, _EXPECTED, 2, total.expected[0]),
        Column("Actual over predicted", bands.ratio, styles.RATIO, 2, total.ratio[0]),
        Column("Jeffreys p", bands.jeffreys, P_VALUE, total=total.jeffreys[0]),
    )
    by_band = _rates_plot(
        sheet, "By band", sheet.words("Safest first"), (labels, pds, rates), bands
    )
    sheet.charts(calibration_plot(report, performance), by_band, room=room)


def grade_plots(sheet: Sheet, groups: Groups, areas: Sequence[Area]) -> tuple[Plot, Plot]:
    """`areas` hold the grades, their shares, their PDs and their default rates."""
    names, shares, pds, rates = areas
    return (
        Plot(
            "Borrowers by grade",
            [Series("Share of borrowers", names, shares, colour=styles.BLUE)],
            Axis("Grade"),
            Axis("Share of borrowers", "0%", 0),
        ),
        _rates_plot(sheet, "Default rate by grade", "Grade", (names, pds, rates), groups),
    )


def grades_sheet(report: Report, performance: Performance) -> None:
    sheet = report.sheet("Grades", "Grades: the back-test of the rating scale")
    groups, total, grades = performance.grades, performance.total, performance.scale.grades
    used = groups.rows > 0
    names = np.array([grade.name for grade in grades], dtype=object)
    room = sheet.reserve()
    statistic, p = groups.chi_square
    sheet.section(
        "Each grade in use",
        "A small p means that the grade's PD is too low. Jeffreys' p can be small in a tiny grade "
        "with no default at all, so the lights go by the binomial. Over all grades, chi-square is "
        f"{statistic:,.1f} on {used.sum()} degrees of freedom, {chance(p)}."
        + _SAMPLE_LEVEL
        * bool(performance.shift),
    )
    labels, _, shares, _, _, pds, rates, *_ = sheet.table(
        Column("Grade", names[used], styles.TEXT.but(bold=True), 2, "All"),
        Column("PD up to", np.array([grade.pd_up_to for grade in grades])[used], styles.PD),
        Column("Share", groups.shares[used], styles.PERCENT, total=1),
        *_counts(groups, used),
        Column("Predicted defaults", groups.expected[used], _EXPECTED, total=total.expected[0]),
        Column("Jeffreys p", groups.jeffreys[used], P_VALUE, total=total.jeffreys[0]),
        Column("Binomial p", groups.binomial[used], P_VALUE, total=total.binomial[0]),
        lights(
            [light for light, kept in zip(level_lights(groups), used) if kept],
            level_lights(total)[0],
        ),
    )
    sheet.charts(*grade_plots(sheet, groups, (labels, shares, pds, rates)), room=room)
    _few_defaults(sheet, names, groups)


def _few_defaults(sheet: Sheet, names: Floats, groups: Groups) -> None:
    few = (groups.rows > 0) & (groups.defaults < FEW_DEFAULTS)
    if not few.any():
        return
    sheet.section(
        f"Upper bounds for grades with under {FEW_DEFAULTS} defaults",
        "The highest PD that the outcomes leave plausible. Pluto and Tasche's bound pools a grade "
        "with all worse ones, so it is loose where those default often; the grade's own bound "
        "uses its rows alone.",
    )
    sheet.table(
        Column("Grade", names[few], styles.TEXT.but(bold=True), 2),
        *_counts(groups, few),
        Column("Own bound, 90%", groups.own_bounds(0.9)[few], styles.PD, 2),
        Column("Pooled bound, 90%", groups.upper_bounds(0.9)[few], styles.PD, 2),
        Column("Pooled bound, 99%", groups.upper_bounds(0.99)[few], styles.PD, 2),
    )


def breakdown_sheet(report: Report, name: str, breakdowns: Sequence[Breakdown]) -> None:
    if not breakdowns:
        return
    sheet = report.sheet(name, f"Results by {name.lower().removesuffix('s')}")
    for one in breakdowns:
        by, groups, whole = one.grouping.name, one.groups, one.whole
        sheet.section(
            "",
            "The light judges the level of the PDs. A small p means that they are too low.",
            name=by,
        )
        room = sheet.reserve()
        sheet.keep_with_next()
        aucs = [(r.auc, *r.interval) if r else (None,) * 3 for r in (*one.rankings, whole.ranking)]
        labels, _, _, pds, rates, _, _, areas, *_ = sheet.table(
            Column(name.removesuffix("s"), one.grouping.labels, span=3, total="All"),
            *_counts(groups),
            Column("Jeffreys p", groups.jeffreys, P_VALUE, total=whole.total.jeffreys[0]),
            lights(one.lights, level_lights(whole.total)[0]),
            *(
                Column(heading, values[:-1], INDEX, total=values[-1])
                for heading, values in zip(("AUC", "95% from", "to"), zip(*aucs))
            ),
        )
        ranks = Series("AUC", labels, areas, "dots", styles.BLUE)
        lowest = min([0.5, *(auc for auc, *_ in aucs if auc is not None)])
        sheet.charts(
            _rates_plot(
                sheet, sheet.words("Default rate and PD"), by, (labels, pds, rates), groups
            ),
            Plot("Ranking", [ranks], Axis(by), Axis("AUC", "0.00", int(lowest * 10) / 10, 1)),
            room=room,
        )
