"""Train a model on past loans and their outcomes."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from creditcell import CreditcellError
from creditcell.training.kinds import KINDS
from creditcell_addin.cli import DONE
from creditcell_addin.cli.options import add_data, conventions, destination, number, scale, stem

if TYPE_CHECKING:
    from creditcell.training.settings import Settings

_FITTED = "fitted"
_AS_GIVEN = (
    "kind", "bad", "good", "exclude", "allow", "categories", "weights", "default_rate",
    "definition", "horizon", "folds", "max_inputs", "borrower", "date", "rebalance", "payments",
    "behind", "window", "response", "cut_off",
)  # fmt: skip


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="MODEL.json", help="default: a new file beside DATA"
    )
    parser.add_argument("--report", type=Path, metavar="FILE.xlsx", help="a development report")
    parser.add_argument("--name", help="the model's name; default: the data file's")

    add = parser.add_argument_group("the outcome").add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--target", metavar="COLUMN", help="the column that says how each loan ended")
    add("--bad", **many, metavar="VALUE", help="a value that means default")
    add("--good", **many, metavar="VALUE", help="a value that means repaid; the rest are left out")
    add("--payments", **many, metavar="COLUMN", help="monthly status, oldest first, as in 'dpd_*'")
    add("--behind", type=number, metavar="N", help="days or payments behind that make a default")
    add("--window", type=int, metavar="MONTHS", help="default: all the months of --payments")
    add("--response", action="store_true", help="the outcome is a response, not a default")
    add("--cut-off", type=number, metavar="P", help="predict a response from this probability")
    add("--default-rate", type=number, metavar="RATE", help="the population's, such as 2.5%%")
    add("--definition", metavar="TEXT", help="what counts as default, for the record")
    add("--horizon", metavar="TEXT", help="such as '12 months', for the record")

    add = parser.add_argument_group("the inputs").add_argument
    add("--exclude", **many, metavar="COLUMN", help="leave a column out")
    add("--allow", **many, metavar="COLUMN", help="use a column that is left out for safety")
    add("--category", **many, dest="categories", metavar="COLUMN", help="its numbers are labels")
    add("--max-inputs", type=int, metavar="N", help="select at most this many inputs")
    pairs: dict[str, Any] = many | {"type": _pair}
    add("--direction", **pairs, metavar="COLUMN=safer|riskier", help="what a higher value is")
    add("--special", **pairs, metavar="COLUMN=-9,98", help="its special codes; COLUMN= for none")
    add("--edges", **pairs, metavar="COLUMN=10,20", help="its bins' edges, on a scorecard")
    add("--group", **pairs, metavar="COLUMN=A,B", help="categories that share a scorecard's bin")
    add("--bins", type=Path, metavar="REPORT.xlsx", help="take bins edited in an earlier report")

    add = parser.add_argument_group("the fit").add_argument
    kinds = [*KINDS, "auto"]
    about = f"{', '.join(kinds)}; default: scorecard"
    add("--kind", type=str.lower, choices=kinds, default="scorecard", metavar="KIND", help=about)
    add("--weights", metavar="COLUMN", help="how many loans each row stands for")
    add("--rebalance", type=number, metavar="N", help="fit to at most N good rows for each bad one")
    add("--folds", type=int, default=5, metavar="N", help="to measure quality; default 5, 0: none")
    add("--borrower", metavar="COLUMN", help="never split one borrower's rows")
    add("--date", metavar="COLUMN", help="measure quality on the latest quarter of the rows")
    add("--points", type=_points, metavar="SCORE,ODDS,PDO", help="default: 600,50,20")
    add(
        "--scale",
        "--policy",
        type=Path,
        metavar="FILE",
        help=f"a table of grades, or '{_FITTED}' to fit them",
    )


def _pair(text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f"write {text!r} as COLUMN=VALUE")
    # Semicolons let a value hold a comma.
    parts = values.split(";" if ";" in values else ",")
    return name, [part.strip() for part in parts if part.strip()]


def _points(text: str) -> list[float]:
    if text.count(",") != 2:
        raise ArgumentTypeError("give a score, its odds and the points to double them: 600,50,20")
    return [number(part) for part in text.split(",")]


def run(options: Namespace) -> int:
    from creditcell.training.settings import as_list
    from creditcell.training.train import training
    from creditcell_addin.files.opening import read_table
    from creditcell_addin.progress import progress

    output = destination(options, "model", ".json")
    if output.suffix.lower() != ".json":
        raise CreditcellError(
            f"A model is a JSON file: give -o a name such as {stem(output)}.json."
        )
    report = options.report and _report_path(options)
    for path in filter(None, (output, report)):
        if not path.parent.is_dir():
            raise CreditcellError(f"There is no folder {path.parent}: make it, or choose another.")
    settings = _settings(options)
    wanted = as_list(options.target) or [n for n in options.payments if not set(n) & set("*?")]
    table, remarks = read_table(options.data, wanted, options.sheet, conventions(options))
    with progress("Training", settings.fits) as advance:
        trained = training(table, options.target, settings, lambda: advance(1))
    if report:
        from creditcell.validation.develop import study_of
        from creditcell_addin.reports import write_report

        study = study_of(trained, table, settings)
        write_report(study, report, options.data.name)
    trained.model.save(output)
    written = (f"Wrote {path}" for path in (output, report) if path)
    print(trained.model.summary(), "", *remarks, *written, sep="\n")
    return DONE


def _report_path(options: Namespace) -> Path:
    if options.report.suffix.lower() != ".xlsx":
        raise CreditcellError(f"A report is a workbook: name it {stem(options.report)}.xlsx.")
    if not options.folds:
        raise CreditcellError("A report's figures come from held-out rows: leave out --folds 0.")
    return destination(Namespace(data=options.data, output=options.report), "report", ".xlsx")


def _settings(options: Namespace) -> "Settings":
    from creditcell.points import PointsScale
    from creditcell.training.settings import Settings

    given = {name: getattr(options, name) for name in _AS_GIVEN}
    groups: dict[str, list[list[str]]] = {}
    for name, group in options.group:
        groups.setdefault(name, []).append(group)
    if str(options.scale) == _FITTED:
        given["scale"] = _FITTED
    elif options.scale:
        given["scale"] = scale(options)
    settings = Settings(
        **given,
        name=options.name or stem(options.data),
        directions={name: "".join(way).lower() for name, way in options.direction},  # type: ignore[misc]
        special=dict(options.special),
        edges=dict(options.edges),
        groups=groups,
        points=PointsScale(*options.points or ()),
    )
    if options.bins:
        from creditcell_addin.reports.edited_bins import with_edited_bins

        return with_edited_bins(settings, options.bins)
    return settings
