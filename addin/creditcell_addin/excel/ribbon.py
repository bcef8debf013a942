"""The ribbon's tab, derived from the buttons."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from creditcell_addin.excel.buttons import buttons

# The one that goes with the relationship by which xlwings' template reaches its ribbon.
_NAMESPACE = "http://schemas.microsoft.com/office/2009/07/customui"


def ribbon_xml() -> bytes:
    root = Element("customUI", xmlns=_NAMESPACE)
    tabs = SubElement(SubElement(root, "ribbon"), "tabs")
    tab = SubElement(tabs, "tab", id="creditcell", label="Credit")
    for label, members in groupby(buttons().values(), lambda button: button.group):
        group = SubElement(tab, "group", id=f"group{label}", label=label)
        for button in members:
            SubElement(
                group,
                "button",
                id=button.name,
                label=button.label,
                screentip=button.label,
                supertip=button.tip,
                imageMso=button.icon,
                size="large",
                onAction="CreditcellOnRibbon",
            )
    xml: bytes = tostring(root, encoding="utf-8")
    return xml
