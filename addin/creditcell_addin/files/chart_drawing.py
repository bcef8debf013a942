"""A `Chart` as XlsxWriter draws it."""

from itertools import cycle
from typing import Any

from creditcell_addin.sheets import styles
from creditcell_addin.sheets.charts import Axis, Chart, Series

_COLOURS = (styles.BLUE, styles.ORANGE, styles.GREY, styles.NAVY)
_FONT = {"size": 9, "bold": False, "color": styles.GREY}


def draw_chart(workbook: Any, chart: Chart, sheet: str) -> Any:
    made: dict[str, Any] = {}
    for series, colour in zip(chart.series, cycle(_COLOURS)):
        kind = "scatter" if chart.scatter else "column" if series.look == "columns" else "line"
        kind = "bar" if chart.sideways else kind
        if kind not in made:
            made[kind] = workbook.add_chart({"type": kind})
        made[kind].add_series(_series(series, series.colour or colour, sheet))
        if series.second_axis and chart.second_y:
            made[kind].set_y2_axis(_axis(chart.second_y))
    main, *others = made.values()
    for other in others:
        main.combine(other)
    main.set_title({"name": _text(chart.title), "name_font": {"size": 11, "color": styles.NAVY}})
    rules = {"visible": True, "line": {"color": styles.MIST}}
    x = _axis(chart.x) | {"label_position": "low"}
    y = _axis(chart.y) | {"major_gridlines": rules, "label_position": "low"}
    if chart.sideways:
        x, y = y | {"label_position": "next_to"}, x | {"reverse": True, "crossing": "max"}
    main.set_x_axis(x)
    main.set_y_axis(y)
    main.set_legend({"position": "bottom", "font": _FONT, "none": len(chart.series) < 2})
    main.set_chartarea({"border": {"color": styles.RULE}})
    return main


def _text(text: str) -> str:
    """XlsxWriter takes a title that looks like a reference as one."""
    return text.lstrip("=").replace("!", "! ").rstrip()


def _series(series: Series, colour: str, sheet: str) -> dict[str, Any]:
    options: dict[str, Any] = {
        "name": _text(series.name),
        "categories": [series.sheet or sheet, *series.x],
        "values": [series.sheet or sheet, *series.y],
        "y2_axis": series.second_axis,
    }
    if series.look == "columns":
        return options | {"fill": {"color": colour}, "gap": 60}
    dot = {"type": "circle", "size": 7, "fill": {"color": colour}, "border": {"color": colour}}
    line = {"color": colour, "width": 2}
    if series.look == "dashed":
        line |= {"width": 1, "dash_type": "dash"}
    return options | {
        "line": {"none": True} if series.look == "dots" else line,
        "marker": dot if "dots" in series.look else {"type": "none"},
    }


def _axis(axis: Axis) -> dict[str, Any]:
    options = {
        "name": _text(axis.title) or None,
        "name_font": _FONT,
        "num_font": _FONT | ({"rotation": -45} if axis.slanted else {}),
        "num_format": axis.number_format,
        "min": axis.low,
        "max": axis.high,
        "log_base": 10 if axis.logarithmic else None,
        "line": {"color": styles.RULE},
        "major_tick_mark": "outside",
        "minor_tick_mark": "none",
    }
    return {name: value for name, value in options.items() if value is not None}
