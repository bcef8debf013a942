"""A form for statements that exist only on paper."""

import datetime as dt
from pathlib import Path

from creditcell.companies.facts import FACTS
from creditcell.companies.items import ITEMS
from creditcell.companies.rules import DEFAULT_RULES
from creditcell.companies.units import SCALES
from creditcell_addin.companies import FACTS_ROLE, RULES_ROLE
from creditcell_addin.companies.entries import HELP, TYPED_AMOUNT, TYPED_TEXT
from creditcell_addin.companies.facts_sheet import Answers, facts_page
from creditcell_addin.companies.rules_sheet import rules_page
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import Edit, PutPage
from creditcell_addin.sheets.marks import put_own_page
from creditcell_addin.sheets.page import Button, Choices, Page

_ABOUT = {"company": "Synthetic Tools Ltd", "currency": "GBP", "unit": "thousands"}
_YEAR_ENDS = [dt.date(year, 3, 31) for year in range(2023, 2027)]
_STATEMENTS: dict[str, dict[str, tuple[tuple[int | None, ...], str]]] = {
    "Balance sheet": {
        "cash": ((610, 740, 520, 690), "And its equivalents, but no financial investments."),
        "receivables": ((1480, 1620, 1910, 2050), "From customers."),
        "inventory": ((1190, 1260, 1480, 1530), ""),
        "current_assets": ((3390, 3740, 4050, 4420), ""),
        "intangibles": ((320, 290, 260, 230), "With goodwill."),
        "total_assets": ((5860, 6240, 6910, 7290), ""),
        "payables": ((1020, 1090, 1340, 1390), "To suppliers."),
        "accrued": ((310, 340, 380, 420), ""),
        "current_liabilities": ((1790, 1880, 2260, 2330), ""),
        "debt": ((1650, 1530, 1720, 1560), "Loans, overdrafts and finance leases."),
        "total_liabilities": ((3270, 3250, 3700, 3630), "Without equity."),
        "retained_earnings": ((2090, 2490, 2710, 3160), "A deficit is negative."),
        "equity": ((2590, 2990, 3210, 3660), "With any minority interests."),
        "market_value": ((None,) * 4, "For a listed company. Only Altman's Z uses it."),
    },
    "Income statement": {
        "revenue": ((9400, 10150, 10820, 11900), ""),
        "cost_of_sales": ((6490, 6950, 7680, 8210), ""),
        "depreciation": ((340, 360, 410, 430), ""),
        "ebit": ((690, 820, 590, 930), "Operating profit. A loss is negative."),
        "interest": ((105, 100, 125, 120), ""),
        "pretax_profit": ((585, 720, 465, 810), ""),
        "tax": ((111, 180, 116, 203), ""),
        "net_income": ((474, 540, 349, 607), ""),
    },
    "Cash flow statement": {
        "operating_cash_flow": ((720, 780, 510, 930), ""),
        "capital_spending": ((380, 390, 770, 440), "On property, plant and equipment."),
    },
}
_GROUP = styles.TEXT.but(bold=True, colour=styles.NAVY, fill=styles.MIST)
_HEADER_ROW = 7


def fill_in_workbook() -> list[Edit]:
    """The form, filled in for a synthetic company, with its facts and rules."""
    return [
        PutPage(statements_page("Statements", example=True), activate=True),
        *put_own_page(facts_page("Company facts", Answers(), DEFAULT_RULES), FACTS_ROLE),
        *put_own_page(rules_page("Company rules", DEFAULT_RULES), RULES_ROLE),
    ]


def write_fill_in(path: Path) -> None:
    from creditcell_addin.files.saving import write_workbook

    write_workbook(path, fill_in_workbook())


def statements_page(sheet: str, example: bool) -> Page:
    def entry(value: object) -> object:
        return value if example else None

    page = Page(sheet, frozen=(_HEADER_ROW + 1, 1), one_page=True)
    page.widths |= dict.fromkeys(range(1, 5), 14) | {0: 33, 5: 48}
    start = "Clear the shaded cells, which are synthetic, and type" if example else "Type"
    page.put_title(
        "Financial statements",
        f"{start} your own. The bold lines are needed. 0 means nil, and a blank means unknown.",
    )
    for row, (key, value) in enumerate(_ABOUT.items(), 3):
        page.put(row, 0, FACTS[key].name, styles.LABEL.but(indent=1, align="left"))
        page.put_across(row, 1, 2, entry(value), TYPED_TEXT)
    page.choices.append(Choices(Area.at(5, 1), tuple(SCALES)))
    page.buttons.append(Button("Rate company", "Creditcell_rate_company", Area(3, 4, 4, 4)))
    heading = styles.HEADING.but(align="left", indent=1)
    date = TYPED_AMOUNT.but(number_format="yyyy-mm-dd", bold=True)
    page.put_row(_HEADER_ROW, 0, ["Year end", *map(entry, _YEAR_ENDS)], [heading, *[date] * 4])
    row = _HEADER_ROW
    for title, lines in _STATEMENTS.items():
        page.put_row(row := row + 1, 0, [title, *[None] * 5], _GROUP)
        for key, (amounts, about) in lines.items():
            label = styles.TEXT.but(bold=ITEMS[key].role == "needed")
            cells = [ITEMS[key].name, *map(entry, amounts), about]
            page.put_row(row := row + 1, 0, cells, [label, *[TYPED_AMOUNT] * 4, HELP])
    return page
