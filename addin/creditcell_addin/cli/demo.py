"""Train a scorecard on synthetic loans, and write workbooks that show it at work."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell import CreditcellError
from creditcell.atomic import replacing, unused_path
from creditcell.wording import aligned
from creditcell_addin.cli import DONE

if TYPE_CHECKING:
    from creditcell import Model

_USUAL_FOLDER = "creditcell-demo"
_FIRST = "start-here.xlsx"
FILES = {
    "history.csv": "past loans, with the outcome in `default`",
    "loans.json": "the scorecard trained on them",
    "applicants.csv": "new applicants, for you to score",
    "loan-book.xlsx": "a loan book after two month-end reviews",
    "loan-book-audit": "the record of those reviews",
    "applicant-form.xlsx": "a form that calls the add-in (after `creditcell install`)",
    "self-test.xlsx": "PASS or FAIL for each of the add-in's functions, in your own Excel",
    "company.xlsx": "a company's statements to type over, for `creditcell company`",
    "lambdas.xlsx": "=CREDIT_PD() with no add-in, for Excel 365, 2024 or the web",
    _FIRST: "the model as ordinary formulas, for any Excel or LibreOffice",
}


def configure(parser: ArgumentParser) -> None:
    about = f"where the files go; default: a new folder, {_USUAL_FOLDER}"
    parser.add_argument("folder", type=Path, nargs="?", metavar="DIR", help=about)


def run(options: Namespace) -> int:
    folder = _prepared(options.folder)

    from creditcell_addin.demo.applicants import new_applicants
    from creditcell_addin.demo.borrowers import past_loans
    from creditcell_addin.demo.lender import trained

    history = past_loans()
    for name, rows in (("history.csv", history), ("applicants.csv", new_applicants())):
        with replacing(folder / name) as file:
            rows.to_csv(file, index=False, float_format="%.10g", lineterminator="\n")
    model = trained(history)
    model.save(model_file := folder / "loans.json")
    print(model.summary(), flush=True)
    _write_workbooks(folder, model, model_file)
    listing = aligned([("", name, about) for name, about in FILES.items()], "<<<")
    print("", f"Wrote to {folder}, all from synthetic data:", *listing, sep="\n")
    print(f"\nOpen {folder / _FIRST}, change the income, and watch the PD move.")
    return DONE


def _prepared(folder: Path | None) -> Path:
    """A folder that exists, and has none of the demo's files."""
    folder = folder or unused_path(Path(), _USUAL_FOLDER, "")
    for name in FILES:
        if os.path.lexists(folder / name):
            raise CreditcellError(f"{folder / name} exists already: choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CreditcellError(f"The folder {folder} cannot be made: {error.strerror}.") from None
    return folder


def _write_workbooks(folder: Path, model: "Model", model_file: Path) -> None:
    from creditcell_addin.companies.fill_in import write_fill_in
    from creditcell_addin.demo.applicants import write_embedded, write_form
    from creditcell_addin.demo.loan_book import write_loan_book
    from creditcell_addin.demo.self_test import self_test
    from creditcell_addin.files.saving import write_workbook

    write_loan_book(folder / "loan-book.xlsx", model, model_file)
    write_form(folder / "applicant-form.xlsx", model, model_file)
    write_workbook(folder / "self-test.xlsx", self_test(model, model_file.name))
    write_fill_in(folder / "company.xlsx")
    write_embedded(folder / "lambdas.xlsx", model, model_file, classic=False)
    write_embedded(folder / _FIRST, model, model_file, classic=True)
