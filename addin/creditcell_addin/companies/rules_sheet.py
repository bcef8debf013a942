"""The sheet of rules. Once it is written it is the user's, and is only read."""

from creditcell.companies.rules import HEADINGS, RULES, Rules, read_rules
from creditcell_addin.companies import RULES_ROLE
from creditcell_addin.companies.entries import HELP, TYPED_TEXT
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.marks import own_sheet
from creditcell_addin.sheets.page import Page

_HEADER_ROW = 3
_FORMATS = {"threshold": "#,##0", "notches": "0", "share": "0.0%"}


def rules_in(book: Book) -> Rules:
    """Those of the workbook's rules sheet, or else of its first sheet."""
    sheet = own_sheet(book, RULES_ROLE) or book.sheets[0]
    grid = book.grid(sheet)
    return read_rules(grid.rows(), lambda row, column: f"{sheet}!{grid.address(row, column)}")


def rules_page(sheet: str, rules: Rules) -> Page:
    page = Page(sheet, frozen=(_HEADER_ROW + 1, 0), widths={0: 38, 1: 44, 2: 14, 3: 66})
    page.put_title(
        "Company rules",
        "These are judgement, not statistics: make them your own. Add a row for another case; "
        "delete a rule's rows to turn it off.",
    )
    heading = styles.HEADING.but(align="left", indent=1)
    looks = [heading, heading, heading.but(align="right"), heading]
    page.put_row(_HEADER_ROW, 0, [*HEADINGS, "About"], looks)
    before = ""
    for row, (key, case, value) in enumerate(rules.rows, _HEADER_ROW + 1):
        rule = RULES[key]
        case_look = TYPED_TEXT.but(number_format="0.0#%" if key == "limit_by_pd" else "General")
        looks = [
            styles.TEXT if key != before else styles.TEXT.but(colour=styles.GREY),
            styles.TEXT if rule.case == "none" else case_look,
            TYPED_TEXT.but(align="right", number_format=_FORMATS[rule.value]),
            HELP,
        ]
        page.put_row(row, 0, [rule.name, case, value, rule.help * (key != before)], looks)
        before = key
    page.landscape = True
    return page
