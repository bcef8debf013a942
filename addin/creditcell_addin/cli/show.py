"""Print a model's card and rating scale."""

from argparse import ArgumentParser, Namespace

from creditcell_addin.cli import DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help='a model file, or "company"')


def run(options: Namespace) -> int:
    from creditcell import load

    print(load(options.model).card())
    return DONE
