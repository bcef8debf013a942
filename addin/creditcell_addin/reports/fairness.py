"""The sheet on protected groups."""

from creditcell.validation.fairness import FEWEST_IN_GROUP, STRONG_STAND_IN, Attribute, Fairness
from creditcell_addin.reports.layout import Column, Plot, Report, Sheet, lights, short
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.charts import Axis

_STAND_INS = 6


def fairness_sheet(report: Report, fairness: Fairness) -> None:
    if not fairness.attributes:
        return
    sheet = report.sheet("Fairness", "Fairness: results by protected group")
    sheet.paragraph(
        f"{fairness.rule} A ratio sets a group's rate against that of the best-placed large group; "
        f"under 80% it calls for a review. Groups of under {FEWEST_IN_GROUP} are not judged. A "
        f"link (Cramér's V) runs from 0 to 1, and from {STRONG_STAND_IN} an input largely stands "
        "in for the column. This is a screen, not a legal opinion.",
        styles.REMARK,
    )
    sheet.gap()
    for attribute in fairness.attributes:
        _attribute(sheet, attribute)


def _attribute(sheet: Sheet, one: Attribute) -> None:
    groups, name, report = one.groups, one.grouping.name, sheet.report
    sheet.section("", name=name)
    outcomes = [
        Column("Default rate", groups.rate, styles.PD),
        Column("Predicted over actual", one.overstated, styles.RATIO, 2),
        lights(one.calibration_lights, heading="Calibration"),
    ]
    wide = 1 if one.has_outcomes else 2
    sheet.table(
        Column("Group", one.grouping.labels, span=3),
        Column("Borrowers", groups.rows, styles.WHOLE, wide),
        Column("Approval rate", one.approval_rate, styles.PERCENT, wide),
        Column("Ratio", one.approval_ratio, styles.PERCENT.but(bold=True), wide),
        lights(one.approval_lights, heading="Approval"),
        Column("Mean PD", groups.pd, styles.PD, wide),
        *outcomes * one.has_outcomes,
    )
    sheet.keep_with_next()
    inputs, links = zip(*one.stand_ins[:_STAND_INS])
    rate = sheet.words("Approval rate")
    rates = report.curve(rate, short(one.grouping.labels), one.approval_rate, colour=styles.BLUE)
    sheet.charts(
        Plot(rate, [rates], Axis(name), Axis(rate, "0%", 0, 1)),
        report.bars("Closest stand-ins", zip(inputs, links), Axis("Link", "0.0", 0, 1)),
    )
    sheet.keep_with_next()
    sheet.facts([("Links", ", ".join(f"{n} {link:.2f}" for n, link in zip(inputs, links)))], span=1)
