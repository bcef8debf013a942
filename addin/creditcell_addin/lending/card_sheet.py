"""The sheet that shows the workbook's model, and making a model the workbook's own."""

import re
from pathlib import Path

from creditcell import describe
from creditcell.model import Model
from creditcell.wording import quoted
from creditcell_addin.lending.policy import policy_cells
from creditcell_addin.lending.workbook_model import has_embedded, point_at
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.book import Book, named_value, text_formula
from creditcell_addin.sheets.edits import Change, DefineName, Edit
from creditcell_addin.sheets.marks import PREFIX, own_sheet, put_own_page, sheet_for
from creditcell_addin.sheets.page import Page
from creditcell_addin.sheets.styles import Style

_ROLE = "card"
_SHOWN = PREFIX + "card_model"
_FEWEST_COLUMNS = 5


def adopt(book: Book, model: Model, model_file: Path) -> Change:
    sheet = sheet_for(book, _ROLE, "Scorecard")
    policy = policy_cells(book, model.scale)
    folder = book.path.parent if book.path else None
    edits = [*card_sheet(sheet, model, True), *policy.edits, *point_at(book, model_file, folder)]
    lines = [f"Sheet {quoted(sheet)} shows the model, and {quoted(policy.sheet)} its grades."]
    if has_embedded(book):
        lines.append("The workbook's formulas still use the embedded model: embed the new one.")
    return Change(edits, lines)


def updated_card(book: Book, model: Model) -> list[Edit]:
    """Rewrite the sheet, if there is one and it shows another model."""
    if not own_sheet(book, _ROLE) or named_value(book, _SHOWN) == model.id:
        return []
    return card_sheet(sheet_for(book, _ROLE, "Scorecard"), model)


def card_sheet(sheet: str, model: Model, activate: bool = False) -> list[Edit]:
    page = Page(sheet, widths={0: 26, 1: 30})
    listings = describe.tables(model)
    span = max(_FEWEST_COLUMNS, *(len(listing.headings) for listing in listings))
    page.put_title(model.name, "A picture of the model file. Editing it changes no result.")
    row = 3
    for label, text in describe.facts(model):
        page.put(row, 0, label, styles.LABEL)
        page.put_across(row, 1, span - 1, text)
        row += 1
    for listing in listings:
        page.put(row + 1, 0, listing.title, styles.SECTION)
        looks = list(map(style_of, listing.formats))
        row = page.put_table(row + 2, 0, listing.headings, listing.rows, looks).bottom + 1
    left_out = [
        (one.column, f"{describe.CAUSES[one.cause]}: {one.why}") for one in describe.left_out(model)
    ]
    remarks = [("", remark) for remark in model.development.remarks]
    for title, lines in (("Left out", left_out), ("Worth knowing", remarks)):
        if lines:
            page.put(row + 1, 0, title, styles.SECTION)
            row += 2
        for label, text in lines:
            if label:
                page.put(row, 0, label, styles.PLAIN.but(wrap=True))
            page.put_across(row, bool(label), span - bool(label), text)
            row += 1
    shown = DefineName(_SHOWN, text_formula(model.id), hidden=True)
    return [*put_own_page(page, _ROLE, activate), shown]


def style_of(spec: str) -> Style:
    """The style for a column that Python would format with `spec`.

    >>> [style_of(spec).number_format for spec in (",.0f", ".1%", ".3f", ".4g")]
    ['#,##0', '0.0%', '0.000', 'General']
    """
    if not (parts := re.fullmatch(r"\+?(,?)\.(\d+)([f%])", spec)):
        return styles.NUMBER if spec else styles.TEXT
    decimals = ("." + "0" * int(parts[2])).rstrip(".")
    code = ("#,##0" if parts[1] else "0") + decimals + parts[3].strip("f")
    return styles.NUMBER.but(number_format=code)
