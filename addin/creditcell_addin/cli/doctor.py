"""Check why the Excel add-in does not work."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from creditcell_addin.cli import DONE, REFUSED

if TYPE_CHECKING:
    from creditcell_addin.excel.doctor import Finding


def configure(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> int:
    from creditcell_addin.excel.doctor import examine

    findings = examine()
    report(findings)
    return REFUSED if any(finding.remedy for finding in findings) else DONE


def report(findings: "list[Finding]") -> None:
    for finding in findings:
        if finding.remedy:
            print(f"PROBLEM  {finding.fact}\n         {finding.remedy}")
        else:
            print(f"ok       {finding.fact}")
