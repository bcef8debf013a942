"""The sheet of every line item and measure, year by year."""

from creditcell.companies.items import ITEMS
from creditcell.companies.ratios import ALTMAN_TERMS, Figures
from creditcell.companies.tables import measure_rows
from creditcell.companies.units import Unit
from creditcell_addin.companies.entries import HELP
from creditcell_addin.companies.formats import figure_look, trend_look
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.page import Page

_HEADER_ROW = 3
_GROUP = styles.TEXT.but(bold=True, colour=styles.NAVY, fill=styles.MIST)


def ratios_page(sheet: str, figures: Figures, unit: Unit) -> Page:
    accounts = figures.accounts
    years = list(map(str, accounts.year.tolist()))
    last = len(years)
    page = Page(sheet, frozen=(_HEADER_ROW + 1, 1), landscape=True)
    page.widths |= dict.fromkeys(range(last + 2), _width(figures)) | {0: 36, last + 1: 13}
    page.widths |= {last + 2: 40, last + 3: 66}
    page.put_title("Company ratios", f"Amounts: {unit}. Trends span up to four years.")
    left, right = (styles.HEADING.but(align=side, indent=1) for side in ("left", "right"))
    headings = ["Measure", *years, "Trend", "Note", "Definition"]
    page.put_row(_HEADER_ROW, 0, headings, [left, *[right] * last, left, left, left])

    row, group = _HEADER_ROW + 1, ""
    for one in measure_rows(figures):
        if one.group != group:
            group = one.group
            page.put_row(row, 0, [group, *[None] * (last + 3)], _GROUP)
            row += 1
        look = figure_look(one.measure.form, accounts)
        cells = [one.measure.name, *one.values, one.trend, one.note, one.measure.definition]
        page.put_row(
            row, 0, cells, [styles.TEXT, *[look] * last, trend_look(one.trend), HELP, HELP]
        )
        row += 1
    page.put_across(row, 0, last + 4, ALTMAN_TERMS, HELP)
    page.put_row(row + 1, 0, ["Line items", *[None] * (last + 3)], _GROUP)
    looks = [styles.TEXT, *[figure_look("amount", accounts)] * last]
    found = [key for key in ITEMS if key in accounts.sources]
    for number, key in enumerate(found, row + 2):
        page.put_row(number, 0, [ITEMS[key].name, *accounts[key].tolist()], looks)
    faults = [fault for place in sorted(accounts.faults) for fault in accounts.faults[place]]
    if faults:
        row += len(found) + 2
        title = "Years that cannot be rated, and take no part in trends"
        page.put_row(row, 0, [title, *[None] * (last + 3)], _GROUP)
        for number, fault in enumerate(dict.fromkeys(faults), row + 1):
            page.put_across(number, 0, last + 4, fault, HELP.but(colour=styles.RED.colour))
    return page


def _width(figures: Figures) -> float:
    amounts = (abs(one) for values in figures.accounts.amounts.values() for one in values.tolist())
    return max(len(f"-{max((one for one in amounts if one == one), default=0):,.0f}") + 4, 12)
