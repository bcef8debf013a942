"""What the user is told when a function or a button fails."""

import datetime as dt
import tempfile
import traceback
from pathlib import Path

from creditcell.errors import CreditcellError

LOG_NAME = "creditcell.log"

last_refusal: list[str] = []
"""Why the latest cell function to show #VALUE! did so. The cell itself has no room to say."""


def plain_message(error: Exception) -> str:
    """A refusal's own words. Anything else is our fault, and its traceback goes to a file."""
    if isinstance(error, CreditcellError):
        return str(error)
    log = Path(tempfile.gettempdir(), LOG_NAME)
    details = "".join(traceback.format_exception(error))
    log.write_text(f"{dt.datetime.now():%Y-%m-%d %H:%M:%S}\n{details}", encoding="utf-8")
    from_excel = getattr(error, "excepinfo", None)
    cause = from_excel and from_excel[2] and f"Excel says: {from_excel[2].strip(' .')}"
    return (
        f"creditcell failed unexpectedly ({cause or type(error).__name__}). "
        f"The details are in {log}."
    )
