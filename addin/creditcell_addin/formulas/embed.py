"""Putting a model into a workbook: its sheets, its functions and live result columns."""

from collections.abc import Mapping
from itertools import product

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.scorecard import Scorecard
from creditcell.table import Table
from creditcell.wording import quoted
from creditcell_addin.formulas.check import CHECK, VERDICT, check_page
from creditcell_addin.formulas.clashes import addin_remarks, is_ours, refuse_taken_names
from creditcell_addin.formulas.compiled import Compiled, title_of
from creditcell_addin.formulas.functions import HELP
from creditcell_addin.formulas.grades import NUMERIC_ROLES, Policy
from creditcell_addin.formulas.live_columns import live_columns
from creditcell_addin.formulas.results import (
    Borrower,
    result_formulas,
    result_headings,
    result_values,
)
from creditcell_addin.formulas.syntax import OURS, Names, stored
from creditcell_addin.lending.card_sheet import updated_card
from creditcell_addin.lending.policy import NAME as POLICY_NAME
from creditcell_addin.lending.policy import PolicyCells, choose_scale, policy_cells
from creditcell_addin.lending.workbook_model import EMBEDDED
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.book import Book, named_area, named_value, text_formula
from creditcell_addin.sheets.edits import Change, DefineName, Edit
from creditcell_addin.sheets.marks import put_own_page, sheet_for
from creditcell_addin.sheets.page import Formula

_MODEL, _INPUTS, _CHECK = "embedded_model", "embedded_inputs", "embedded_check"


def embed(book: Book, model: Model, where: str | None = None, classic: bool = False) -> Change:
    """`where` picks a table, as for scoring. Tables that have results already become live too."""
    return Embedding(book, model, classic).change(where)


class Embedding:
    def __init__(self, book: Book, model: Model, classic: bool = False) -> None:
        if classic and not isinstance(model.predictor, Scorecard):
            raise CreditcellError(
                f"Only a scorecard has classic formulas, and {model.name} is of the kind "
                f"{model.development.kind}: embed it as LAMBDAs, without --classic."
            )
        self._book, self._classic = book, classic
        scale, self._source = choose_scale(None, book, model)
        self._policy = cells = policy_cells(book, scale)
        if not cells.edits:
            _refuse_unreadable(book, cells, len(scale.grades))
        policy = Policy(scale, _heading_rows(book, cells), _anchors(cells), cells.percent)
        sheets = sheet_for(book, _MODEL, title_of(model)), sheet_for(book, _INPUTS, "Model inputs")
        self._compiled = Compiled(model, policy, *sheets)

    @property
    def headings(self) -> list[str]:
        """Those of one borrower's results."""
        return result_headings(self._compiled, self._classic)

    def form(
        self, labels: Area, cells: Mapping[str, object], results: Mapping[str, Area]
    ) -> dict[str, Formula]:
        """The formulas of a form, with a cell in `results` for each of `headings`.

        `cells` has what is typed beside each label, in the next column and in the labels' order.
        """
        values = labels.column(1)
        table = Table(
            tuple(cells),
            [[cell] for cell in cells.values()],
            lambda _, place: Area.at(values.top + place, values.left).a1,
        )
        places = map(table.find, self._compiled.model.input_names)
        inputs = [Area.at(values.top + place, values.left) for place in places]
        borrower = Borrower(labels, values, inputs, results)
        formulas = result_formulas(self._compiled, borrower, self._classic)
        answers = result_values(self._compiled, table, self._classic)
        return {heading: Formula(text, answers[heading][0]) for heading, text in formulas.items()}

    def change(self, where: str | None = None) -> Change:
        book, compiled = self._book, self._compiled
        model = compiled.model
        check = check_page(sheet_for(book, _CHECK, "Model check"), compiled, self._classic)
        names = compiled.ranges | {CHECK: VERDICT.on(check.name)}
        # The user's formulas may call the functions of an earlier embedding, so these stay.
        functions = not self._classic or is_ours(book, "CREDIT_PD")
        if functions:
            names |= compiled.functions()
        edits: list[Edit] = [
            *self._policy.edits,
            *put_own_page(compiled.page, _MODEL),
            *put_own_page(compiled.inputs.page, _INPUTS),
            *put_own_page(check, _CHECK),
            *updated_card(book, model),
            *_definitions(book, names),
            DefineName(EMBEDDED, text_formula(model.id), hidden=True),
        ]
        lines = [
            self._source,
            f"Sheet {quoted(compiled.page.name)} holds the model, {quoted(self._policy.sheet)} its "
            f"grades, and {quoted(check.name)} says whether your spreadsheet gets it right.",
        ]
        if not self._classic:
            lines.append(
                "CREDIT_PD and the other functions now work in Excel 365, 2024 and on the web. "
                "For older versions and LibreOffice, embed classic formulas."
            )
        if (earlier := named_value(book, EMBEDDED)) and earlier != model.id:
            lines.append(
                f"Model {model.id} has replaced {earlier}. Excel recalculates your own formulas on "
                "opening; in LibreOffice, press Ctrl+Shift+F9."
            )
        lines += addin_remarks(book, names)
        return live_columns(book, compiled, where, self._classic) + Change(edits, lines)


def _refuse_unreadable(book: Book, cells: PolicyCells, grades: int) -> None:
    """Formulas are stricter about a policy than Python is."""
    if len(cells.area.rows) > grades:
        raise CreditcellError(
            f"The policy in {cells.sheet}!{cells.area.a1} has an empty row between its grades, "
            "which formulas cannot pass over: delete it."
        )
    grid = book.grid(cells.sheet)
    numbers = [cells.columns[role] for role in NUMERIC_ROLES if role in cells.columns]
    for row, column in product(cells.area.rows, numbers):
        if isinstance(cell := grid.cell(row, column), str) and cell:
            raise CreditcellError(
                f"{cells.sheet}!{address(row, column)} holds the text {quoted(cell)}, which "
                "formulas cannot read: retype it as a number."
            )


def _heading_rows(book: Book, cells: PolicyCells) -> int:
    named = named_area(book, POLICY_NAME)
    return cells.area.top - named[1].top if named else 1


def _anchors(cells: PolicyCells) -> dict[str, str]:
    """The heading's row if there is one, since a grade's row may be deleted."""
    row = max(cells.area.top - 1, 0)
    return {role: Area.at(row, column).on(cells.sheet) for role, column in cells.columns.items()}


def _definitions(book: Book, names: Names) -> list[DefineName]:
    refuse_taken_names(book, names)
    wanted = {name.lower() for name in names}
    earlier = (name for name in book.names if name.startswith(OURS) and is_ours(book, name))
    return [DefineName(name, None) for name in earlier if name.lower() not in wanted] + [
        DefineName(name, stored(text), comment=HELP.get(name, "")) for name, text in names.items()
    ]
