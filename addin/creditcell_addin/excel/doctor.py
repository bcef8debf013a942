"""The usual reasons why the add-in does not work, each with what to do about it."""

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from creditcell_addin.excel import places, xlam
from creditcell_addin.excel.binding import LAUNCH, Binding, this_python

_REINSTALL = "Quit Excel and run: creditcell install"
_OFFICE = r"Microsoft\Office\16.0"
_BLOCKING_SETTINGS = {
    (r"Common", "VBAOff"): "VBA is turned off",
    (r"Excel\Security", "DisableAllAddins"): "all add-ins are disabled",
    (r"Excel\Security", "RequireAddinSig"): "add-ins must be signed",
    (r"Excel\Security\Trusted Locations", "AllLocationsDisabled"): "no folder is trusted",
}


@dataclass(frozen=True)
class Finding:
    fact: str
    remedy: str = ""
    """Empty if all is well."""


def examine() -> list[Finding]:
    folder = places.startup_folder()
    if folder is None:
        remedy = "Use the add-in on Windows or macOS. The commands that work on files need none."
        return [Finding("Excel does not run on this system.", remedy)]
    binding = this_python()
    on_platform = _on_windows if sys.platform == "win32" else _on_macos
    return [_addin(folder / places.FILE_NAME, binding), *_python(binding), *on_platform(binding)]


def _addin(path: Path, binding: Binding) -> Finding:
    if not path.exists():
        return Finding(
            f"There is no add-in at {path}.",
            f"{_REINSTALL}. If it vanishes again, have your antivirus program allow it.",
        )
    try:
        built = xlam.binding_of(path)
    except (OSError, KeyError, SyntaxError, zipfile.BadZipFile, msgspec.DecodeError):
        return Finding(f"{path} is damaged.", _REINSTALL)
    if built.python != binding.python:
        return Finding(f"The add-in runs another Python: {built.python}.", _REINSTALL)
    if built != binding:
        versions = f"creditcell {built.creditcell} with xlwings {built.xlwings}"
        return Finding(f"The add-in, built by {versions}, is out of date.", _REINSTALL)
    return Finding(f"The add-in is installed and up to date: {path}")


def _python(binding: Binding) -> Iterator[Finding]:
    trial = [binding.python, *LAUNCH, "check"]
    ran = subprocess.run(trial, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        last_line = ran.stderr.strip().rpartition("\n")[2]
        yield Finding(
            f"Python cannot load the add-in's code: {last_line}",
            "Install creditcell again with pip, in a virtual environment; PYTHONPATH is ignored.",
        )
    else:
        yield Finding(f"Python starts as Excel would start it: {binding.python}")
    python = Path(binding.python)
    cached = any(part.lower().lstrip(".") in ("cache", "caches") for part in python.parts)
    if cached or python.is_relative_to(tempfile.gettempdir()):
        yield Finding(
            "That Python is in a temporary folder, which may be emptied.",
            "Install creditcell in a lasting place, and from there run: creditcell install",
        )


def _on_windows(binding: Binding) -> Iterator[Finding]:
    libraries = [f"xlwings{bits}-{binding.xlwings}.dll" for bits in (32, 64)]
    if missing := [name for name in libraries if not Path(binding.library_folder, name).exists()]:
        yield Finding(
            f"{missing[-1]} is missing from {binding.library_folder}.",
            "Have your antivirus program allow it, then run: "
            f"pip install --force-reinstall --no-deps xlwings=={binding.xlwings}",
        )
    else:
        yield Finding(f"xlwings' DLL is in {binding.library_folder}")
    if not fits_code_page(binding.python):
        yield Finding(
            "Python's path has letters that xlwings' DLL cannot pass to Windows.",
            r"Install creditcell in a folder with a plain name, such as C:\creditcell.",
        )
    if "WindowsApps" in sys.base_prefix:
        yield Finding(
            "This Python is from the Microsoft Store, which hides the add-in from Excel.",
            "Install Python with its ordinary installer, and creditcell with that Python.",
        )
    if registry("HKEY_CLASSES_ROOT", r"Excel.Application\CLSID"):
        yield Finding("Desktop Excel is installed.")
    else:
        yield Finding(
            "Excel is not installed, or is the Microsoft Store build, which Python cannot drive.",
            "Install the desktop (Click-to-Run) build of Excel.",
        )
    yield from _trust()


def _trust() -> Iterator[Finding]:
    for (key, name), effect in _BLOCKING_SETTINGS.items():
        for root in ("Software", r"Software\Policies"):
            settings = registry("HKEY_CURRENT_USER", rf"{root}\{_OFFICE}\{key}")
            if any(value for label, value in settings.items() if label.lower() == name.lower()):
                yield Finding(
                    f"In Excel's Trust Center, {effect}.",
                    "Change that under File > Options > Trust Center, or ask your IT department.",
                )
    disabled = registry("HKEY_CURRENT_USER", rf"Software\{_OFFICE}\Excel\Resiliency\DisabledItems")
    if any(places.FILE_NAME.encode("utf-16-le") in bytes(item) for item in disabled.values()):
        yield Finding(
            "Excel has disabled the add-in after a crash.",
            "Enable it under File > Options > Add-ins > Manage: Disabled Items.",
        )


def _on_macos(binding: Binding) -> Iterator[Finding]:
    script = places.mac_script_path()
    if script and script.exists() and script.read_bytes() == binding.mac_script.encode():
        yield Finding(f"The script that starts Python is in place: {script}")
    else:
        yield Finding(f"{script} is missing or out of date.", _REINSTALL)
    yield Finding(
        "On macOS the buttons work and the cell functions do not. If a button does nothing, let "
        "Excel control Excel under System Settings > Privacy & Security > Automation."
    )


def fits_code_page(text: str) -> bool:
    try:
        text.encode("mbcs")
    except UnicodeEncodeError:
        return False
    return True


def registry(hive: str, path: str) -> dict[str, Any]:
    """A key's values by name; none if there is no such key."""
    winreg = import_module("winreg")
    try:
        with winreg.OpenKey(getattr(winreg, hive), path) as key:
            values = (winreg.EnumValue(key, n) for n in range(winreg.QueryInfoKey(key)[1]))
            return {name: value for name, value, _ in values}
    except OSError:
        return {}
