"""Moving a sheet from a workbook of ours into the user's."""

import re
from functools import cache

from creditcell.errors import CreditcellError
from creditcell.wording import quoted
from creditcell_addin.files.xlsx.markup import Element, tag
from creditcell_addin.files.xlsx.package import SPREADSHEET, Package
from creditcell_addin.files.xlsx.styles_part import StylesPart
from creditcell_addin.files.xlsx.workbook_part import WorkbookPart
from creditcell_addin.sheets.page import Page

_OURS = {"drawing", "table"}
_SELECTED = ' tabSelected="1"'
_METADATA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
_DYNAMIC = "XLDAPR"


class Graft:
    def __init__(
        self, donor: bytes, package: Package, workbook: WorkbookPart, styles: StylesPart
    ) -> None:
        self._donor, self._package, self._workbook = Package(donor), package, workbook
        self._donor_workbook = WorkbookPart(self._donor)
        theirs = StylesPart(self._donor, self._donor_workbook.part)
        self._style = cache(lambda number: styles.adopt(theirs, int(number)))
        self._highlight = cache(lambda number: styles.adopt_highlight(theirs, int(number)))
        texts = self._donor_part("sharedStrings")
        self._texts = re.findall("<si>(.*?)</si>", texts.xml, re.DOTALL) if texts else []

    def _donor_part(self, kind: str) -> Element | None:
        relations = self._donor.relations(self._donor_workbook.part, kind)
        return self._donor.read(relations[0].part) if relations else None

    def put(self, page: Page) -> None:
        selected = self._make_room(page)
        source, target = self._donor_workbook.parts[page.name], self._workbook.parts[page.name]
        xml = self._donor.read(source).xml.replace(_SELECTED, "", 1)
        # Two selected sheets would make Excel apply the user's next edit to both.
        xml = xml.replace("<sheetView ", f"<sheetView{_SELECTED * selected} ", 1)
        styled = r'(<(?:c|row|col) [^>]*?\b(?:s|style)=")(\d+)'
        xml = re.sub(styled, lambda m: f"{m[1]}{self._style(m[2])}", xml)
        xml = re.sub(
            r'(<cfRule [^>]*?dxfId=")(\d+)', lambda m: f"{m[1]}{self._highlight(m[2])}", xml
        )
        xml = re.sub(
            r' t="s"><v>(\d+)</v>',
            lambda m: f' t="inlineStr"><is>{self._texts[int(m[1])]}</is>',
            xml,
        )
        if re.search(dynamic := r'(<c [^>]*? cm=")1', xml):
            xml = re.sub(dynamic, rf"\g<1>{self._dynamic_array_mark()}", xml)
        self._package.put(target, Element(xml))
        self._copy_parts(source, target)

    def _make_room(self, page: Page) -> bool:
        """Add or empty the page's sheet. Says whether it is the one that the workbook opens at."""
        if page.name not in self._workbook.parts:
            if self._workbook.sheets_are_locked:
                raise CreditcellError(
                    f"Sheet {quoted(page.name)} cannot be added: unprotect the workbook first."
                )
            self._workbook.add_sheet(page.name, page.hidden)
            return False
        part = self._workbook.parts[page.name]
        for relation in self._package.relations(part):
            if relation.kind not in _OURS | {"printerSettings"}:
                raise CreditcellError(
                    f"Sheet {quoted(page.name)} has to be rewritten, which would lose the comments "
                    "or objects on it: move them to another sheet."
                )
            self._package.remove(part, relation)
        self._workbook.forget_calculation_order()
        with self._package.open(part) as file:
            return bool(re.search(rb'tabSelected="(1|true)"', file.read(4096)))

    def _copy_parts(self, source: str, target: str) -> None:
        for relation in self._donor.relations(source):
            content_type = self._donor.content_type(relation.part)
            content = self._donor.read(relation.part)
            if relation.kind == "table":
                content = content.set(id=self._free_table_number())
            new = self._package.add(target, relation.kind, relation.part, content_type, relation.id)
            self._package.put(new.part, content)
            self._copy_parts(relation.part, new.part)

    def _free_table_number(self) -> int:
        sheets = self._workbook.parts.values()
        tables = (one.part for part in sheets for one in self._package.relations(part, "table"))
        return max((int(self._package.read(part).get("id")) for part in tables), default=0) + 1

    def _dynamic_array_mark(self) -> int:
        """The number by which a cell says that its formula spills."""
        package, parent = self._package, self._workbook.part
        ours = self._donor_part("sheetMetadata")
        assert ours
        if not package.relations(parent, "sheetMetadata"):
            new = package.add(parent, "sheetMetadata", "xl/metadata.xml", _METADATA_TYPE)
            package.put(new.part, Element(tag("metadata", xmlns=SPREADSHEET)))
        part = package.relations(parent, "sheetMetadata")[0].part
        root = package.read(part)
        types = root.items("metadataTypes")
        if _DYNAMIC not in (one.get("name") for one in types):
            types += ours.items("metadataTypes")
            root = root.put_items("metadataTypes", types).set(
                **{"xmlns:xda": ours.get("xmlns:xda")}
            )
            future = ours.children("futureMetadata")[0].xml
            root = root.add(future, ["cellMetadata", "valueMetadata", "extLst"])
        number = [one.get("name") for one in types].index(_DYNAMIC) + 1
        mark = Element(root.prefixed(tag("bk", tag("rc", t=number, v=0))))
        marks = root.items("cellMetadata")
        marks += [mark] * (mark not in marks)
        package.put(part, root.put_items("cellMetadata", marks, ["valueMetadata", "extLst"]))
        return marks.index(mark) + 1
