"""Putting the add-in where Excel loads it, and taking it away."""

from pathlib import Path

from creditcell.atomic import replacing
from creditcell.errors import CreditcellError
from creditcell_addin.excel import places, xlam
from creditcell_addin.excel.binding import this_python


def install(folder: Path | None = None) -> list[Path]:
    """Build the add-in for this Python, in Excel's start-up folder unless another is given."""
    target = folder or places.startup_folder()
    if target is None:
        raise CreditcellError(
            "Excel runs on Windows and macOS only: to build the add-in here all the same, give a "
            "folder with --to."
        )
    binding = this_python()
    contents = {target / places.FILE_NAME: xlam.build(binding)}
    if script := places.mac_script_path():
        contents[folder / script.name if folder else script] = binding.mac_script.encode()
    for path, content in contents.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(content)
        except (OSError, CreditcellError):
            raise _locked(path, "written") from None
    return list(contents)


def uninstall() -> list[Path]:
    """Remove what `install` wrote. Models and workbooks stay."""
    folder = places.startup_folder()
    paths = [folder and folder / places.FILE_NAME, places.mac_script_path()]
    found = [path for path in paths if path and path.exists()]
    for path in found:
        try:
            path.unlink()
        except OSError:
            raise _locked(path, "removed") from None
    return found


def _locked(path: Path, verb: str) -> CreditcellError:
    return CreditcellError(
        f"{path} cannot be {verb}: quit Excel, check that the folder is yours, and try again."
    )
