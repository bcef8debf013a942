"""Judge a model on loans whose outcomes are known, and write a validation report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from creditcell import CreditcellError
from creditcell_addin.cli import reporting


def configure(parser: ArgumentParser) -> None:
    reporting.configure(parser)
    group = parser.add_argument_group("outcomes")
    group.add_argument("--target", metavar="COLUMN", help="default: the one that training used")
    for side in ("bad", "good"):
        group.add_argument(
            f"--{side}", action="append", metavar="VALUE", help=f"an outcome that is {side}"
        )
    parser.add_argument(
        "--segment",
        action="append",
        default=[],
        metavar="COLUMN",
        help="also report by this column",
    )
    parser.add_argument(
        "--challenger",
        action="append",
        default=[],
        metavar="RIVAL",
        help="a model file (.json), or a column of scores or ratings, to compare with",
    )
    parser.add_argument(
        "--recalibrate",
        type=Path,
        metavar="NEW.json",
        help="also save the model with its PDs moved to these outcomes",
    )


def run(options: Namespace) -> int:
    from creditcell import load
    from creditcell.validation.validate import validate_table

    path = reporting.report_path(options, "validation")
    if (new := options.recalibrate) and (new.suffix.lower() != ".json" or new.exists()):
        raise CreditcellError(f"{new} cannot take the new model: name a .json file that is new.")
    rivals = [load(one) if one.lower().endswith(".json") else one for one in options.challenger]
    model, table, scale = reporting.read(options, outcomes=True)
    validation = validate_table(
        table,
        model,
        options.target,
        bad=options.bad,
        good=options.good,
        weights=options.weights,
        scale=scale,
        period=options.period,
        segments=options.segment,
        challengers=rivals,
        protected=options.protected,
    )
    if not new:
        return reporting.finish(validation, path, options)
    validation.recalibrated().save(new)
    try:
        status = reporting.finish(validation, path, options)
    except CreditcellError:
        new.unlink()
        raise
    print(f"Wrote {new}")
    return status
