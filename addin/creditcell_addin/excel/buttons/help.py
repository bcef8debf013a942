"""Buttons for when a cell does not show what it should."""

import sys
from typing import TYPE_CHECKING

from creditcell_addin.excel.buttons import button
from creditcell_addin.excel.failures import last_refusal

if TYPE_CHECKING:
    from creditcell_addin.excel.press import Press


@button("Explain error", group="Help", icon="ErrorChecking")
def explain_error(press: "Press") -> str:
    """Say why the CREDIT_ function in the selected cell shows #VALUE!."""
    last_refusal.clear()
    if sys.platform == "darwin":
        return "The add-in's cell functions need Excel for Windows: use Score sheet or Embed model."
    fault: str = press.macro("CalculateSelected")
    return (
        fault
        or "".join(last_refusal)
        or (
            "No CREDIT_ function in this cell was refused. Where one shows #N/A, a row has no PD: "
            "CREDIT_NOTE, with the same arguments, says why."
        )
    )
