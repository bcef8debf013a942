"""Rescore a workbook's tables, and hold the month-end review.

With an identifier column, chosen once, each refresh compares every borrower with the previous
date, follows the Overrides sheet, writes a page for the committee and keeps an audit record.
"""

import datetime as dt
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell_addin.cli import options as shared
from creditcell_addin.progress import progress

if TYPE_CHECKING:
    from creditcell_addin.files.fetching import Fetched


def configure(parser: ArgumentParser) -> None:
    shared.add_data(parser, "WORKBOOK", "a workbook that was scored before")
    parser.add_argument("--id", metavar="COLUMN", help="the column that identifies a borrower")
    parser.add_argument("--as-of", type=shared.date, metavar="DATE", help="default: today")
    parser.add_argument("--by", metavar="NAME", help="who is refreshing; default: your login name")
    parser.add_argument("--model", type=Path, help="make this file the workbook's model")
    shared.add_output(parser)


def run(options: Namespace) -> int:
    from creditcell_addin.files.fetching import fetch

    return _refresh(fetch(options.data, load_ahead=True), options)


def _refresh(source: "Fetched", options: Namespace) -> int:
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.files.saving import save_book, saved_suffix
    from creditcell_addin.review.refresh import refresh

    stated, as_of = shared.conventions(options), options.as_of or dt.date.today()
    with progress("Refreshing", 1) as advance:
        book = open_book(source, stated)
        output = shared.destination(options, "refreshed", saved_suffix(book), as_of)
        done = refresh(
            book,
            options.id,
            as_of,
            stated,
            book.implied,
            where=options.sheet,
            by=options.by,
            model_file=options.model,
            saved_as=output,
        )
        advance(0.6)
        save_book(book, done.change.edits, output, lambda share: advance(0.4 * share), done.record)
    return shared.finish(done.change, output)
