"""The button that makes a copy of the workbook which scores with nothing installed."""

from pathlib import Path
from typing import TYPE_CHECKING

from creditcell.atomic import unused_path
from creditcell.errors import CreditcellError
from creditcell_addin.excel.buttons import button

if TYPE_CHECKING:
    from creditcell_addin.excel.press import Press

_MODERN, _CLASSIC = "Excel 365, 2024 or the web", "Older Excel or LibreOffice"


@button("Embed model", group="Model", icon="FunctionWizard")
def embed_model(press: "Press") -> str:
    """Make a copy of this workbook whose formulas score with nothing installed, and open it."""
    from tempfile import TemporaryDirectory

    from creditcell.model import load
    from creditcell_addin.files.fetching import EDITABLE
    from creditcell_addin.files.opening import open_book
    from creditcell_addin.formulas.live_columns import has_table
    from creditcell_addin.formulas.saving import save_embedded
    from creditcell_addin.lending.workbook_model import workbook_model_path

    book, name = press.book, Path(press.workbook.name)
    model_file = workbook_model_path(book)
    if name.suffix.lower() not in EDITABLE:
        raise CreditcellError("Save the workbook as .xlsx or .xlsm first.")
    classic = press.choose("Where will the copy be used?", [_MODERN, _CLASSIC], _MODERN) == _CLASSIC
    where = press.where if has_table(book, load(model_file), [press.sheet]) else None
    output = unused_path((book.path or model_file).parent, f"{name.stem}-embedded", name.suffix)
    press.progress("embedding")
    with TemporaryDirectory() as folder:
        press.save_copy(copy := Path(folder, name))
        change = save_embedded(open_book(copy), model_file, output, where, classic)
    press.open(output)
    return "\n".join([*change.lines, f"The copy is {output}."])
