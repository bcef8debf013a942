"""Train a scorecard on synthetic loans, and write workbooks that show it at work."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell import CreditcellError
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
    "lambdas.xlsx": "=CREDIT_PD() with no add-in, for Excel 365, 2024 or the web",
    _FIRST: "the model as ordinary formulas, for any Excel or LibreOffice",
}


def configure(parser: ArgumentParser) -> None:
    about = f"where the files go; default: a new folder, {_USUAL_FOLDER}"
    parser.add_argument("folder", type=Path, nargs="?", metavar="DIR", help=about)


def run(options: Namespace) -> int:
    folder = _prepared(options.folder)

    from creditcell.atomic import replacing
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
    for name, write in _workbooks().items():
        write(folder / name, model, model_file)
    print(
        "", f"Wrote to {folder}:", *aligned([("", *one) for one in FILES.items()], "<<<"), sep="\n"
    )
    print(f"\nOpen {folder / _FIRST}, change the income, and watch the PD move.")
    return DONE


def _prepared(folder: Path | None) -> Path:
    """A folder that exists, and has none of the demo's files."""
    if folder is None:
        names = (_USUAL_FOLDER + f"-{number}" * (number > 1) for number in count(1))
        folder = Path(next(name for name in names if not os.path.lexists(name)))
    for name in FILES:
        if os.path.lexists(folder / name):
            raise CreditcellError(f"{folder / name} exists already: choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CreditcellError(f"The folder {folder} cannot be made: {error.strerror}.") from None
    return folder


def _workbooks() -> dict[str, Callable[[Path, "Model", Path], None]]:
    from creditcell_addin.demo.applicants import write_embedded, write_form
    from creditcell_addin.demo.loan_book import write_loan_book

    return {
        "applicant-form.xlsx": write_form,
        "lambdas.xlsx": partial(write_embedded, classic=False),
        _FIRST: partial(write_embedded, classic=True),
        "loan-book.xlsx": write_loan_book,
    }
