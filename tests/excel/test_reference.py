import re

from creditcell_addin.excel.buttons import buttons
from excel.reference import PAGE, reference


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "Run: python tests/excel/reference.py"


def test_the_manual_lists_the_ribbon():
    manual = PAGE.with_name("excel.md").read_text("utf-8")
    listed = re.findall(r"^\| \*\*(.+?)\*\* \|", manual, re.MULTILINE)
    assert listed == [button.label for button in buttons().values()]
