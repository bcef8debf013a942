"""A reviewed workbook of each released format, with synthetic loans. Never write these anew."""

import shutil
from pathlib import Path

import pytest

from spreadsheets import table


@pytest.mark.parametrize("folder", sorted(Path(__file__).with_name("stored").iterdir()))
def test_it_is_audited_and_refreshed_with_its_history(folder, cli, tmp_path):
    book = shutil.copytree(folder, tmp_path / "copy") / "book.xlsx"
    before = table(book)
    for date in ("2026-10-31", "2026-11-30"):
        assert "every result of 8 borrowers is the same" in cli("audit", book, "--as-of", date)[1]
    assert cli("refresh", book, "--as-of", "2026-12-31", "--in-place")[0] == 0
    after = table(book)
    assert list(after) == list(before) and after["Final rating"].tolist()[:2] == ["C", "D"]
    assert after["Previous rating"].equals(before["Final rating"])
    assert after["PD"].tolist() == pytest.approx(before["PD"].tolist(), rel=1e-12)
