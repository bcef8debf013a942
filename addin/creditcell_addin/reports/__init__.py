"""Report workbooks for a validator and a credit committee."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell.errors import CreditcellError

if TYPE_CHECKING:
    from creditcell.validation.findings import Assessment


def write_report(assessment: "Assessment", path: str | os.PathLike[str], source: str = "") -> None:
    """Write what `develop`, `validate` or `monitor` found. `source` names the data."""
    from creditcell_addin.files.saving import write_workbook
    from creditcell_addin.reports.contents import pages_of
    from creditcell_addin.sheets.edits import PutPage

    edits = [PutPage(page) for page in pages_of(assessment, source)]
    write_workbook(check_report_path(Path(path)), edits)


def check_report_path(path: Path) -> Path:
    if path.suffix.lower() != ".xlsx":
        raise CreditcellError(f"A report is a workbook: name it {path.stem}.xlsx.")
    return path
