"""Native charts, as plain data."""

from dataclasses import dataclass
from typing import Literal

from creditcell_addin.sheets.addresses import Area


@dataclass(frozen=True)
class Series:
    name: str
    x: Area
    y: Area
    look: Literal["columns", "line", "dashed", "dots", "line and dots"] = "columns"
    colour: str | None = None
    second_axis: bool = False
    sheet: str | None = None
    """Where the cells are, if not on the chart's own sheet."""


@dataclass(frozen=True)
class Axis:
    title: str = ""
    number_format: str | None = None
    low: float | None = None
    high: float | None = None
    logarithmic: bool = False
    slanted: bool = False
    """Whether its labels lean, so that many fit. Files only."""


@dataclass(frozen=True)
class Chart:
    title: str
    area: Area
    """The cells that the chart covers."""
    series: tuple[Series, ...]
    x: Axis
    y: Axis
    second_y: Axis | None = None
    scatter: bool = False
    """Whether x holds numbers to scale, in place of categories."""
    sideways: bool = False
    """Whether columns lie flat, so that long category names can be read. Files only."""
