"""Install the Excel add-in.

It is bound to this Python. Run this again after upgrading creditcell.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from creditcell import CreditcellError
from creditcell_addin.cli import DONE


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--to", metavar="DIR", type=Path, help="build it in this folder, and install nothing"
    )


def run(options: Namespace) -> int:
    from creditcell_addin.cli.doctor import report
    from creditcell_addin.excel import places
    from creditcell_addin.excel.doctor import examine
    from creditcell_addin.excel.installation import install

    if options.to and options.to.is_file():
        raise CreditcellError(f"{options.to} is a file: give --to a folder.")
    for path in install(options.to):
        print(f"Wrote {path}")
    if options.to is None:
        report([finding for finding in examine() if finding.remedy])
        print("Restart Excel, and look for the Credit tab.")
    elif script := places.mac_script_path():
        print(f"The add-in needs its script in {script.parent}")
    return DONE
