"""A style as the numbers that Excel takes."""

from xlwings.constants import BordersIndex, HAlign, VAlign
from xlwings.utils import hex_to_rgb, rgb_to_int

from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area

ACROSS = {
    None: HAlign.xlHAlignGeneral,
    "left": HAlign.xlHAlignLeft,
    "center": HAlign.xlHAlignCenter,
    "right": HAlign.xlHAlignRight,
}
_UPRIGHT = {"top": VAlign.xlVAlignTop, "vcenter": VAlign.xlVAlignCenter}
_TOP, _BOTTOM = BordersIndex.xlEdgeTop, BordersIndex.xlEdgeBottom
_EDGES = {
    None: [],
    "under": [_BOTTOM],
    "over": [_TOP],
    "around": [_TOP, _BOTTOM, BordersIndex.xlEdgeLeft, BordersIndex.xlEdgeRight],
}


def colour_number(colour: str | None) -> int:
    """
    >>> colour_number("#0000FF"), colour_number(None)
    (16711680, -1)
    """
    return int(rgb_to_int(hex_to_rgb(colour))) if colour else -1


def style_arguments(style: styles.Style, area: Area) -> tuple[object, ...]:
    """Those of the macro CreditcellStyle, after the area."""
    edges = [*_EDGES[style.rule]]
    if style.rule and len(area.rows) > 1:
        edges.append(BordersIndex.xlInsideHorizontal)
    if style.rule == "around" and len(area.columns) > 1:
        edges.append(BordersIndex.xlInsideVertical)
    return (
        style.number_format,
        float(style.size),
        style.bold,
        style.italic,
        colour_number(style.colour),
        colour_number(style.fill),
        ACROSS[style.align or ("left" if style.indent else None)],
        _UPRIGHT[style.valign],
        style.indent,
        style.wrap,
        " ".join(map(str, edges)),
        colour_number(styles.GREY if style.rule == "over" else styles.RULE),
    )
