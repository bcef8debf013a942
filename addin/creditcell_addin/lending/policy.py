"""The lending policy: a range named CreditPolicy, on a sheet that the analyst edits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import DECISIONS, RatingScale
from creditcell.scale_table import ScaleTable
from creditcell.wording import quoted
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.book import Book, name_formula, named_area
from creditcell_addin.sheets.edits import DefineName, Edit
from creditcell_addin.sheets.marks import free_sheet_name, put_own_page
from creditcell_addin.sheets.page import Choices, Highlight, Page

NAME = "CreditPolicy"
DECISION_COLOURS = dict(zip(DECISIONS, (styles.GREEN, styles.AMBER, styles.RED)))

_COLUMNS = {
    "name": ("Grade", "General"),
    "upper": ("PD up to", "0.00##%"),
    "decision": ("Decision", "General"),
    "rate": ("Rate", "0.00%"),
    "limit": ("Limit", "#,##0"),
}
_HEADER_ROW = 4


@dataclass(frozen=True)
class PolicyCells:
    sheet: str
    area: Area
    """The grades' rows."""
    columns: Mapping[str, int]
    """The sheet's column for each of name, upper, decision, rate and limit that it has."""
    percent: bool = False
    """Whether the bounds are typed as 2.5 for 2.5%."""
    edits: Sequence[Edit] = ()


def _policy_table(book: Book) -> tuple[str, Area, ScaleTable] | None:
    if name_formula(book, NAME) is None:
        return None
    if not (found := named_area(book, NAME)):
        raise CreditcellError(
            f"The name {NAME} points at no cells: give it the policy's range again, or delete it "
            "to use the model's own scale."
        )
    sheet, area = found
    rows: Any = book.grid(sheet).block(area)
    return (
        sheet,
        area,
        ScaleTable(
            rows, lambda row, column: f"{sheet}!{address(area.top + row, area.left + column)}"
        ),
    )


def policy_of(book: Book) -> RatingScale | None:
    found = _policy_table(book)
    return found[2].scale() if found else None


def choose_scale(
    given: RatingScale | None, book: Book | None, model: Model
) -> tuple[RatingScale, str]:
    """The scale and policy in force, and a line that says where they came from."""
    if given:
        scale, source = given, "as given"
    elif book and (found := _policy_table(book)):
        scale, source = found[2].scale(), f"from sheet {quoted(found[0])}"
    else:
        scale, source = model.scale, "from the model"
    return scale, f"{'Scale and policy' if scale.has_policy else 'Rating scale'}: {source}."


def policy_cells(book: Book, scale: RatingScale) -> PolicyCells:
    """Where the book's policy is. If it has none, the edits add a sheet for `scale`."""
    if not (found := _policy_table(book)):
        return policy_sheet(free_sheet_name(book, "Policy"), scale)
    sheet, area, table = found
    rows = area._replace(top=area.top + table.rows[0], bottom=area.top + table.rows[-1])
    columns = {role: area.left + place for role, place in table.places.items()}
    return PolicyCells(sheet, rows, columns, table.in_percent)


def policy_sheet(sheet: str, scale: RatingScale) -> PolicyCells:
    page = Page(sheet, frozen=(_HEADER_ROW + 1, 0), widths=dict.fromkeys(range(5), 16))
    page.put_title("Lending policy", "Edit the shaded cells. Functions and buttons follow them.")
    remark = (
        "A grade holds the PDs above the bound before it, up to and including its own. Give every "
        "grade a decision, or none. To add a grade, insert a row between two others."
    )
    page.put_across(2, 0, len(_COLUMNS), remark, styles.REMARK)
    looks = [
        styles.ENTRY.but(
            number_format=code, align="left" if code == "General" else "right", indent=1
        )
        for _, code in _COLUMNS.values()
    ]
    rows = [(one.name, one.pd_up_to, one.decision, one.rate, one.limit) for one in scale.grades]
    area = page.put_table(
        _HEADER_ROW, 0, [heading for heading, _ in _COLUMNS.values()], rows, looks
    )
    page.choices.append(Choices(area.column(2), DECISIONS))
    page.highlights += decision_highlights(area.column(2))
    name = DefineName(NAME, area._replace(top=_HEADER_ROW).on(sheet))
    columns = {role: place for place, role in enumerate(_COLUMNS)}
    return PolicyCells(sheet, area, columns, edits=[*put_own_page(page, "policy"), name])


def decision_highlights(area: Area) -> list[Highlight]:
    first = address(area.top, area.left)
    return [Highlight(area, f'{first}="{word}"', look) for word, look in DECISION_COLOURS.items()]
