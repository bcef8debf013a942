"""The styles part. Styles are only ever appended, and never twice."""

from creditcell_addin.files.xlsx.markup import Element, tag
from creditcell_addin.files.xlsx.package import SPREADSHEET, Package

_ORDER = (
    "numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs",
    "tableStyles", "colors", "extLst",
)  # fmt: skip
_FIRST_CUSTOM_FORMAT = 164
_BUILT_IN = {"General": 0, "0": 1, "0.00": 2, "#,##0": 3, "#,##0.00": 4, "0%": 9, "0.00%": 10}
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_LEAST = {
    "fonts": '<font><sz val="11"/><name val="Calibri"/></font>',
    "fills": "".join(f'<fill><patternFill patternType="{p}"/></fill>' for p in ("none", "gray125")),
    "borders": "<border/>",
    "cellStyleXfs": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>',
    "cellXfs": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>',
}


class StylesPart:
    def __init__(self, package: Package, workbook_part: str) -> None:
        if found := package.relations(workbook_part, "styles"):
            self.part = found[0].part
        else:
            self.part = package.add(workbook_part, "styles", "xl/styles.xml", _TYPE).part
            package.put(self.part, Element(tag("styleSheet", xmlns=SPREADSHEET)))
        self._root = package.read(self.part)
        self._lists = {child.name: _entries(child) for child in self._root.children()}
        self._grown: set[str] = set()
        for name, least in _LEAST.items():
            if not self._lists.get(name):
                for entry in Element(tag("list", least)).children():
                    self._place(name, entry)

    def _place(self, name: str, entry: Element) -> int:
        entries, entry = self._lists.setdefault(name, []), Element(self._root.prefixed(entry.xml))
        if entry not in entries:
            entries.append(entry)
            self._grown.add(name)
        return entries.index(entry)

    def _format_number(self, code: str) -> int:
        formats = self._lists.get("numFmts", [])
        known = {one.get("formatCode"): int(one.get("numFmtId")) for one in formats} | _BUILT_IN
        if code not in known:
            # Conditional formats number theirs in the same series.
            others = [entry.child("numFmt") for entry in self._lists.get("dxfs", [])]
            used = [int(one.get("numFmtId")) for one in [*formats, *others] if one]
            known[code] = max([_FIRST_CUSTOM_FORMAT - 1, *used]) + 1
            self._place("numFmts", Element(tag("numFmt", numFmtId=known[code], formatCode=code)))
        return known[code]

    def like(self, style: int, number_format: str | None, align: str | None) -> int:
        """A style with another's font, fill and borders."""
        styles = self._lists["cellXfs"]
        entry = styles[style if style < len(styles) else 0].set(quotePrefix=None)
        if number_format:
            entry = entry.set(numFmtId=self._format_number(number_format), applyNumberFormat=1)
        if align:
            old = entry.child("alignment")
            upright = old.get("vertical") or None if old else None
            new = Element(tag("alignment", horizontal=align, vertical=upright, indent=1))
            entry = entry.put("alignment", new, ["protection", "extLst"]).set(applyAlignment=1)
        return self._place("cellXfs", entry)

    def adopt(self, other: "StylesPart", style: int) -> int:
        """The number here of a style from another workbook."""
        entry = other._lists["cellXfs"][style]
        numbers = {
            f"{one}Id": self._place(f"{one}s", other._lists[f"{one}s"][int(entry.get(f"{one}Id"))])
            for one in ("font", "fill", "border")
        }
        for custom in other._lists.get("numFmts", []):
            if custom.get("numFmtId") == entry.get("numFmtId"):
                numbers["numFmtId"] = self._format_number(custom.get("formatCode"))
        return self._place("cellXfs", entry.set(**numbers, xfId=0, applyFont=1))

    def adopt_highlight(self, other: "StylesPart", style: int) -> int:
        return self._place("dxfs", other._lists["dxfs"][style])

    def saved(self) -> Element:
        for name in self._grown:
            self._root = self._root.put_items(name, self._lists[name], _ORDER[_ORDER.index(name) :])
        return self._root


def _entries(parent: Element) -> list[Element]:
    return parent.children() if parent.name in _ORDER[:8] else []
