"""How our sheets look."""

from dataclasses import dataclass, replace
from typing import Any, Literal

INK = "#1F2937"
NAVY = "#1F3A5F"
BLUE = "#2F6DB5"
ORANGE = "#D9822B"
GREY = "#6B7280"
RULE = "#D5DAE1"
MIST = "#EEF2F7"
WHITE = "#FFFFFF"


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    size: float = 11
    bold: bool = False
    italic: bool = False
    colour: str = INK
    fill: str | None = None
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "vcenter"] = "vcenter"
    indent: int = 0
    wrap: bool = False
    rule: Literal["under", "over", "around"] | None = None

    def but(self, **changes: Any) -> "Style":
        return replace(self, **changes)


PLAIN = Style()
TITLE = Style(size=18, bold=True, colour=NAVY)
SECTION = Style(size=13, bold=True, colour=NAVY)
REMARK = Style(size=10, colour=GREY)
LABEL = Style(colour=GREY)
HEADING = Style(bold=True, colour=WHITE, fill=NAVY, wrap=True)
ENTRY = Style(colour="#0B4FA8", fill="#FFFBEA", rule="around")
"""A cell in which the user is meant to type."""

# The cells of a table. Text is indented, so that it stands clear of a number to its left.
TEXT = Style(rule="under", align="left", indent=1)
NUMBER = Style(rule="under", align="right", indent=1)
WHOLE = NUMBER.but(number_format="#,##0")
POINTS = NUMBER.but(number_format="0.0")
RATIO = NUMBER.but(number_format="#,##0.00")
PERCENT = NUMBER.but(number_format="0.0%")
PD = NUMBER.but(number_format="0.00%")
DATE = NUMBER.but(number_format="yyyy-mm-dd")

GREEN = Style(colour="#14602E", fill="#DDF1E2")
AMBER = Style(colour="#7A4B00", fill="#FDEFCB")
RED = Style(colour="#9B1C1C", fill="#FBDDDD")


def as_total(style: Style) -> Style:
    return style.but(bold=True, fill=MIST, rule="over")
