"""Remove the Excel add-in."""

from argparse import ArgumentParser, Namespace

from creditcell_addin.cli import DONE


def configure(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    from creditcell_addin.excel.installation import uninstall

    print("\n".join(f"Removed {path}" for path in uninstall()) or "The add-in is not installed.")
    return DONE
