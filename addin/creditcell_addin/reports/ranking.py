"""The sheets on how well a model, and its challengers, rank borrowers."""

from collections.abc import Sequence

import numpy as np

from creditcell.arrays import Floats
from creditcell.development import Quality
from creditcell.validation.challenger import Comparison
from creditcell.validation.performance import Performance
from creditcell.validation.ranking import Ranking, auc_fall_p
from creditcell.wording import percent
from creditcell_addin.reports.layout import INDEX, P_VALUE, Column, Plot, Report, Sheet
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.charts import Axis, Series

_POINTS = 200


def _share_axis(title: str) -> Axis:
    return Axis(title, "0%", 0, 1)


def _curve(report: Report, name: str, x: Floats, y: Floats, colour: str) -> Series:
    """Thinned evenly along its length."""
    kept = np.unique((x + y).searchsorted(np.linspace(0, 2, _POINTS)).clip(max=len(x) - 1))
    return report.curve(name, x[kept].round(5), y[kept].round(5), look="line", colour=colour)


def diagonal(report: Report, name: str, end: float = 1) -> Series:
    return report.curve(name, (0, end), (0, end), look="dashed", colour=styles.GREY)


def roc_plot(report: Report, ranking: Ranking, rival: Comparison | None = None) -> Plot:
    named = [("Model", ranking), *([(rival.name[:30], rival.theirs)] if rival else [])]
    curves = [
        _curve(report, f"{name}, AUC {one.auc:.3f}", *one.caught[1:], colour)
        for (name, one), colour in zip(named, (styles.BLUE, styles.ORANGE))
    ]
    return Plot(
        "ROC curve",
        [*curves, diagonal(report, "Chance")],
        _share_axis(report.words("Share of goods refused")),
        _share_axis(report.words("Share of bads refused")),
        scatter=True,
    )


def _cap_plot(report: Report, ranking: Ranking, rate: float) -> Plot:
    everyone, _, bads = ranking.caught
    return Plot(
        "CAP curve",
        [
            _curve(report, f"Model, Gini {ranking.gini:.3f}", everyone, bads, styles.BLUE),
            report.curve("Perfect", (0, rate, 1), (0, 1, 1), look="dashed", colour=styles.ORANGE),
            diagonal(report, "Chance"),
        ],
        _share_axis(report.words("Share of borrowers, riskiest first")),
        _share_axis(report.words("Share of defaults")),
        scatter=True,
    )


def ranking_sheet(
    report: Report,
    performance: Performance,
    note: str,
    before: Quality | None,
    cut_off: float | None,
) -> None:
    if not (ranking := performance.ranking):
        return
    sheet = report.sheet("Ranking", "Ranking: how well the model sorts borrowers")
    sheet.section("Measures", note)
    _measures(sheet, performance, ranking)
    if before:
        sheet.section(
            "AUC against development",
            "The ECB's test takes the development AUC as exact; a small p means a fall. The light "
            "on the summary also allows for that figure's own uncertainty.",
        )
        sheet.table(
            Column("In development", [before.auc], INDEX, 2),
            Column("Now", [ranking.auc], INDEX, 2),
            Column("Change", [ranking.auc - before.auc], INDEX, 2),
            Column("Standard error", [ranking.error], INDEX.but(number_format="0.0000"), 3),
            Column("p-value", [auc_fall_p(before.auc, ranking.auc, ranking.error)], P_VALUE, 3),
        )
    sheet.charts(roc_plot(report, ranking), _cap_plot(report, ranking, performance.total.rate[0]))
    _gains(sheet, performance)
    _confusion(sheet, performance, cut_off)


def _measures(sheet: Sheet, performance: Performance, ranking: Ranking) -> None:
    low, high = ranking.interval
    rate = performance.total.rate[0]
    rows = [
        ("AUC", ranking.auc, low, high, "0.5 is chance and 1 is a perfect ranking."),
        ("Gini", ranking.gini, 2 * low - 1, 2 * high - 1, "Twice the AUC, less 1."),
        ("KS", ranking.ks, None, None, "The widest gap between the shares of bads and goods."),
        (
            "Brier score", performance.brier, None, None,
            f"Lower is better; the same PD for all would give {rate * (1 - rate):.3f}.",
        ),
        ("Log loss", performance.log_loss, None, None, "Lower is better."),
    ]  # fmt: skip
    names, values, lows, highs, meanings = zip(*rows)
    sheet.table(
        Column("Measure", names, span=2),
        Column("Value", values, INDEX.but(bold=True)),
        Column("95% from", lows, INDEX),
        Column("to", highs, INDEX),
        Column("Meaning", list(map(sheet.words, meanings)), span=7),
    )


def _gains(sheet: Sheet, performance: Performance) -> None:
    bands, total = performance.deciles, performance.total
    rows, defaults = bands.rows[::-1], bands.defaults[::-1]
    reached, caught = rows.cumsum() / rows.sum(), defaults.cumsum() / defaults.sum()
    sheet.section("Gains", "Equal bands, riskiest first. Lift is a band's rate over the average.")
    sheet.table(
        Column("Band", range(1, len(rows) + 1), total="All"),
        Column("Borrowers", rows, styles.WHOLE, 2, total.rows[0]),
        Column("Defaults", defaults, styles.WHOLE, 2, total.defaults[0]),
        Column("Default rate", bands.rate[::-1], styles.PD, 2, total.rate[0]),
        Column("Lift", bands.rate[::-1] / total.rate[0], styles.RATIO),
        Column("Borrowers so far", reached, styles.PERCENT, 2),
        Column("Defaults so far", caught, styles.PERCENT, 2),
    )


def _confusion(sheet: Sheet, performance: Performance, cut_off: float | None) -> None:
    """A response model has its own cut-off, and a policy has its declined grades."""
    pds, scale = performance.population_pds, performance.scale
    if cut_off:
        accepted, rule = pds < cut_off, f"Selected from a probability of {percent(cut_off)}."
    elif scale.has_policy:
        kept = np.array([grade.decision != "Decline" for grade in scale.grades])
        accepted, rule = kept[scale.places(pds)], "Refused in the grades that the policy declines."
    else:
        # Chosen from the rate alone: the best cut-off in hindsight would flatter the model.
        average = float(np.average(pds, weights=performance.population_weights))
        accepted, rule = pds <= average, f"Refused above the average PD, {percent(average)}."
    counts = performance.confusion(accepted)
    sheet.section("Confusion matrix", rule)
    sheet.table(
        Column(
            "Outcome", list(map(sheet.words, ("Good", "Bad"))), span=4, total="Balanced accuracy"
        ),
        Column("Accepted", (counts.good_accepted, counts.bad_accepted), styles.WHOLE, 2),
        Column("Refused", (counts.good_refused, counts.bad_refused), styles.WHOLE, 2),
        Column(
            "Treated rightly",
            (counts.specificity, counts.sensitivity),
            styles.PERCENT,
            4,
            counts.balanced_accuracy,
        ),
    )


def challenger_sheet(report: Report, comparisons: Sequence[Comparison]) -> None:
    if not comparisons:
        return
    sheet = report.sheet("Challenger", "The model against its challengers")
    sheet.section(
        "DeLong's paired test",
        "Each pair is measured on the rows that both can rank. A small p means that the "
        "difference is more than chance.",
    )
    differences = [one.difference for one in comparisons]
    sheet.table(
        Column("Challenger", [one.name for one in comparisons], span=4),
        Column("Rows", [one.rows for one in comparisons], styles.WHOLE),
        Column("Model's AUC", [one.ours.auc for one in comparisons], INDEX),
        Column("Its AUC", [one.theirs.auc for one in comparisons], INDEX),
        Column("Model's lead", [one.gain for one in differences], INDEX.but(bold=True)),
        Column("95% from", [one.interval[0] for one in differences], INDEX),
        Column("to", [one.interval[1] for one in differences], INDEX),
        Column("p-value", [one.p for one in differences], P_VALUE, 2),
    )
    for one in comparisons:
        sheet.section("", name=f"Against {one.name}")
        sheet.paragraph(f"{one.finding().sentence} {one.remark}".strip())
        sheet.charts(roc_plot(report, one.ours, one), room=sheet.reserve(20))
