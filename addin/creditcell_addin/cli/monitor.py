"""Compare today's borrowers with a model's training rows, and write a monitoring report."""

from argparse import ArgumentParser, Namespace

from creditcell_addin.cli import reporting


def configure(parser: ArgumentParser) -> None:
    reporting.configure(parser)
    parser.add_argument(
        "--previous",
        metavar="COLUMN",
        help='earlier ratings, for the migration matrix (default: "Previous rating", if present)',
    )


def run(options: Namespace) -> int:
    from creditcell.validation.monitor import monitor_table

    path = reporting.report_path(options, "monitoring")
    model, table, scale = reporting.read(options)
    monitoring = monitor_table(
        table,
        model,
        weights=options.weights,
        scale=scale,
        previous=options.previous,
        period=options.period,
        protected=options.protected,
    )
    return reporting.finish(monitoring, path, options)
