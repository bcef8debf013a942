"""Objects that pyOpenVBA does not model. Members are checked against its list of Excel's own."""

from pyopenvba.interpreter._inventory import members_of
from pyopenvba.interpreter._objects import MemberSpec, VBAObject
from pyopenvba.interpreter._values import VBAInt

_GIVES = {
    "ChartObjects.Add": "ChartObject",
    "ChartObject.Chart": "Chart",
    "Chart.Axes": "Axis",
    "Chart.ChartTitle": "ChartTitle",
    "Chart.Legend": "Legend",
    "Chart.SeriesCollection": "SeriesCollection",
    "SeriesCollection.NewSeries": "Series",
    "Series.Format": "ChartFormat",
    "ChartFormat.Fill": "FillFormat",
    "ChartFormat.Line": "LineFormat",
    "FillFormat.ForeColor": "ColorFormat",
    "LineFormat.ForeColor": "ColorFormat",
    "Axis.AxisTitle": "AxisTitle",
    "Axis.TickLabels": "TickLabels",
    "FormatConditions.Add": "FormatCondition",
    "FormatConditions.Item": "FormatCondition",
    "FormatCondition.Font": "Font",
    "FormatCondition.Interior": "Interior",
}
_METHODS = {"Add", "Item", "SetFirstPriority"}


class Recorder(VBAObject):
    def __init__(self, kind, record, arguments=()):
        self.vba_type_name, self.record = kind, record
        if arguments:
            record.append((kind, *arguments))

    def vba_member(self, name):
        listed = members_of(self.vba_type_name, "excel")
        assert not listed or name.lower() in listed, f"{self.vba_type_name} has no {name}."
        return MemberSpec(name, "method" if name in _METHODS else "property", varargs=True)

    def vba_get(self, name, args=(), named=None):
        member = f"{self.vba_type_name}.{self.vba_member(name).name}"
        if args or named:
            self.record.append((member, *args, *(named or {}).values()))
        return Recorder(_GIVES[member], self.record) if member in _GIVES else VBAInt(2)

    def vba_set(self, name, value, args=(), named=None, *, by_ref=False):
        self.record.append((f"{self.vba_type_name}.{self.vba_member(name).name}", value))
