"""Where an open workbook is on this computer."""

from pathlib import Path


def local_path(full_name: str) -> Path | None:
    """None if it was never saved, or is in a cloud folder that this computer does not sync."""
    if "://" in full_name:
        from xlwings import XlwingsError
        from xlwings.utils import fullname_url_to_local_path

        try:
            full_name = fullname_url_to_local_path(full_name)
        except (XlwingsError, OSError, UnboundLocalError):  # The last is its SharePoint search's.
            return None
    return Path(full_name) if Path(full_name).is_absolute() else None
