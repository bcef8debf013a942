"""Just enough of pywin32 for xlwings' real Windows code to import on any platform."""

import atexit
import ctypes
import datetime as dt
import sys
from contextlib import ExitStack
from types import ModuleType
from unittest.mock import MagicMock, patch


class Dispatch:
    """The base of every COM object. xlwings wraps these in its retrying proxy."""


class ComError(Exception):
    def __init__(self, description):
        self.hresult = -2147352567
        self.excepinfo = (0, "Microsoft Excel", description, None, 0, -2146827284)
        super().__init__(self.hresult, "Exception occurred.", self.excepinfo, None)


class Time(dt.datetime):
    """pywin32 gives a date as a subclass of datetime, marked as UTC."""


def _unwrap(variant):
    raise ValueError("Not a Python object.")


def _no_search():
    raise AssertionError("The add-in must use the Excel that called it, and look for no other.")


def _module(name, **members):
    module = MagicMock(name=name)
    module.configure_mock(__file__=name, __path__=[], __spec__=None, **members)
    return module


def _pywin32():
    client = _module(
        "win32com.client",
        CDispatch=Dispatch,
        DispatchBaseClass=Dispatch,
        Dispatch=lambda target, **_: target,
    )
    server = _module("win32com.server", **{"util.unwrap": _unwrap})
    modules = {
        "pywintypes": _module("pywintypes", com_error=ComError, TimeType=Time, IID=str),
        "pythoncom": _module("pythoncom", com_error=ComError),
        "win32com": _module("win32com", client=client, server=server),
        "win32com.client": client,
        "win32com.server": server,
        "win32timezone": _module("win32timezone", **{"TimeZoneInfo.utc": lambda: dt.UTC}),
    }
    for name in ("dispatcher", "policy", "util"):
        modules[f"win32com.server.{name}"] = getattr(server, name)
    for name in ("win32api", "win32con", "win32event", "win32gui", "win32process"):
        modules[name] = _module(name)
    return modules


def xlwings_for_windows() -> ModuleType:
    """xlwings as it is on Windows. The fakes stay inside it: no other module sees them."""
    import xlwings

    if getattr(xlwings, "faked", False):
        return xlwings
    fakes = _pywin32()
    real = {name: sys.modules.pop(name) for name in fakes if name in sys.modules}
    for name in ("_xlwindows", "udfs", "com_server"):
        sys.modules.pop(f"xlwings.{name}", None)
        vars(xlwings).pop(name, None)
    sys.modules.update(fakes)
    with ExitStack() as stack:
        stack.callback(sys.modules.update, real)
        for name in fakes:
            stack.callback(sys.modules.pop, name)
        for name in ("windll", "oledll", "PyDLL"):
            stack.enter_context(patch.object(ctypes, name, MagicMock(), create=True))
        from xlwings import _xlwindows, com_server, udfs

    atexit.unregister(_xlwindows.cleanup)
    _xlwindows.get_excel_hwnds = _no_search
    xlwings.engines.active = xlwings.Engine(impl=_xlwindows.engine)
    xlwings.engines.add(xlwings.engines.active)
    xlwings.func, xlwings.arg, xlwings.ret = udfs.xlfunc, udfs.xlarg, udfs.xlret
    xlwings.serve, xlwings.faked = com_server.serve, True
    return xlwings
