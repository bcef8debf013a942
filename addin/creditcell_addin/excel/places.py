"""Where Excel looks for an add-in."""

import os
import sys
from pathlib import Path

FILE_NAME = "creditcell.xlam"
MAC_SCRIPT = "creditcell.applescript"


def startup_folder() -> Path | None:
    """Excel opens and trusts whatever is here. None on a system that has no Excel."""
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART")
    if sys.platform == "darwin":
        office = Path.home() / "Library" / "Group Containers" / "UBF8T346G9.Office"
        return office / "User Content.localized" / "Startup.localized" / "Excel"
    return None


def mac_script_path() -> Path | None:
    """Excel for Mac runs scripts from this folder alone."""
    if sys.platform != "darwin":
        return None
    return Path.home() / "Library" / "Application Scripts" / "com.microsoft.Excel" / MAC_SCRIPT
