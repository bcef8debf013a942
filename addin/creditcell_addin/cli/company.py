"""Rate a company, or a portfolio of them, from financial statements.

The result is the workbook with a credit memo (or a row for each company), and with sheets for the
mapping, the facts and the rules. Edit those and run this again. A portfolio in CSV or Parquet gives
CSV, unless the output is named .xlsx. --sheet takes the names of sheets, with ; between them. With
--target, a model is trained on a portfolio's statements instead.
"""

import datetime as dt
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from creditcell import CreditcellError
from creditcell.training.kinds import KINDS
from creditcell_addin.cli import DONE
from creditcell_addin.cli import options as shared

if TYPE_CHECKING:
    from creditcell_addin.companies.rating import Given
    from creditcell_addin.files.opening import FileBook


def configure(parser: ArgumentParser) -> None:
    shared.add_data(parser, "STATEMENTS")
    parser.add_argument("--as-of", type=shared.date, metavar="DATE", help="default: today")
    shared.add_scale(parser)
    shared.add_output(parser)

    add = parser.add_argument_group("kept in the workbook for later runs").add_argument
    pairs: dict[str, Any] = {"action": "append", "default": [], "type": _pair}
    add("--fact", **pairs, metavar="NAME=ANSWER", help='such as "employees=40" or "unit=EUR 000"')
    add("--map", **pairs, metavar="ITEM=ROWS", help='such as "cash=[Bank]" or "cash=2025: 1200"')
    add("--mapping", type=Path, metavar="WORKBOOK", help="take the mapping of one rated before")
    add("--rules", type=Path, metavar="FILE", help="a workbook rated before, or a table of rules")
    add("--model", help="a model trained with --target; default: the built-in one, company")
    add("--default-rate", type=shared.number, metavar="RATE", help="your own, such as 2.5%%")

    add = parser.add_argument_group("training on your own history").add_argument
    add("--target", metavar="COLUMN", help="the column that says whether a default followed")
    add("--bad", action="append", default=[], metavar="VALUE", help="a value that means default")
    add("--good", action="append", default=[], metavar="VALUE", help="a value that means none")
    kinds = [*KINDS, "auto"]
    add("--kind", choices=kinds, default="scorecard", metavar="KIND", help="as in creditcell train")


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f"write {text!r} as NAME=VALUE")
    return name, value


def run(options: Namespace) -> int:
    from creditcell_addin.companies.rating import rate
    from creditcell_addin.files.fetching import is_workbook
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.files.saving import save_book, saved_suffix
    from creditcell_addin.sheets.edits import Change

    book = open_book(options.data, shared.conventions(options))
    given, as_of = _given(options, book), options.as_of or dt.date.today()
    if options.target:
        return _train(options, book, as_of, given)
    rated = rate(book, as_of, given)
    # The rows of ratings do not hold the statements, so they never take their place.
    as_rows = rated.assessed.accounts.portfolio and not (
        is_workbook(options.data) or options.in_place
    )
    output = shared.destination(options, "rated", ".csv" if as_rows else saved_suffix(book))
    if output.suffix.lower() == ".csv":
        from creditcell_addin.companies.ratings_csv import write_csv

        write_csv(output, rated.assessed.columns, given.stated.decimal == ",")
        lines = [
            *rated.lines,
            "To see or correct the mapping and the rules, write an .xlsx with -o.",
        ]
        return shared.finish(Change([], lines, rated.assessed.unrated), output)
    change = rated.change(output.parent)
    save_book(book, change.edits, output)
    return shared.finish(change, output)


def _given(options: Namespace, book: "FileBook") -> "Given":
    from creditcell.companies.builtin import NAME
    from creditcell_addin.companies import has_companies
    from creditcell_addin.companies.facts_sheet import DEFAULT_RATE, MODEL, Answers
    from creditcell_addin.companies.mapping_sheet import Corrections
    from creditcell_addin.companies.rating import Given, corrections_in
    from creditcell_addin.companies.rules_sheet import rules_in
    from creditcell_addin.files.opening import open_book

    model = options.model if options.model in (None, NAME) else str(Path(options.model).absolute())
    settings = {"Sheets": options.sheet, MODEL: model, DEFAULT_RATE: options.default_rate}
    answers = [*options.fact, *(pair for pair in settings.items() if pair[1] is not None)]
    corrections = Corrections.of(options.map)
    if options.mapping:
        if not has_companies(earlier := open_book(options.mapping)):
            raise CreditcellError(f"{options.mapping} has no mapping: name one that was rated.")
        corrections = corrections_in(earlier) | corrections
    return Given(
        Answers.of(answers),
        corrections,
        options.rules and rules_in(open_book(options.rules)),
        shared.scale(options),
        shared.conventions(options).otherwise(book.implied),
    )


def _train(options: Namespace, book: "FileBook", as_of: dt.date, given: "Given") -> int:
    from creditcell.companies.training import train_on
    from creditcell_addin.companies.rating import accounts_in, with_own_entries

    output = shared.destination(options, "model", ".json")
    if output.suffix.lower() != ".json":
        raise CreditcellError("A model is a JSON file: give -o a name that ends with .json.")
    accounts = accounts_in(book, as_of, with_own_entries(book, given), [options.target])
    settings = {name: getattr(options, name) for name in ("kind", "bad", "good", "default_rate")}
    if given.scale:
        settings["scale"] = given.scale
    model = train_on(accounts, options.target, name=shared.stem(options.data), **settings)
    model.save(output)
    print(model.summary(), "", f"Wrote {output}", sep="\n")
    return DONE
