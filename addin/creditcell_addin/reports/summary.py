"""The page on which every report opens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from creditcell.validation.findings import Assessment, Finding
from creditcell_addin.reports.layout import COLUMNS, LIGHTS, Column, Plot, Sheet, lights
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.styles import Style

_TILE = Style(fill=styles.MIST, align="center")


class Tile(NamedTuple):
    label: str
    value: Any
    number_format: str


def fill_summary(
    sheet: Sheet,
    assessment: Assessment,
    tiles: Sequence[Tile],
    plots: Sequence[Plot],
    facts: Sequence[tuple[str, str]],
) -> None:
    page = sheet.page
    page.one_page = True
    look, row = LIGHTS[assessment.light].but(size=12), sheet.row
    sheet.put(row, 0, 2, assessment.light.name, look.but(size=18, bold=True, align="center"))
    sheet.put(row, 2, COLUMNS - 2, assessment.verdict, look.but(align="left"))
    page.heights[row] = max(page.row_heights()[row], 40)
    sheet.row += 1
    sheet.gap()

    span = COLUMNS // len(tiles)
    for left, tile in zip(range(0, COLUMNS, span), tiles):
        figure = _TILE.but(number_format=tile.number_format, size=18, bold=True, colour=styles.NAVY)
        sheet.put(sheet.row, left, span, "–" if tile.value != tile.value else tile.value, figure)
        label = _TILE.but(size=10, colour=styles.GREY, valign="top")
        sheet.put(sheet.row + 1, left, span, sheet.words(tile.label), label)
    page.heights[sheet.row] = 32
    sheet.row += 2
    sheet.gap()

    _findings(sheet, "Check", assessment.findings)
    if assessment.fairness_findings:
        _findings(sheet, "Fairness", assessment.fairness_findings)
    sheet.charts(*plots)
    sheet.facts(facts, span=2)
    for left, words in zip(range(0, COLUMNS, 4), ("Reviewed by", "Decision", "Date")):
        line = Style(size=10, colour=styles.GREY, align="left", valign="top", rule="around")
        sheet.put(sheet.row, left, 4, words, line.but(indent=1))
    page.heights[sheet.row] = 36
    sheet.row += 1
    sheet.gap()


def _findings(sheet: Sheet, heading: str, findings: Sequence[Finding]) -> None:
    sheet.table(
        Column(heading, [one.check for one in findings], styles.TEXT.but(bold=True), 2),
        lights([one.light for one in findings]),
        Column("Finding", [one.sentence for one in findings], span=COLUMNS - 3),
    )
