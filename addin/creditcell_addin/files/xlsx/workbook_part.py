"""The workbook's own part: its list of sheets, its names, and how it calculates."""

import html
from typing import TYPE_CHECKING

from creditcell_addin.files.xlsx.markup import DamagedError, Element, escaped, tag, unescaped
from creditcell_addin.files.xlsx.package import RELATIONS, Package
from creditcell_addin.sheets.addresses import Area

if TYPE_CHECKING:
    from creditcell_addin.sheets.edits import DefineName

_AFTER_CALCULATION = (
    "oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes",
    "webPublishing", "fileRecoveryPr", "webPublishObjects", "extLst",
)  # fmt: skip
_WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"


class WorkbookPart:
    def __init__(self, package: Package) -> None:
        self._package = package
        mains = package.relations("", "officeDocument")
        if not mains or (root := package.read(mains[0].part)).name != "workbook":
            raise DamagedError("it holds no workbook")
        self.part, self._root = mains[0].part, root
        self._names = root.items("definedNames")
        sheets = root.items("sheets")
        worksheets = {one.id: one.part for one in package.relations(self.part, "worksheet")}
        self.sheet_names = [sheet.get("name") for sheet in sheets]
        self.parts = {
            s.get("name"): worksheets[s.get(":id")] for s in sheets if s.get(":id") in worksheets
        }
        self.hidden_sheets = frozenset(
            sheet.get("name") for sheet in sheets if sheet.get("state", "visible") != "visible"
        )

    @property
    def names(self) -> dict[str, str]:
        local = {str(place): f"{sheet}!" for place, sheet in enumerate(self.sheet_names)}
        return {
            local.get(name.get("localSheetId"), "") + name.get("name"): unescaped(name.content)
            for name in self._names
        }

    def _setting(self, name: str) -> Element:
        return self._root.child(name) or Element(tag(name))

    @property
    def dates_from_1904(self) -> bool:
        return self._setting("workbookPr").flag("date1904")

    @property
    def zero_is_placeholder(self) -> bool:
        """Whether a library wrote this file that cannot calculate, and stores 0 for a formula."""
        calculation = self._setting("calcPr")
        return calculation.flag("fullCalcOnLoad") and calculation.get("calcId") == "124519"

    @property
    def is_strict(self) -> bool:
        return self._root.get("conformance") == "strict"

    @property
    def sheets_are_locked(self) -> bool:
        return self._setting("workbookProtection").flag("lockStructure")

    def add_sheet(self, name: str, hidden: bool) -> None:
        sheets = self._root.items("sheets")
        relation = self._package.add(self.part, "worksheet", "xl/worksheets/sheet1.xml", _WORKSHEET)
        number = max(int(sheet.get("sheetId")) for sheet in sheets) + 1
        declared = self._root.get("xmlns:r") == RELATIONS
        link = {"xmlns:r": None if declared else RELATIONS, "r:id": relation.id}
        sheet = tag("sheet", name=name, sheetId=number, state="hidden" if hidden else None, **link)
        self._root = self._root.put_items("sheets", [*sheets, Element(sheet)], count=False)
        self.sheet_names.append(name)
        self.parts[name] = relation.part

    def define(self, edit: "DefineName") -> None:
        self._names = [
            name
            for name in self._names
            if name.get("name").lower() != edit.name.lower() or name.get("localSheetId")
        ]
        if edit.formula is not None:
            # A formula's own text has no _x0000_ escapes.
            content = html.escape(edit.formula, quote=False)
            hidden, comment = 1 if edit.hidden else None, edit.comment or None
            self._names.append(
                Element(tag("definedName", content, name=edit.name, comment=comment, hidden=hidden))
            )

    def move_filter(self, sheet: str, area: Area) -> None:
        wanted = "_xlnm._FilterDatabase", str(self.sheet_names.index(sheet))
        self._names = [
            name.holding(escaped(area.on(sheet)))
            if (name.get("name"), name.get("localSheetId")) == wanted
            else name
            for name in self._names
        ]

    def forget_calculation_order(self) -> None:
        """Excel rebuilds a lost chain, but calls one that lists a plain value damaged."""
        for chain in self._package.relations(self.part, "calcChain"):
            self._package.remove(self.part, chain)

    def save(self) -> None:
        """Formulas that read our cells hold old results, so Excel is asked to calculate anew."""
        calculation = self._setting("calcPr").set(fullCalcOnLoad=1)
        root = self._root.put("calcPr", calculation, _AFTER_CALCULATION)
        self._package.put(self.part, root.put_items("definedNames", self._names, ["calcPr"], False))
