"""Paths as a workbook's cells hold them."""

import os
from pathlib import Path, PurePath, PureWindowsPath

from creditcell.errors import CreditcellError
from creditcell.wording import quoted


def path_from(text: str, folder: Path | None) -> Path:
    """Where a path typed in a workbook leads. A relative one starts at the workbook's folder."""
    text = text.strip().strip('"')
    drive = PureWindowsPath(text).drive
    # Windows would offer the user's credentials to any server that a received workbook names.
    remote = text.replace("/", "\\").startswith(("\\\\", "\\??"))
    if "://" in text or (
        remote and not (folder and drive and drive.lower() == folder.drive.lower())
    ):
        raise CreditcellError(
            f"{quoted(text)} is on another computer: copy it beside the workbook, or reach it "
            "through a drive letter."
        )
    path = Path(text.replace("\\", "/"))
    if path.is_absolute() or drive:
        return path
    if folder is None:
        raise CreditcellError(
            f"The workbook is in no folder of this computer, so {quoted(text)} cannot be found: "
            "save the workbook, or give the full path."
        )
    return folder / path


def path_text(path: Path, folder: Path | None) -> str:
    """Relative if it is near the workbook's folder, so that the two can move together."""
    # Not `resolve`, which would turn a mapped drive into the name of its server.
    full, start = (Path(os.path.abspath(one)) for one in (path, folder or ""))  # noqa: PTH100
    if folder and len(start.parts) > 1 and full.is_relative_to(start.parent):
        return PurePath(os.path.relpath(full, start)).as_posix()
    return str(full)
