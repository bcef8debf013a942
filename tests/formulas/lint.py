"""What Excel demands of a stored formula, and more forgiving engines do not.

openpyxl splits the formulas and knows the original functions. XlsxWriter knows the newer ones.
"""

import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

from openpyxl.formula import Tokenizer
from openpyxl.utils import FORMULAE
from xlsxwriter.worksheet import Worksheet

_LIKE_A_CELL = re.compile(r"[a-z]{1,3}\d+|r\d*|c\d*|r\d*c\d*", re.IGNORECASE)
_REFERENCE = re.compile(r"('([^']|'')+'!)?\$?[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?")
# The single words among the functions and commands of Excel 4 macros, and the two logical values.
_RESERVED = frozenset(
    re.findall(
        r"\w+",
        """activate alert alignment argument axes beep border break calculation call caller clear
        close combination consolidate copy cut demote deref directory display documents duplicate
        echo else error evaluate exec execute extract false files for formula full goto gridlines
        group halt help hide initiate input insert justify legend links message move names new next
        note open outline overlay parse paste patterns pause placement poke precision preferred
        print promote quit register request restart result resume return run save scale select
        selection series size sort split step table terminate true undo ungroup unhide value
        volatile wait while windows workspace zoom""",
    )
)
_SINCE_2016 = re.compile(r"_xlfn\.(?!NUMBERVALUE\()|_xlpm\.")


@dataclass
class _Call:
    name: str
    arguments: list = field(default_factory=lambda: [[]])


def _parsed(formula):
    stack = [_Call("")]
    for token in Tokenizer(f"={formula}").items:
        if token.subtype == "OPEN":
            stack.append(_Call(token.value.removesuffix("(")))
            stack[-2].arguments[-1].append(stack[-1])
        elif token.subtype == "CLOSE":
            stack.pop()
        elif token.type == "SEP":
            stack[-1].arguments.append([])
        elif token.type == "OPERAND":
            stack[-1].arguments[-1].append(token)
    assert len(stack) == 1, formula
    return stack[0]


def _is_function(name):
    bare = name.removeprefix("_xlfn.").removeprefix("_xlws.")
    spelled = Worksheet()._prepare_formula(f"{bare}(", True).removesuffix("(")
    return name == spelled and (bare in FORMULAE or spelled != bare)


def _faults(call, known, depth):
    is_function = call.name not in ("", "{")
    if depth + is_function > 64:
        yield "over 64 levels"
    if len(call.arguments) > 254 and is_function:
        yield f"too many arguments for {call.name}"
    if is_function and call.name.lower() not in known and not _is_function(call.name):
        yield f"unknown function {call.name}"
    last = len(call.arguments) - 1
    declared = {"_xlfn.LAMBDA": range(last), "_xlfn.LET": range(0, last, 2)}.get(call.name, ())
    own = []
    for place, parts in enumerate(call.arguments):
        if place in declared:
            prefix, _, word = parts[0].value.lower().partition(".")
            if prefix not in ("_xlpm", "_xlop") or f"_xlpm.{word}" in own:
                yield f"badly declared {parts[0].value}"
            if word in _RESERVED or _LIKE_A_CELL.fullmatch(word):
                yield f"reserved word {word}"
            own.append(f"_xlpm.{word}")
            continue
        # A LET's name is known only after its own value.
        scope = known.union(own if place == last else own[:-1])
        for part in parts:
            if call.name == "{" and (isinstance(part, _Call) or part.subtype == "RANGE"):
                yield "an array of more than constants"
            elif isinstance(part, _Call):
                yield from _faults(part, scope, depth + is_function)
            elif part.subtype == "TEXT" and len(part.value[1:-1].replace('""', '"')) > 255:
                yield "text of over 255 characters"
            elif part.subtype == "RANGE" and not (
                part.value.lower() in scope or _REFERENCE.fullmatch(part.value)
            ):
                yield f"unknown name {part.value}"


def faults(formula, names=(), classic=False):
    found = list(_faults(_parsed(formula), frozenset(name.lower() for name in names), 0))
    if len(formula) > 8192:
        found.append("over 8,192 characters")
    if classic and _SINCE_2016.search(formula):
        found.append("not in Excel 2016")
    return found


def workbook_faults(path, classic=False):
    """The faults of every formula in a file, and how many formulas there are."""
    with zipfile.ZipFile(path) as file:
        parts = [file.read(name) for name in file.namelist() if name.endswith(".xml")]
    tags = ("}f", "}formula", "}formula1", "}definedName", "}calculatedColumnFormula")
    elements = [
        element
        for part in parts
        for element in ElementTree.fromstring(part).iter()
        if element.tag.endswith(tags) and "spreadsheetml" in element.tag and element.text
    ]
    names = {one.get("name"): one for one in elements if one.tag.endswith("}definedName")}
    # Formulas that differ only in their rows are alike to a lint.
    alike = {re.sub(r"(?<=[A-Z])\d+", "", one.text): one.text for one in elements}
    found = [
        f"{fault}: {text[:80]}" for text in alike.values() for fault in faults(text, names, classic)
    ]
    found += [f"bad name {name}" for name in names if _LIKE_A_CELL.fullmatch(name)]
    found += [f"long comment {n}" for n, one in names.items() if len(one.get("comment", "")) > 255]
    return found, len(elements)
