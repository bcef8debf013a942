"""The workbooks that assess applicants: through the add-in, or by formulas alone."""

from pathlib import Path

import pandas as pd

from creditcell.model import Model
from creditcell.results import REASONS, headings_of
from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.demo.form import SHEET, Form
from creditcell_addin.demo.lender import table_page
from creditcell_addin.files.opening import open_book
from creditcell_addin.files.saving import save_book, write_workbook
from creditcell_addin.formulas.embed import Embedding
from creditcell_addin.lending import policy, workbook_model
from creditcell_addin.lending.card_sheet import card_sheet
from creditcell_addin.sheets.edits import PutPage
from creditcell_addin.sheets.page import Formula, Page

_TABLE = "Applications"
_ROWS_ON_SHOW = 25


def new_applicants() -> pd.DataFrame:
    return borrowers(200, 5, 300_001).drop(columns="age")


def write_form(path: Path, model: Model, model_file: Path) -> None:
    """Its cells call the add-in's functions."""
    headings = headings_of(model, model.scale)
    form = Form(model, headings)
    given = f"{form.labels.column(1).fixed},{form.labels.fixed},{workbook_model.NAME}"
    texts = {
        "PD": f"CREDIT_PD({given})",
        "Score": f"CREDIT_SCORE({given})",
        "Rating": f"CREDIT_RATING({form.results['PD'].a1},{policy.NAME})",
        "Note": f"CREDIT_NOTE({given})",
        "Decision": f"CREDIT_DECISION({given},{policy.NAME})",
    }
    for number, heading in enumerate(REASONS, 1):
        texts[heading] = f"INDEX(CREDIT_REASONS({given}),{number})"
    for heading in ("Rate", "Limit"):
        number = headings.index(heading) + 1
        texts[heading] = f"INDEX(CREDIT_RESULTS({given},{policy.NAME}),{number})"
    answers = model.score(pd.DataFrame([form.cells])).iloc[0]
    formulas = {heading: Formula(text, answers[heading]) for heading, text in texts.items()}
    about = "Change a shaded cell. Needs the creditcell add-in, in Excel for Windows."
    edits = [
        *form.pages(formulas, about),
        *policy.policy_sheet("Policy", model.scale).edits,
        *card_sheet("Scorecard", model),
        *workbook_model.model_page("Credit model", model_file.name),
    ]
    write_workbook(path, edits)


def write_embedded(path: Path, model: Model, model_file: Path, classic: bool) -> None:
    about = "Synthetic data. The results on the right are formulas: edit a row, or add one."
    table, _ = table_page(_TABLE, _TABLE, about, new_applicants().head(_ROWS_ON_SHOW))
    write_workbook(path, [PutPage(Page(SHEET)), PutPage(table)])

    book = open_book(path)
    embedding = Embedding(book, model, classic)
    form = Form(model, embedding.headings)
    needs = "nothing installed" if classic else "Excel 365, 2024 or the web, and nothing else"
    pages = form.pages(
        embedding.form(form.labels, form.cells, form.results),
        f"Change a shaded cell: try an income of 20,000. This workbook needs {needs}.",
    )
    pointer = workbook_model.point_at(book, model_file, path.parent)
    save_book(book, [*pages, *embedding.change(_TABLE).edits, *pointer], path)
