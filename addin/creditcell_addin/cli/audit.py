"""Show how a past rating came about, and recompute it.

With no borrower, it lists every refresh and recomputes the whole book at one date.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from creditcell import CreditcellError
from creditcell_addin.cli import DONE
from creditcell_addin.cli import options as shared


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", type=Path, metavar="WORKBOOK", help="a reviewed workbook, or one of its records"
    )
    parser.add_argument("borrower", nargs="?", metavar="BORROWER", help="a borrower's identifier")
    parser.add_argument(
        "--as-of",
        type=shared.date,
        metavar="DATE",
        help="the ratings in force then; default: those of the last refresh",
    )


def run(options: Namespace) -> int:
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.review import audit
    from creditcell_addin.review.month_end import last_record
    from creditcell_addin.review.records import Record

    source = options.source
    is_record = source.suffix.lower() == ".parquet"
    last = Record(source.parent, source.name) if is_record else last_record(open_book(source))
    if not last:
        raise CreditcellError(f"{source} has no history: refresh it with --id first.")
    record = audit.record_at(last, options.as_of) if options.as_of else last
    review = audit.recomputed(record)
    row = None if options.borrower is None else audit.row_of(record, options.borrower)
    lines = audit.history_lines(last) if row is None else audit.explanation(record, review, row)
    print(*lines, "", sep="\n")
    print(audit.verdict(record, review, row))
    return DONE
