"""The sheets for lending decisions: cut-offs, break-even rates and a fitted master scale."""

from dataclasses import astuple, replace

import numpy as np

from creditcell.model import Model
from creditcell.validation.cut_offs import Economics, cut_offs
from creditcell.validation.master_scale import DISTINCT_Z, fit_scale, rise_z
from creditcell.validation.performance import Performance
from creditcell_addin.reports.calibration import grade_plots
from creditcell_addin.reports.layout import COLUMNS, Column, Plot, Report, Sheet, percent_format
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Series
from creditcell_addin.sheets.page import Formula, Highlight

_MONEY = "#,##0;-#,##0"
_ASSUMPTIONS = (
    ("Average loan", _MONEY),
    ("Loss given default", "0.0%"),
    ("Cost of funds", "0.0%"),
    ("Margin over funds", "0.0%"),
    ("Running cost", "0.0%"),
    ("Cost per application", _MONEY),
)
"""In the order of the fields of `Economics`."""


def cut_offs_sheet(report: Report, performance: Performance, model: Model) -> None:
    sheet = report.sheet("Cut-offs", "Cut-offs and pricing")
    economics = Economics()
    sheet.section(
        "Assumptions",
        "These are placeholders: type your own, and the figures below follow. Rates are shares of "
        "the loan over the PD's horizon.",
    )
    entry = styles.ENTRY.but(align="center")
    cells = sheet.table(
        *(
            Column(label, [value], entry.but(number_format=shape), 2)
            for (label, shape), value in zip(_ASSUMPTIONS, astuple(economics))
        )
    )
    names = [cell.fixed for cell in cells]
    _cut_offs(sheet, performance, model, economics, names)
    _break_even(sheet, performance, economics, names)


def _cut_offs(
    sheet: Sheet, performance: Performance, model: Model, economics: Economics, names: list[str]
) -> None:
    loan, lgd, funding, margin, running, application = names
    table, scale = cut_offs(performance), performance.scale
    approved, profits = table.approved, table.profit(economics)
    verdict_row = sheet.row
    sheet.row += 1
    sheet.gap()
    room = sheet.reserve()
    sheet.section(
        "At each cut-off",
        "Expected loss comes from the PDs, and profit from the defaults that followed. Only past "
        "borrowers are here: applicants who were refused may behave worse. The best row is red "
        "if even it makes a loss."
        + " Rows are weighted to the true default rate."
        * bool(performance.shift),
    )
    rows = range(sheet.row + 2, sheet.row + 2 + len(profits))
    everyone = f"$E${rows[-1]}"
    losses = [
        Formula(f"E{n}*G{n}*{loan}*{lgd}", loss)
        for n, loss in zip(rows, table.expected_loss(economics).tolist())
    ]
    gains = [
        Formula(
            f"E{n}*{loan}*((1-F{n})*{margin}-F{n}*({lgd}+{funding})-{running})"
            f"-{everyone}*{application}",
            profit,
        )
        for n, profit in zip(rows, profits.tolist())
    ]
    each = [Formula(f"K{n}/{everyone}", g.value / approved.rows[-1]) for n, g in zip(rows, gains)]
    highest = table.highest_pd.clip(1e-12, 1 - 1e-12)
    scores = model.points.offset + model.points.factor * np.log((1 - highest) / highest)
    money = styles.NUMBER.but(number_format=_MONEY)
    pd_up_to, score, _, rate, _, bad_rate, *_, profit = sheet.table(
        Column("PD up to", table.highest_pd, styles.PD),
        Column("Score from", scores, styles.POINTS),
        Column("Last grade", [scale.grades[place].name for place in scale.places(highest)]),
        Column("Approval rate", table.approval_rate, styles.PERCENT),
        Column("Approved", approved.rows, styles.WHOLE),
        Column("Bad rate", approved.rate, styles.PD),
        Column("Mean PD", approved.pd, styles.PD),
        Column("Expected loss", losses, money, 2),
        Column("Profit per application", each, money),
        Column("Profit", gains, money, 2),
    )
    whole = Area(profit.top, 0, profit.bottom, COLUMNS - 1)
    first = f"$K{rows[0]}"
    for sign, look in ((">0", styles.GREEN), ("<=0", styles.RED)):
        rule = f"AND({first}=MAX({profit.fixed}),{first}{sign})"
        sheet.page.highlights.append(Highlight(whole, rule, look))

    def at_best(area: Area) -> str:
        return f"INDEX({area.fixed},MATCH(MAX({profit.fixed}),{profit.fixed},0))"

    best, label = int(profits.argmax()), styles.Style(fill=styles.MIST, align="right")
    for left, (words, area, values, shape) in zip(
        range(0, COLUMNS, 3),
        (
            ("Best cut-off: PD up to", pd_up_to, table.highest_pd, "0.00%"),
            ("Score from", score, scores, "0.0"),
            ("Approval rate", rate, table.approval_rate, "0.0%"),
            ("Bad rate", bad_rate, approved.rate, "0.00%"),
        ),
    ):
        sheet.put(verdict_row, left, 2, words, label)
        figure = label.but(number_format=shape, bold=True, size=13, align="center")
        sheet.put(verdict_row, left + 2, 1, Formula(at_best(area), float(values[best])), figure)
    sheet.page.heights[verdict_row] = 28
    x = Axis("Approval rate", "0%", 0, 1)
    sheet.charts(
        Plot(
            "Bad rate among the approved",
            [Series("Bad rate", rate, bad_rate, "line and dots", styles.BLUE)],
            x,
            Axis("Bad rate", percent_format(approved.rate.max()), 0),
            scatter=True,
        ),
        Plot(
            "Profit",
            [Series("Profit", rate, profit, "line and dots", styles.BLUE)],
            x,
            Axis("Profit", _MONEY),
            scatter=True,
        ),
        room=room,
    )


def _break_even(
    sheet: Sheet, performance: Performance, economics: Economics, names: list[str]
) -> None:
    loan, lgd, funding, margin, running, application = names
    groups = performance.population_grades
    used = np.flatnonzero(groups.rows)
    grades, pds = [performance.scale.grades[place] for place in used], groups.pd[used]
    sheet.section(
        "Break-even rate of each grade",
        "The interest rate at which those who repay cover funds, costs and the losses on those who "
        "do not. The rate charged is the policy's, or else the cost of funds plus the margin.",
    )
    rows = range(sheet.row + 2, sheet.row + 2 + len(used))
    evens = [
        Formula(f"({funding}+{running}+{application}/{loan}+E{n})/(1-D{n})", rate)
        for n, rate in zip(rows, economics.break_even(pds).tolist())
    ]
    usual = economics.funding + economics.margin
    rates = [usual if grade.rate is None else grade.rate for grade in grades]
    charged = [Formula(f"{funding}+{margin}", usual) if g.rate is None else g.rate for g in grades]
    losses = [Formula(f"D{n}*{lgd}", pd * economics.lgd) for n, pd in zip(rows, pds.tolist())]
    rooms = [Formula(f"I{n}-G{n}", r - even.value) for n, r, even in zip(rows, rates, evens)]
    *_, room = sheet.table(
        Column("Grade", [grade.name for grade in grades], styles.TEXT.but(bold=True), 2),
        Column("Share", groups.shares[used], styles.PERCENT),
        Column("Mean PD", pds, styles.PD),
        Column("Expected loss", losses, styles.PD, 2),
        Column("Break-even rate", evens, styles.PD.but(bold=True), 2),
        Column("Rate charged", charged, styles.PD, 2),
        Column("Charged less break-even", rooms, styles.PD, 2),
    )
    sheet.page.highlights.append(Highlight(room, f"K{rows[0]}<0", styles.RED))


def master_scale_sheet(report: Report, performance: Performance) -> None:
    scale = fit_scale(performance)
    if len(scale.grades) < 2:
        return
    groups = replace(performance, scale=scale).grades
    sheet = report.sheet("Master scale", "A master scale fitted to these outcomes")
    room = sheet.reserve()
    sheet.section(
        "Proposed grades",
        f"Each grade defaults more than the one before by at least {DISTINCT_Z} standard errors "
        "(the last column). To adopt them, copy the names and bounds to the policy sheet."
        + " Default rates and means are at the sample's level."
        * bool(performance.shift),
    )
    rows, defaults, (low, high) = groups.rows, groups.defaults, groups.interval
    steps = rise_z(rows[:-1], defaults[:-1], rows[1:], defaults[1:])
    names, _, shares, _, _, pds, rates, *_ = sheet.table(
        Column("Grade", [grade.name for grade in scale.grades], styles.TEXT.but(bold=True)),
        Column(
            "PD up to", [g.pd_up_to for g in scale.grades], styles.PD.but(number_format="0.000%")
        ),
        Column("Share", groups.shares, styles.PERCENT),
        Column("Borrowers", rows, styles.WHOLE, 2),
        Column("Defaults", defaults, styles.WHOLE),
        Column("Mean PD", groups.pd, styles.PD),
        Column("Default rate", groups.rate, styles.PD),
        Column("95% from", low, styles.PD),
        Column("to", high, styles.PD),
        Column("Rise", [None, *steps], styles.POINTS, 2),
    )
    sheet.charts(*grade_plots(sheet, groups, (names, shares, pds, rates)), room=room)
