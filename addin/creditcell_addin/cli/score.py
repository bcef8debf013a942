"""Add PD, score, rating and reasons to every borrower in a file.

An .xlsx or .xlsm workbook keeps all that it holds. CSV and Parquet keep their format, unless the
output is named .xlsx. Other formats give a new .xlsx.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell import CreditcellError
from creditcell_addin.cli import options as shared
from creditcell_addin.progress import Advance, progress

if TYPE_CHECKING:
    from creditcell_addin.files.fetching import Fetched
    from creditcell_addin.sheets.edits import Change


def configure(parser: ArgumentParser) -> None:
    shared.add_data(parser)
    parser.add_argument("--model", type=Path, help="a model file; default: the workbook's own")
    shared.add_scale(parser)
    shared.add_output(parser)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler, for a folder of Parquet files"
    )


def run(options: Namespace) -> int:
    from creditcell_addin.files.fetching import fetch, is_workbook

    if options.scheduler and not options.data.is_dir():
        raise CreditcellError("--scheduler is for a folder of Parquet files.")
    if str(options.model) == "company":
        raise CreditcellError("The company model reads statements: use creditcell company.")
    with progress("Scoring", 1) as advance:
        if is_workbook(options.data) or (options.output and is_workbook(options.output)):
            source = fetch(options.data, load_ahead=not options.sheet)
            change, output = _score_workbook(source, options, advance)
        elif options.sheet:
            raise CreditcellError(f"{options.data} has no sheets: leave out --sheet.")
        elif options.model:
            change, output = _score_in_chunks(options, advance)
        else:
            raise CreditcellError("Name the model file with --model.")
    return shared.finish(change, output)


def _score_workbook(
    source: "Fetched", options: Namespace, advance: Advance
) -> tuple["Change", Path]:
    from creditcell import load
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.files.saving import save_book, saved_suffix
    from creditcell_addin.lending.card_sheet import updated_card
    from creditcell_addin.lending.scoring import score_table
    from creditcell_addin.lending.workbook_model import point_at, workbook_model_path
    from creditcell_addin.sheets.finding import find_header

    stated, scale = shared.conventions(options), shared.scale(options)
    book = open_book(source, stated)
    output = shared.destination(options, "scored", saved_suffix(book))
    model_file = options.model or workbook_model_path(book)
    model = load(model_file)
    header = find_header(book, model.input_names, options.sheet)
    advance(0.5)
    change = score_table(book, header, model, scale, stated, book.implied, not options.in_place)
    advance(0.1)
    edits = [*change.edits, *updated_card(book, model), *point_at(book, model_file, output.parent)]
    save_book(book, edits, output, lambda share: advance(0.4 * share))
    return change, output


def _score_in_chunks(options: Namespace, advance: Advance) -> tuple["Change", Path]:
    from creditcell import load

    model, scale = load(options.model), shared.scale(options)
    source, stated = options.data, shared.conventions(options)
    if source.is_dir():
        from creditcell_addin.large.cluster import score_folder

        output = shared.destination(options, "scored", "")
        return score_folder(
            source, output, model, scale, stated, advance, options.scheduler
        ), output
    from creditcell_addin.large.scoring import score_file, suffix_of

    output = shared.destination(options, "scored", suffix_of(source))
    return score_file(source, output, model, scale, stated, advance), output
