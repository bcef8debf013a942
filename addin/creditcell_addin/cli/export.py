"""Print a model as one SQL query that scores a table in a database."""

import io
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from creditcell import CreditcellError
from creditcell_addin.cli import DONE
from creditcell_addin.cli import options as shared
from creditcell_addin.extras import require_extra


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a model file")
    dialects = "duckdb or postgres; also, never run: bigquery, databricks, snowflake or tsql"
    add("--sql", required=True, metavar="DIALECT", help=dialects)
    add("--table", default="borrowers", metavar="NAME", help="default: %(default)s")
    add(
        "--column",
        type=_renaming,
        action="append",
        default=[],
        metavar="INPUT=COLUMN",
        help="the database's name for an input",
    )
    shared.add_scale(parser)
    add("-o", "--output", type=Path, metavar="FILE.sql", help="default: print it")


def _renaming(text: str) -> tuple[str, str]:
    name, _, column = text.rpartition("=")
    if not (name and column):
        raise ArgumentTypeError(f"write {text!r} as INPUT=COLUMN")
    return name, column


def run(options: Namespace) -> int:
    require_extra("sql")
    from creditcell import load
    from creditcell.atomic import replacing
    from creditcell.sql import query

    model = load(options.model)
    columns, scale = dict(options.column), shared.scale(options)
    sql = query(model, options.sql, options.table, columns=columns, scale=scale)
    if not options.output:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # In another encoding, or with other line ends, a category would no longer match.
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        print(sql, end="")
        return DONE
    if options.output.exists() and options.output.suffix.lower() != ".sql":
        raise CreditcellError(
            f"{options.output} is there already: choose a name that ends in .sql."
        )
    with replacing(options.output) as file:
        file.write(sql.encode())
    print(f"Wrote {options.output}")
    return DONE
