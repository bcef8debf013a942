"""The add-in's VBA: the fixed modules in vba/, and those derived from the declarations."""

import re
from importlib.metadata import version
from pathlib import Path

from creditcell_addin.excel.binding import Binding
from creditcell_addin.excel.buttons import MACRO_PREFIX, buttons
from creditcell_addin.excel.functions import CellFunction, cell_functions
from creditcell_addin.excel.places import MAC_SCRIPT
from creditcell_addin.lending import policy, workbook_model

_RESERVED = {"scale"}


def modules(binding: Binding) -> dict[str, str]:
    """Each module's source, by its name."""
    fixed = {
        path.stem: path.read_text("ascii").replace("$xlwings", version("xlwings"))
        for path in sorted(Path(__file__).with_name("vba").iterdir())
        if path.suffix in (".bas", ".cls")
    }
    return fixed | {"Settings": _settings(binding), "Formulas": _wrappers(), "Ribbon": _buttons()}


def literal(text: str) -> str:
    """Any text as a VBA expression in ASCII, which reads the same under every code page.

    >>> print(literal('Zoë and "Z" Ltd'))
    "Zo" & ChrW(235) & " and ""Z"" Ltd"
    """
    units = memoryview(text.encode("utf-16-le")).cast("H")
    parts = re.findall(r"([ -~]+)|(.)", "".join(map(chr, units)), re.DOTALL)
    pieces = (
        '"' + plain.replace('"', '""') + '"' if plain else f"ChrW({ord(other)})"
        for plain, other in parts
    )
    return " & ".join(pieces) or '""'


def _settings(binding: Binding) -> str:
    registrations = "".join(map(_registration, cell_functions().values()))
    return f"""\
Option Explicit
Option Private Module

Public Const MODEL_NAME As String = "{workbook_model.NAME}"
Public Const POLICY_NAME As String = "{policy.NAME}"
Public Const MACRO_PREFIX As String = "{MACRO_PREFIX}"
Public Const MAC_SCRIPT As String = "{MAC_SCRIPT}"

{_text_function("CreditcellVersion", binding.creditcell)}
{_text_function("ServerCommand", binding.server_command)}
{_text_function("LibraryFolder", binding.library_folder)}
Public Sub RegisterHelp()
#If Mac Then
#Else
{registrations}#End If
End Sub
"""


def _text_function(name: str, text: str) -> str:
    """In parts, since a line of VBA ends at 1,023 characters and a letter can take 14."""
    parts = (text[start : start + 60] for start in range(0, len(text), 60))
    lines = "".join(f"    {name} = {name} & {literal(part)}\n" for part in parts)
    return f"Public Function {name}() As String\n{lines}End Function\n"


def _registration(function: CellFunction) -> str:
    helps = ", _\n            ".join(literal(each.help) for each in function.parameters)
    return f"""\
    Application.MacroOptions Macro:=InAddin("{function.name}"), _
        Description:={literal(function.help)}, _
        Category:="creditcell", ArgumentDescriptions:=Array( _
            {helps})
"""


def _wrappers() -> str:
    wrappers = "\n".join(map(_wrapper, cell_functions().values()))
    return f"Option Explicit\n\n#If Mac Then\n#Else\n{wrappers}#End If\n"


def _wrapper(function: CellFunction) -> str:
    names = [each.name + "_" * (each.name in _RESERVED) for each in function.parameters]
    declared = (
        f"{'Optional ' * each.optional}{name} As Variant"
        for each, name in zip(function.parameters, names)
    )
    return f"""\
Public Function {function.name}({", ".join(declared)}) As Variant
    {function.name} = CellAnswer("{function.name}", Array({", ".join(names)}))
End Function
"""


def _buttons() -> str:
    return "Option Explicit\n" + "".join(
        f'\nPublic Sub {button.macro}()\n    Press "{button.name}"\nEnd Sub\n'
        for button in buttons().values()
    )
