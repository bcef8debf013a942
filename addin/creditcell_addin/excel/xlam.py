"""Building creditcell.xlam from the add-in template of the installed xlwings."""

import io
import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from xml.etree.ElementTree import fromstring

import msgspec
from openpyxl.packaging.core import DocumentProperties
from openpyxl.xml.functions import tostring
from pyopenvba import ExcelFile

from creditcell_addin.excel.binding import Binding
from creditcell_addin.excel.macros import modules
from creditcell_addin.excel.ribbon import ribbon_xml

_TEMPLATE = "xlwings/quickstart_addin_ribbon.xlam"
_RIBBON = "customUI/customUI.xml"
_PROPERTIES = "docProps/core.xml"
# They let the active workbook choose the interpreter and the code.
_STOCK_MODULES = ("xlwings", "Dictionary", "RibbonMyAddin")


def build(binding: Binding) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.xlam")
        with ExcelFile(str(distribution("xlwings").locate_file(_TEMPLATE))) as addin:
            project = addin.vba_project()
            for name in _STOCK_MODULES:
                project.delete_module(name)
            for name, source in modules(binding).items():
                put = addin.set_module if name in project.module_names() else project.add_module
                put(name, source.replace("\n", "\r\n"))
            addin.save(draft)
        return _with_parts(draft, {_RIBBON: ribbon_xml(), _PROPERTIES: _properties(binding)})


def binding_of(path: Path) -> Binding:
    """What an add-in was built for, which it keeps among its document properties."""
    with zipfile.ZipFile(path) as addin:
        record = fromstring(addin.read(_PROPERTIES)).findtext("{*}identifier", "")
    return msgspec.json.decode(record, type=Binding)


def _properties(binding: Binding) -> bytes:
    properties = DocumentProperties(
        title="creditcell", creator="creditcell", identifier=msgspec.json.encode(binding).decode()
    )
    return bytes(tostring(properties.to_tree()))


def _with_parts(path: Path, parts: dict[str, bytes]) -> bytes:
    built = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(built, "w") as new:
        for member in old.infolist():
            new.writestr(member, parts.get(member.filename) or old.read(member))
    return built.getvalue()
