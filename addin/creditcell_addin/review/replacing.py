"""Keeping a result from being written over a workbook's month-end history."""

import datetime as dt
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell_addin.files.fetching import EDITABLE
from creditcell_addin.files.opening import open_book
from creditcell_addin.review.settings import LAST_RECORD
from creditcell_addin.sheets.book import named_value


def refuse_to_lose_history(source: Path, output: Path, as_of: dt.date | None) -> None:
    """A reviewed workbook may be replaced only by one that has come as far, or redoes its date."""
    if (date := _reviewed_at(output)) and date != str(as_of) and _reviewed_at(source) < date:
        raise CreditcellError(
            f"{output} holds a review at {date}, which would be lost with its overrides: choose "
            "another output file. For a new month, paste the extract into it and refresh that."
        )


def _reviewed_at(path: Path) -> str:
    try:
        name = path.suffix.lower() in EDITABLE and named_value(open_book(path), LAST_RECORD)
    except CreditcellError:
        return ""
    return str(name or "")[: len("2026-12-31")]
