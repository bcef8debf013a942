"""pywin32's view of pyOpenVBA's Excel: early-bound objects, and values as COM carries them."""

import datetime as dt
from decimal import Decimal
from types import SimpleNamespace

from pyopenvba.exceptions import VBARuntimeError
from pyopenvba.interpreter import _values as vba
from pyopenvba.interpreter._objects import VBAObject

from fake_excel.windows import ComError, Dispatch, Time

_RANGE_ID = "{00020846-0000-0000-C000-000000000046}"
_ERROR_BASE = -2146828288
_MISSING = -2147352572
_ALWAYS_CALLED = {"Range", "Item", "End"}


def to_python(value, log):
    if isinstance(value, VBAObject):
        return Com(value, log)
    if isinstance(value, vba.VBAArray):
        cells = [to_python(cell, log) for cell in value.items]
        if value.dimensions == 1:
            return tuple(cells)
        height = value.bounds[0][1] - value.bounds[0][0] + 1
        return tuple(tuple(cells[row::height]) for row in range(height))
    if value is vba.MISSING:
        return _MISSING
    if value is vba.EMPTY or value is vba.NOTHING or value is vba.NULL:
        return None
    if isinstance(value, vba.VBAErrorValue):
        return _ERROR_BASE + value.number
    if isinstance(value, vba.VBADate):
        return Time.combine((when := value.to_datetime()).date(), when.time(), dt.UTC)
    if isinstance(value, Decimal):
        return Decimal(value)
    return int(value) if isinstance(value, vba.VBAInt) else value


def to_vba(value):
    value = getattr(value, "_inner", value) if hasattr(value, "__dict__") else value
    if isinstance(value, Com):
        return value.target
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], list | tuple):
            cells = [to_vba(cell) for column in zip(*value, strict=True) for cell in column]
            return vba.VBAArray([(0, len(value) - 1), (0, len(value[0]) - 1)], items=cells)
        return vba.VBAArray([(0, len(value) - 1)], items=list(map(to_vba, value)))
    if value is None:
        return vba.EMPTY
    if isinstance(value, dt.datetime):
        return vba.VBADate.from_datetime(value.replace(tzinfo=None))
    if isinstance(value, bool | str):
        return value
    if isinstance(value, float):
        assert value - value == 0, "Excel shows a NaN or an infinity as 65535."
        return float(value)
    if isinstance(value, int):
        return vba.VBAInt(value, "Long")
    raise TypeError(f"Objects of type {type(value).__name__} cannot be converted to a COM VARIANT")


class Com(Dispatch):
    """Each member that is reached is added to `log`, as one trip between the two processes."""

    def __init__(self, target, log):
        vars(self).update(target=target, log=log)

    @property
    def _oleobj_(self):
        kind = SimpleNamespace(iid=_RANGE_ID if self.target.vba_type_name == "Range" else "")
        return SimpleNamespace(GetTypeInfo=lambda: SimpleNamespace(GetTypeAttr=lambda: kind))

    def _member(self, name):
        member = self.target.vba_member(name)
        if member is None:
            raise self.target.vba_no_member(name)
        assert member.name == name, f"Early binding spells {name} as {member.name}."
        return member

    def _invoke(self, operation, name, *arguments):
        self.log.append(f"{self.target.vba_type_name}.{name}{'=' * (operation == 'vba_set')}")
        try:
            return to_python(getattr(self.target, operation)(name, *arguments), self.log)
        except VBARuntimeError as error:
            raise ComError(str(error)) from error

    def _method(self, name):
        return lambda *given, **named: self._invoke(
            "vba_get",
            name,
            [vba.MISSING if each is None else to_vba(each) for each in given],
            {key: to_vba(each) for key, each in named.items() if each is not None},
        )

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        if name.startswith("Get") and self.target.vba_member(name) is None:
            return self._method(self._member(name[3:]).name)
        member = self._member(name)
        if member.kind == "method" or (name in _ALWAYS_CALLED and member.parameters):
            return self._method(name)
        return self._invoke("vba_get", name)

    def __setattr__(self, name, value):
        self._invoke("vba_set", self._member(name).name, to_vba(value))

    def __call__(self, *given):
        return self._method("Item")(*given)

    def __iter__(self):
        return (to_python(each, self.log) for each in list(self.target.vba_iterate()))

    def __eq__(self, other):
        return self.target is getattr(other, "target", None)

    def __hash__(self):
        return id(self.target)
