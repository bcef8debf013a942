"""Imports run one way, and scoring stays clear of the libraries that only training needs."""

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"progress", "extras"},
    {"sheets"},
    {"files"},
    {"lending"},
    {"companies", "formulas", "large", "reports", "service"},
    {"review"},
    {"demo"},
    {"excel"},
    {"cli"},
    {"__main__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_the_model_package_knows_nothing_of_spreadsheets():
    barred = {"creditcell_addin", "openpyxl", "python_calamine", "xlsxwriter", "xlwings"}
    paths = list((ROOT / "model").rglob("*.py"))
    assert paths and not [(p.name, i) for p in paths for i in imports(p) if i[0] in barred]


def test_each_part_of_the_add_in_imports_only_those_below_it():
    package, uses = ROOT / "addin" / "creditcell_addin", set()
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        uses |= {(part, i[1]) for i in imports(path) if i[0] == package.name and i[1] != part}
    assert uses and not {(part, used) for part, used in uses if LEVELS[used] >= LEVELS[part]}


def loaded_by(*arguments):
    command = sys.executable, "-X", "importtime", "-m", "creditcell_addin", *arguments
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_help_loads_no_large_library():
    assert not loaded_by("--help") & {"numpy", "pandas", "xlwings"}


def test_scoring_a_workbook_loads_numpy_alone(history, model_file, tmp_path):
    history[:5].to_excel(tmp_path / "book.xlsx", index=False)
    loaded = loaded_by("score", tmp_path / "book.xlsx", "--model", model_file)
    assert loaded & {"numpy", "pandas", "scipy", "sklearn", "statsmodels"} == {"numpy"}
