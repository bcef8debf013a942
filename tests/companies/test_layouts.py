"""Synthetic statements in the layouts that people keep.

Each file in layouts/ has sheets of cells between bars. Its last line gives the year end, unit, name
and amounts that a reader of those statements would take.
"""

import datetime as dt
import math
import re
from pathlib import Path

import pytest

from creditcell.companies.assessment import Assessments
from creditcell.companies.builtin import company_model
from creditcell.companies.frames import sheets_of
from creditcell.companies.reading import read_accounts

AS_OF = dt.date(2026, 6, 30)
LAYOUTS = sorted(Path(__file__).with_name("layouts").glob("*.txt"))


def cell(text):
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else text or None


def layout(path):
    *lines, expected = path.read_text(encoding="utf-8").splitlines()
    sheets = {}
    for line in lines:
        if line.startswith("# "):
            rows = sheets[line[2:]] = []
        else:
            rows.append([cell(text.strip()) for text in line.split("|")])
    return sheets, expected.removeprefix("= ").split("; ")


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_layout(path):
    sheets, (end, unit, name, *amounts) = layout(path)
    accounts = read_accounts(sheets_of(sheets), AS_OF)
    one = Assessments(accounts, company_model(), AS_OF)[0]
    wanted = {key: float(text.replace("blank", "nan")) for key, text in map(str.split, amounts)}
    assert {key: accounts[key][-1] for key in wanted} == pytest.approx(wanted, nan_ok=True)
    assert one.faults == ()
    assert (str(one.year_end), str(one.unit), one.name) == (end, unit, name)
    assert math.isfinite(one.pd)
