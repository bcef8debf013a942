"""The built add-in, as readers other than the one that wrote it see it."""

import ast
import re
import warnings
import zipfile
from pathlib import Path
from xml.etree.ElementTree import fromstring

import msgspec
import olefile
import pytest
from pyopenvba.apps.excel import ExcelApplication
from pyvbaanalysis import ConditionalCompilationEnvironment, analyze_office_file

import creditcell_addin
from creditcell_addin.excel import macros, xlam
from creditcell_addin.excel.binding import this_python
from creditcell_addin.excel.buttons import buttons
from creditcell_addin.excel.functions import cell_functions

PACKAGE = Path(creditcell_addin.__file__).parent
WORKBOOKS = Path(__file__).parents[2] / "workbooks"
FOLDER = "C:\\Users\\Zoë 李\\" + "Кредитный отдел " * 8
RIBBON_NAMESPACES = {"2006": "2006/01", "2007": "2009/07"}
"""Office's ribbon schema for each year of relationship."""


@pytest.fixture(scope="module")
def binding():
    python = FOLDER + "\\python.exe"
    return msgspec.structs.replace(this_python(), python=python, library_folder=FOLDER)


@pytest.fixture(scope="module")
def addin(binding, tmp_path_factory):
    path = tmp_path_factory.mktemp("addin") / "creditcell.xlam"
    path.write_bytes(xlam.build(binding))
    return path


@pytest.fixture(scope="module")
def sources(addin):
    with warnings.catch_warnings(action="ignore"):
        from oletools.olevba import VBA_Parser

    found = VBA_Parser(addin.name, addin.read_bytes()).extract_macros()
    return {Path(name).stem: code.replace("\r\n", "\n") for *_, name, code in found}


@pytest.fixture(scope="module")
def procedures(sources):
    """The number of parameters of each public procedure."""
    text = "\n".join(sources.values()).replace(" _\n", " ")
    found = re.findall(r"^Public (?:Sub|Function) (\w+)\((.*?)\)", text, re.MULTILINE)
    assert len(found) == len({name.lower() for name, _ in found})
    return {name: parameters.count(" As ") for name, parameters in found}


def test_it_holds_our_modules_and_none_of_the_template(binding, sources):
    ours = macros.modules(binding)
    assert set(sources) == {*ours, "Sheet2"}
    for name, source in ours.items():
        assert sources[name].endswith(source)
        assert source.startswith("Option Explicit")
    assert not re.search(r"GetConfig|\.conf|PYTHONPATH|Shell|Environ", "".join(sources.values()))


def test_no_compiled_code_of_the_template_is_left_to_run_instead(addin):
    with zipfile.ZipFile(addin) as package:
        assert package.testzip() is None
        project = olefile.OleFileIO(package.read("xl/vbaProject.bin"))
    assert not [path for path in project.listdir() if path[-1].startswith("__SRP_")]
    assert project.openstream("VBA/_VBA_PROJECT").read()[2:4] == b"\xff\xff"


@pytest.mark.parametrize(
    "constants", [{"Win64": 1}, {"Win64": 0}, {"Mac": 1, "Win32": 0, "Win64": 0}], ids=str
)
def test_the_linter_finds_nothing(addin, constants):
    platform = ConditionalCompilationEnvironment(constants)
    found = analyze_office_file(addin, conditional_compilation=platform)
    assert "Calls" in found
    messages = [one.message for faults in found.values() for one in faults]
    # The linter knows only the library of VBA for Windows.
    assert [text for text in messages if "'AppleScriptTask'" not in text] == []


def test_the_source_is_within_the_limits_of_vba(sources):
    for source in sources.values():
        assert source.isascii()
        assert max(map(len, source.splitlines())) <= 1023
        assert not re.search(r"(.* _\n){25}", source)


def test_the_command_that_starts_python_is_fixed_and_survives_any_path(binding, sources):
    excel = ExcelApplication()
    excel.add_module(sources["Settings"], name="Settings")
    assert excel.run("LibraryFolder") == FOLDER
    assert excel.run("ServerCommand") == (
        f'"{FOLDER}\\python.exe" -E -P -m creditcell_addin.excel.launch serve $(CLSID)'
    )


def test_it_records_what_it_was_built_for(addin, binding):
    assert xlam.binding_of(addin) == binding


def test_every_function_has_a_wrapper_and_help_that_excel_takes(procedures):
    for name, function in cell_functions().items():
        assert procedures[name] == len(function.parameters)
        assert function.example.startswith(f"={name}(")
        helps = [function.help, *(one.help for one in function.parameters)]
        assert all(0 < len(text) <= 255 for text in helps)
        assert len(function.usage) < 254


def test_every_ribbon_control_resolves_to_a_macro_and_a_button(addin, procedures):
    with zipfile.ZipFile(addin) as package:
        [link] = fromstring(package.read("_rels/.rels")).findall(
            "*[@Target='customUI/customUI.xml']"
        )
        ribbon = fromstring(package.read(link.get("Target")))
    year = re.search(r"office/(\d+)/relationships/ui/extensibility", link.get("Type"))[1]
    assert f"/office/{RIBBON_NAMESPACES[year]}/customui}}" in ribbon.tag
    ids = [one.get("id") for one in ribbon.findall(".//*[@id]")]
    assert len(ids) == len(set(ids))
    controls = ribbon.findall(".//{*}button")
    assert [one.get("id") for one in controls] == list(buttons())
    for control in controls:
        assert procedures[control.get("onAction")] == 1
        assert 0 < len(control.get("supertip")) <= 1024


def test_every_button_on_a_sheet_resolves_to_a_macro(procedures):
    named = {button.macro for button in buttons().values()}
    for path in PACKAGE.rglob("*.py"):
        named.update(re.findall(r"\bCreditcell_\w+", path.read_text("utf-8")))
    for path in WORKBOOKS.glob("*.xlsx"):
        with zipfile.ZipFile(path) as book:
            drawings = (book.read(part) for part in book.namelist() if "/drawings/" in part)
            named.update(re.findall(r'macro="(?:[^"]*!)?([^"]+)"', b"".join(drawings).decode()))
    assert {name: procedures.get(name) for name in named} == dict.fromkeys(named, 0)


def test_python_and_vba_agree_on_the_macros_between_them(procedures):
    called = set()
    for path in (PACKAGE / "excel").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(
                    ast.Name("macro") | ast.Attribute(attr="macro" | "_macro"),
                    [ast.Constant(name), *given],
                ):
                    called.add(name := f"Creditcell{name}")
                    if not any(isinstance(one, ast.Starred) for one in given):
                        assert procedures[name] == len(given), name
    indirect = {f"Creditcell{name}" for name in ("OnRibbon", "Names", "SheetNames", "IsEmpty")}
    assert called | indirect == {name for name in procedures if re.match("Creditcell[A-Z]", name)}
