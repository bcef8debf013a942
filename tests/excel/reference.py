"""Writes docs/functions.md from the declarations. Run it after changing one."""

import textwrap
from pathlib import Path

from creditcell_addin.excel.functions import cell_functions

PAGE = Path(__file__).resolve().parents[2] / "docs" / "functions.md"
_INTRODUCTION = """\
# Cell functions

<!-- Written by tests/excel/reference.py from the functions' declarations. Edit those. -->

These come with the add-in, in Excel for Windows. [The Excel add-in](excel.md#cell-functions) has
the rules that they share: ranges, headers, models and errors. An argument in brackets is optional.

| Function | Gives |
|---|---|
"""


def entry(function):
    arguments = "".join(f"| `{one.name}` | {one.help} |\n" for one in function.parameters)
    return (
        f"\n## {function.name}\n\n`{function.usage}`\n\n{textwrap.fill(function.help, 100)}\n\n"
        f"| Argument | Meaning |\n|---|---|\n{arguments}\n"
        f"{function.details}\n\n```text\n{function.example}\n```\n"
    )


def reference():
    functions = cell_functions().values()
    index = "".join(f"| [`{one.name}`](#{one.name.lower()}) | {one.help} |\n" for one in functions)
    return _INTRODUCTION + index + "".join(map(entry, functions))


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
