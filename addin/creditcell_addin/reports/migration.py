"""The sheet on how borrowers moved between grades."""

import numpy as np

from creditcell.validation.migration import Migration
from creditcell.wording import counted
from creditcell_addin.reports.layout import (
    COLUMN_WIDTH,
    COLUMNS,
    INDEX,
    P_VALUE,
    Column,
    Plot,
    Report,
    Sheet,
)
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.charts import Axis

_SIGNIFICANT = 0.05


def migration_sheet(report: Report, moves: Migration | None) -> None:
    if not moves:
        return
    sheet = report.sheet("Migration", "Migration: earlier ratings against today's")
    down, up = moves.bandwidths
    sheet.section(
        "Moves",
        "A bandwidth says how far the moves went, from 0 to 1 (the ECB's matrix weighted "
        f"bandwidth). Left out for want of two ratings: {counted(moves.left_out, 'borrower')}.",
    )
    counts = np.array([moves.upgraded(), moves.unchanged, moves.downgraded()])
    sheet.table(
        Column("Rating", ("Rose", "Stayed", "Fell"), span=3, total="All"),
        Column("Borrowers", counts, styles.WHOLE, 2, moves.total),
        Column("Share", counts / moves.total, styles.PERCENT, 2),
        Column(
            "By 3 notches or more", (moves.upgraded(3), None, moves.downgraded(3)), styles.WHOLE, 3
        ),
        Column("Bandwidth", (up, None, down), INDEX, 2),
    )
    reach = len(moves.grades[moves.in_use])
    notches = [n for n in range(1 - reach, reach) if moves.counts.trace(n) or abs(n) < 3]
    notches = list(range(notches[0], notches[-1] + 1))
    shares = [moves.counts.trace(n) / moves.total for n in notches]
    series = report.curve(
        "Share", (f"{-n:+}" if n else "0" for n in notches), shares, colour=styles.BLUE
    )
    x = Axis("Notches moved (+ is better)")
    sheet.charts(Plot("Size of the moves", [series], x, Axis("Share of borrowers", "0%", 0)))
    _odd_moves(sheet, moves)
    _matrix(report.sheet("Migration matrix"), moves)


def _odd_moves(sheet: Sheet, moves: Migration) -> None:
    starts, ends = np.nonzero(moves.p < _SIGNIFICANT)
    found = "These moves are" if len(starts) else "No move is"
    sheet.section(
        "Long moves that outnumber shorter ones",
        f"{found} clearly commoner than the move one notch shorter, by the ECB's z-test at 5%.",
    )
    if len(starts):
        sheet.table(
            Column("From", [moves.grades[place] for place in starts], span=2),
            Column("To", [moves.grades[place] for place in ends], span=2),
            Column("Borrowers", moves.counts[starts, ends], styles.WHOLE, 2),
            Column("Share", moves.shares[starts, ends], styles.PERCENT, 2),
            Column("z", moves.z[starts, ends], styles.RATIO, 2),
            Column("p-value", moves.p[starts, ends], P_VALUE, 2),
        )


def _matrix(sheet: Sheet, moves: Migration) -> None:
    shown, page = moves.in_use, sheet.page
    grades, counts = moves.grades[shown], moves.counts[shown, shown]
    width = max(COLUMN_WIDTH * COLUMNS / (len(grades) + 2), 7, *(len(g) + 2 for g in grades))
    page.widths = dict.fromkeys(range(len(grades) + 2), min(width, 18))
    page.widths[0] = max(page.widths[0], 10)
    cell = styles.NUMBER.but(align="center", indent=0)
    for title, figures, shape in (
        ("Borrowers", counts, "#,##0"),
        ("Shares of each earlier grade", moves.shares[shown, shown], "0.0%"),
    ):
        sheet.section(f"{title}: earlier grades down, today's across")
        figures = np.where(counts > 0, figures, np.nan)
        _, *areas, _ = sheet.table(
            Column("Earlier", grades, styles.TEXT.but(bold=True)),
            *(Column(g, each, cell.but(number_format=shape)) for g, each in zip(grades, figures.T)),
            Column("All", counts.sum(axis=1), cell.but(number_format="#,##0", bold=True)),
        )
        for start, end in zip(*np.nonzero(counts + np.eye(len(grades), dtype=int))):
            place = areas[0].top + int(start), areas[end].left
            value, style = page.cells[place]
            look = styles.RED if end > start else styles.GREEN
            fill = styles.RULE if end == start else look.fill
            page.put(*place, value, style.but(fill=fill, bold=bool(end == start)))
