"""What the add-in starts: the server on Windows, one press on macOS, or the doctor's trial."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

_ENGINES = {"win32": "xlwings._xlwindows", "darwin": "xlwings._xlmac"}
_NEVER_USED = ("pandas", "polars", "matplotlib", "plotly", "PIL")


@contextmanager
def without_converters() -> Iterator[None]:
    """xlwings imports these for converters that we never use, which doubles the first call."""
    hidden = [name for name in _NEVER_USED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def main(mode: str, detail: str = "") -> None:
    # Excel's working folder may be a workbook's, which Windows would then refuse to rename.
    os.chdir(Path.home())
    with without_converters():
        import xlwings
    # On exit xlwings would kill every Excel that shows no window, whoever started it, or on macOS
    # run any workbook's macro that is named CleanUp.
    for engine in filter(None, map(sys.modules.get, _ENGINES.values())):
        atexit.unregister(engine.cleanup)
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
