"""The options and endings that several commands share."""

import datetime as dt
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell import CreditcellError
from creditcell.atomic import unused_path
from creditcell_addin.cli import DONE, SOME_UNSCORED

if TYPE_CHECKING:
    from creditcell import RatingScale
    from creditcell.values.conventions import Conventions
    from creditcell_addin.sheets.edits import Change


def add_data(parser: ArgumentParser, metavar: str = "DATA", about: str = "") -> None:
    """The input file, as `data`, and how to read it."""
    formats = ".xlsx, .xlsm, .xls, .xlsb, .ods, .csv, .csv.gz or .parquet"
    parser.add_argument("data", type=Path, metavar=metavar, help=about or formats)
    group = parser.add_argument_group("reading the data")
    group.add_argument("--sheet", help="a sheet, an Excel table, or a cell such as Loans!C4")
    group.add_argument(
        "--decimal", choices=".,", metavar="MARK", help="the decimal mark (. or ,) of text numbers"
    )
    order = group.add_mutually_exclusive_group()
    for first, example in (("day", "3 April"), ("month", "4 March")):
        order.add_argument(
            f"--{first}-first",
            dest="day_first",
            action="store_const",
            const=first == "day",
            help=f"read 03/04/2024 as {example}",
        )


def conventions(options: Namespace) -> "Conventions":
    from creditcell.values.conventions import Conventions

    return Conventions(options.decimal, options.day_first)


def add_scale(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scale", "--policy", type=Path, metavar="FILE", help="a table of grades and PD bounds"
    )


def scale(options: Namespace) -> "RatingScale | None":
    if not options.scale:
        return None
    from creditcell_addin.lending.scale_file import read_scale_file

    return read_scale_file(options.scale)


def add_output(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="default: a new file beside the input"
    )
    group.add_argument("--in-place", action="store_true", help="replace the input file")


def destination(
    options: Namespace, label: str, suffix: str, review_at: dt.date | None = None
) -> Path:
    """Where the result goes: by default a name such as "book-scored.xlsx" that no file has.

    A refresh gives its date, since it may replace an earlier review of that date.
    """
    source: Path = options.data
    if getattr(options, "in_place", False):
        if not source.name.lower().endswith(suffix):
            raise CreditcellError(f"{source} cannot be edited in place: name an {suffix} with -o.")
        return source
    if options.output:
        model = getattr(options, "model", None)
        if model and Path(model).resolve() == options.output.resolve():
            raise CreditcellError(f"{model} is the model: choose another output file.")
        if options.output.exists() and source.exists() and options.output.samefile(source):
            raise CreditcellError(f"{source} is the input: choose another output file.")
        if options.output.is_file():
            from creditcell_addin.review.replacing import refuse_to_lose_history

            refuse_to_lose_history(source, options.output, review_at)
        return Path(options.output)
    return unused_path(source.parent, f"{stem(source)}-{label}", suffix)


def stem(path: Path) -> str:
    """
    >>> stem(Path("loans.2026.csv.gz"))
    'loans.2026'
    """
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def date(text: str) -> dt.date:
    """An option's date, in any spelling that can be read only one way."""
    from creditcell.values.dates import date_of, is_date, read_date

    day = read_date(text)
    if not math.isfinite(day) or not (is_date(text) or len(text) == 8):
        raise ArgumentTypeError(f"write {text!r} as a date such as 2026-12-31")
    return date_of(day)


def number(text: str) -> float:
    """An option's number, such as 0.025 or 2.5%."""
    from creditcell.values.numbers import read_number

    value = read_number(text, ".")
    if not math.isfinite(value):
        raise ArgumentTypeError(f"{text!r} is not a number")
    return value


def finish(change: "Change", written: Path) -> int:
    """Tell the user what was done, and give the exit status."""
    print(*change.lines, f"Wrote {written}", sep="\n")
    return SOME_UNSCORED if change.unscored else DONE
