"""The sheet that says when each light turns amber or red."""

from creditcell.validation.findings import AMBER_P, RED_P, Assessment
from creditcell_addin.reports.layout import Column, Report

_LEVEL = "A group's defaults are 1.25 times its predicted defaults, or the predicted 1.4 times them"
_RULES = {
    "Independent data": ("A fifth of the rows are training rows", "Half of them are"),
    "Sample size": ("Under 100 of either outcome, or under 10 for each input", ""),
    "Ranking": (
        "The AUC is 0.03 under development's, its interval reaches 0.5, or it lies under 0.6",
        "It is 0.07 under, or its interval both reaches 0.5 and lies under 0.6",
    ),
    "PD level": (
        "Defaults are 1.1 times the predicted, or the predicted 1.25 times them (Jeffreys)",
        "1.3 times, or 1.75 times",
    ),
    "Calibration": (
        "The gaps in ten bands add up to 15% of predicted defaults (Hosmer-Lemeshow)",
        "30%",
    ),
    "Grades": (_LEVEL, "Defaults are 1.5 times, in grades with a fifth of them or of borrowers"),
    "Periods": (_LEVEL, "Defaults are 1.5 times, in periods with a tenth of the borrowers"),
    "Segments": (_LEVEL, "Defaults are 1.5 times, in segments with a tenth of the borrowers"),
    "Challenger": ("Its AUC is 0.01 above the model's (DeLong)", "0.05 above"),
    "Score stability": ("PSI of 0.10", "PSI of 0.25"),
    "Latest period": ("PSI of 0.10 for its scores", "PSI of 0.25"),
    "Input stability": ("PSI of 0.10 for any input", "PSI of 0.25"),
    "Data quality": ("Blank or unseen values rise by 5% of the rows in any input", "By 15%"),
    "Concentration": ("The ECB's test rejects at 5%", ""),
    "Migration": ("Falls and rises differ by 15% of the borrowers", "By 35%"),
    "Coverage": ("Over 2% of the rows cannot be scored", "Over 10%"),
    "Approval by group": ("A group's approval ratio is under 80%", ""),
    "PDs by group": ("PDs overstate a group's defaults 1.25 times as much as everyone's", "1.75"),
    "Stand-ins": ("An input's link to a protected column is 0.5, or it is itself protected", ""),
}


def method_sheet(report: Report, assessment: Assessment) -> None:
    sheet, words = report.sheet("Method", "How the lights are set"), report.words
    sheet.section(
        "A gap has to be both real and large",
        f"Where a check rests on a statistical test, amber also needs p under {AMBER_P} and red p "
        f"under {RED_P}, after allowing for the number of grades, groups or inputs tested. The "
        "sizes are this report's conventions, not regulation. The tests take defaults as "
        "independent, so a hard year can fail a sound model. A dash means that the data allow no "
        "judgement, and a report that cannot judge the essentials is grey, not green. Fairness "
        "has lights of its own, which do not set the overall one.",
    )
    checks = {check.rstrip(" 0123456789") for check in assessment.lights}
    shown = [[words(x) for x in (c, *rule)] for c, rule in _RULES.items() if words(c) in checks]
    names, ambers, reds = zip(*shown)
    sheet.table(
        Column("Check", names, span=2),
        Column("Amber from", ambers, span=6),
        Column("Red from", reds, span=4),
    )
