"""What the validate and monitor commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell import CreditcellError
from creditcell_addin.cli import DONE, SOME_UNSCORED
from creditcell_addin.cli import options as shared

if TYPE_CHECKING:
    from creditcell import Model, RatingScale
    from creditcell.table import Table
    from creditcell.validation.monitor import Monitoring
    from creditcell.validation.validate import Validation


def configure(parser: ArgumentParser) -> None:
    shared.add_data(parser)
    parser.add_argument("--model", type=Path, help="a model file; default: the workbook's own")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="REPORT.xlsx", help="default: a new file beside DATA"
    )
    shared.add_scale(parser)
    parser.add_argument(
        "--weights",
        metavar="COLUMN",
        help="how many loans each row stands for; default: training's column, if it is there",
    )
    parser.add_argument("--period", metavar="COLUMN", help="also report by these dates or periods")
    parser.add_argument(
        "--protected",
        action="append",
        default=[],
        metavar="COLUMN",
        help="check fairness by this column too",
    )


def report_path(options: Namespace, label: str) -> Path:
    from creditcell_addin.reports import check_report_path

    path = check_report_path(shared.destination(options, label, ".xlsx"))
    if options.scale and options.scale.resolve() == path.resolve():
        raise CreditcellError(f"{path} is the rating scale: choose another output file.")
    return path


def read(options: Namespace, outcomes: bool = False) -> tuple["Model", "Table", "RatingScale"]:
    """With `outcomes`, the table is the one that has the outcome column too."""
    from creditcell import load
    from creditcell_addin.files.fetching import is_workbook
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.lending.policy import choose_scale
    from creditcell_addin.lending.workbook_model import workbook_model
    from creditcell_addin.reports.reading import with_earlier_results
    from creditcell_addin.sheets.finding import find_table

    if not (options.model or is_workbook(options.data)):
        raise CreditcellError("Name the model file with --model.")
    model = load(options.model) if options.model else None
    stated = shared.conventions(options)
    book = open_book(options.data, stated)
    model = model or workbook_model(book)
    wanted = list(model.input_names)
    if outcomes and (options.target or not model.development.derivation):
        wanted.append(options.target or model.development.target)
    found = find_table(
        book, wanted, options.sheet, stated, book.implied.otherwise(model.conventions)
    )
    scale, which = choose_scale(shared.scale(options), book, model)
    print(*found.remarks, which, sep="\n")
    return model, with_earlier_results(book, found), scale


def finish(assessment: "Validation | Monitoring", path: Path, options: Namespace) -> int:
    from creditcell_addin.reports import write_report

    write_report(assessment, path, options.data.name)
    print("", assessment.summary(), "", f"Wrote {path}", sep="\n")
    return SOME_UNSCORED if assessment.sample.unscored else DONE
