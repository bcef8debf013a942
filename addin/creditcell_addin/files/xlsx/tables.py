"""Excel tables and filters, and growing them so that sorting keeps results with their rows."""

import html

from creditcell_addin.files.xlsx.markup import DamagedError, Element, tag
from creditcell_addin.files.xlsx.package import Package
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import ExcelTable
from creditcell_addin.sheets.edits import ResizeTable


def tables_of(package: Package, sheet_part: str) -> tuple[ExcelTable, ...]:
    tables = (package.read(relation.part) for relation in package.relations(sheet_part, "table"))
    return tuple(
        ExcelTable(one.get("displayName"), Area.parse(one.get("ref")), one.flag("totalsRowCount"))
        for one in tables
        if one.get("headerRowCount") != "0"
    )


def with_filter(parent: Element, area: Area) -> Element:
    """A sheet or table whose filter and remembered sort cover an area, headings included."""
    if filter_ := parent.child("autoFilter"):
        parent = parent.put("autoFilter", with_filter(filter_.set(ref=area.a1), area))
    if sort := parent.child("sortState"):
        parent = parent.put("sortState", sort.set(ref=area._replace(top=area.top + 1).a1))
    return parent


def resize_table(package: Package, sheet_part: str, edit: ResizeTable) -> None:
    parts = (relation.part for relation in package.relations(sheet_part, "table"))
    part = next(part for part in parts if package.read(part).get("displayName") == edit.name)
    table = package.read(part)
    columns = table.items("tableColumns")
    if len(columns) != len(Area.parse(table.get("ref")).columns):
        raise DamagedError(f"table {edit.name} does not list its columns")
    for column, heading in sorted(edit.headings.items()):
        place = column - edit.area.left
        if place == len(columns):
            number = max(int(one.get("id")) for one in columns) + 1
            columns.append(_tied_to_query(package, part, tag("tableColumn", id=number), heading))
        formula = html.escape(edit.formulas.get(column, ""), quote=False)
        fill = Element(tag("calculatedColumnFormula", formula)) if formula else None
        later = "totalsRowFormula", "xmlColumnPr", "extLst"
        columns[place] = (
            columns[place].set(name=heading).put("calculatedColumnFormula", fill, later)
        )
    data = edit.area._replace(bottom=edit.area.bottom - table.flag("totalsRowCount"))
    table = with_filter(table.set(ref=edit.area.a1), data)
    package.put(part, table.put_items("tableColumns", columns))


def _tied_to_query(package: Package, table_part: str, xml: str, heading: str) -> Element:
    """A table that a query fills lists even the columns that the query leaves alone."""
    column = Element(xml)
    for relation in package.relations(table_part, "queryTable"):
        query = package.read(relation.part)
        if refresh := query.child("queryTableRefresh"):
            number, unbound = (
                int(refresh.get("nextId", "1")),
                refresh.get("unboundColumnsRight", "0"),
            )
            field = tag("queryTableField", id=number, dataBound=0, tableColumnId=column.get("id"))
            fields = [*refresh.items("queryTableFields"), Element(field)]
            refresh = refresh.set(nextId=number + 1, unboundColumnsRight=int(unbound) + 1)
            refresh = refresh.put_items("queryTableFields", fields)
            package.put(relation.part, query.put("queryTableRefresh", refresh))
            column = column.set(uniqueName=column.get("id"), name=heading, queryTableFieldId=number)
    return column
