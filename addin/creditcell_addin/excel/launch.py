"""What the add-in starts: the server on Windows, one press on macOS, or the doctor's trial."""

import atexit
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

_ENGINES = {"win32": "xlwings._xlwindows", "darwin": "xlwings._xlmac"}
_NEVER_USED = ("pandas", "polars", "matplotlib", "plotly", "PIL")


def import_xlwings() -> Any:
    """xlwings loads these libraries for converters that we never use: half a second or more."""
    hidden = [name for name in _NEVER_USED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import xlwings
    finally:
        for name in hidden:
            del sys.modules[name]
    if hasattr(xlwings, "_xlwindows"):
        # On exit it would kill every Excel that shows no window, whoever started it.
        atexit.unregister(xlwings._xlwindows.cleanup)
    return xlwings


def main(mode: str, detail: str = "") -> None:
    # Excel's working folder may be a workbook's, which Windows would then refuse to rename.
    os.chdir(Path.home())
    xlwings = import_xlwings()
    if mode == "serve":
        xlwings.serve(detail)
    elif mode == "check":
        # xlwings hides a failure to import its engine until that is needed.
        import_module(_ENGINES.get(sys.platform, "xlwings"))
        import_module("creditcell_addin.excel.server")
    else:
        from creditcell_addin.excel.press import press

        button, _, workbook = detail.partition(" ")
        press(button, xlwings.books[workbook])


if __name__ == "__main__":
    main(*sys.argv[1:])
