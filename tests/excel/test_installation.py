"""install, uninstall and doctor, on a faked Windows and a faked macOS."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from creditcell_addin.excel import doctor, installation, places, xlam
from creditcell_addin.excel.binding import LAUNCH, this_python

OFFICE = r"Microsoft\Office\16.0"
START_UP = {
    "win32": "AppData/Microsoft/Excel/XLSTART",
    "darwin": "Library/Group Containers/UBF8T346G9.Office/User Content.localized/"
    "Startup.localized/Excel",
}
SCRIPT = "Library/Application Scripts/com.microsoft.Excel/creditcell.applescript"
REAL_PYTHON = this_python()


class Computer:
    """A healthy one, whose user's home is a folder of the test."""

    def __init__(self, platform, home, monkeypatch):
        self.home, self.addin = home, home / START_UP.get(platform, "") / "creditcell.xlam"
        self.system = SimpleNamespace(platform=platform, base_prefix="/python")
        self.binding = msgspec.structs.replace(
            REAL_PYTHON, python="/env/python", library_folder=str(home)
        )
        self.registry = {r"Excel.Application\CLSID": {"": "{00024500}"}}
        self.trial = SimpleNamespace(returncode=0, stderr="")
        for bits in (32, 64):
            (home / f"xlwings{bits}-{self.binding.xlwings}.dll").touch()
        monkeypatch.setenv("APPDATA", str(home / "AppData"))
        monkeypatch.setattr(Path, "home", lambda: home)
        for module in (places, doctor):
            monkeypatch.setattr(module, "sys", self.system)
        for module in (installation, doctor):
            monkeypatch.setattr(module, "this_python", lambda: self.binding)
        monkeypatch.setattr(doctor, "registry", lambda _, key: self.registry.get(key, {}))
        monkeypatch.setattr(doctor, "fits_code_page", str.isascii)
        monkeypatch.setattr(doctor, "subprocess", SimpleNamespace(run=lambda *_, **__: self.trial))

    def rebind(self, **changes):
        self.binding = msgspec.structs.replace(self.binding, **changes)

    def files(self):
        return {path for path in self.home.rglob("*") if path.is_file() and path.suffix != ".dll"}


@pytest.fixture
def computer(tmp_path, monkeypatch):
    return lambda platform: Computer(platform, tmp_path, monkeypatch)


@pytest.mark.parametrize("platform", START_UP)
def test_install_then_doctor_then_uninstall(computer, cli, platform):
    this = computer(platform)
    assert "There is no add-in" in cli("doctor")[1]
    this.addin.parent.mkdir(parents=True)
    (personal := this.addin.with_name("PERSONAL.XLSB")).touch()
    for _ in range(2):
        status, printed = cli("install")
        assert (status, "PROBLEM" in printed) == (0, False)
    script = {this.home / SCRIPT} if platform == "darwin" else set()
    assert this.files() == {this.addin, personal, *script}
    assert xlam.binding_of(this.addin) == this.binding
    assert cli("doctor")[0] == 0
    assert str(this.addin) in cli("uninstall")[1]
    assert this.files() == {personal}
    assert cli("uninstall") == (0, "The add-in is not installed.\n")


@pytest.mark.parametrize("platform", [*START_UP, "linux"])
def test_to_builds_anywhere_and_installs_nothing(computer, cli, platform):
    this = computer(platform)
    assert cli("install", "--to", folder := this.home / "new" / "Zoë's")[0] == 0
    assert {path.parent for path in this.files()} == {folder}
    assert xlam.binding_of(folder / "creditcell.xlam") == this.binding


def test_without_excel_the_commands_say_so(computer, cli):
    computer("linux")
    status, printed = cli("install")
    assert (status, "--to" in printed) == (1, True)
    assert "does not run on this system" in cli("doctor")[1]


def test_an_addin_that_excel_holds_open_is_left_whole(computer, cli, monkeypatch):
    def locked(path, *_, unlink=Path.unlink):
        if path.suffix != ".tmp" or _:
            raise PermissionError
        unlink(path)

    this = computer("win32")
    cli("install")
    before = this.addin.read_bytes()
    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(Path, "unlink", locked)
    for command in ("install", "uninstall"):
        status, printed = cli(command)
        assert (status, "quit Excel" in printed) == (1, True)
    assert (this.files(), this.addin.read_bytes()) == ({this.addin}, before)


def setting(key, **values):
    return lambda this: this.registry.update({key: values})


FAULTS = {
    "antivirus": lambda this: this.addin.unlink(),
    "is damaged": lambda this: this.addin.write_bytes(this.addin.read_bytes()[:900]),
    "another Python": lambda this: this.rebind(python="/other/python"),
    "out of date": lambda this: this.rebind(creditcell="99.0"),
    "--force-reinstall": lambda this: next(this.home.glob("*.dll")).unlink(),
    "plain name": lambda this: this.rebind(python="/李/python"),
    "temporary folder": lambda this: this.rebind(python="/home/.cache/uv/python"),
    "No module named 'win32api'": lambda this: vars(this.trial).update(
        returncode=1, stderr="Traceback\nImportError: No module named 'win32api'\n"
    ),
    "Python is from the Microsoft Store": lambda this: setattr(
        this.system, "base_prefix", r"C:\Program Files\WindowsApps\Python"
    ),
    "Click-to-Run": lambda this: this.registry.clear(),
    "must be signed": setting(rf"Software\Policies\{OFFICE}\Excel\Security", requireaddinsig=1),
    "VBA is turned off": setting(rf"Software\{OFFICE}\Common", VBAOff=1),
    "Disabled Items": setting(
        rf"Software\{OFFICE}\Excel\Resiliency\DisabledItems",
        item=b"\1\0\0\0" + r"c:\xlstart\creditcell.xlam".encode("utf-16-le"),
    ),
}


@pytest.mark.parametrize("words", FAULTS)
def test_doctor_names_each_fault_on_windows(computer, cli, words):
    this = computer("win32")
    cli("install")
    FAULTS[words](this)
    status, printed = cli("doctor")
    assert status == 1
    assert words in printed[printed.index("PROBLEM") :]


def test_doctor_misses_the_script_on_macos(computer, cli):
    this = computer("darwin")
    cli("install")
    (this.home / SCRIPT).write_text("edited")
    assert cli("doctor")[0] == 1


def test_python_starts_without_the_working_folder_or_pythonpath(tmp_path, monkeypatch):
    for name in ("xlwings", "numpy", "creditcell_addin"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('A file beside the workbook ran.')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    subprocess.run([sys.executable, *LAUNCH, "check"], cwd=tmp_path, check=True)
