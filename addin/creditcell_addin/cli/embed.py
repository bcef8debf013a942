"""Put a model into a workbook as formulas, which score with nothing installed.

The workbook gains the model's sheets, a check sheet, live result columns and functions such as
CREDIT_PD, and keeps all that it holds. Formats other than .xlsx and .xlsm give a new .xlsx.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from creditcell_addin.cli import options as shared


def configure(parser: ArgumentParser) -> None:
    shared.add_data(parser, "WORKBOOK")
    parser.add_argument("--model", type=Path, help="a model file; default: the workbook's own")
    parser.add_argument(
        "--classic",
        action="store_true",
        help="ordinary formulas in place of LAMBDAs, for Excel 2016 to 2021 and LibreOffice",
    )
    shared.add_output(parser)


def run(options: Namespace) -> int:
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.files.saving import saved_suffix
    from creditcell_addin.formulas.saving import save_embedded
    from creditcell_addin.lending.workbook_model import workbook_model_path

    stated = shared.conventions(options)
    book = open_book(options.data, stated)
    output = shared.destination(options, "embedded", saved_suffix(book))
    model_file = options.model or workbook_model_path(book)
    change = save_embedded(book, model_file, output, options.sheet, options.classic, stated)
    return shared.finish(change, output)
