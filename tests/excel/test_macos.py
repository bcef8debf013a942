"""Where macOS differs. Apple events are stood in for by plain objects, and never sent."""

import datetime as dt
import re
import shlex
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import msgspec
import pytest
import xlwings
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter import _preprocess

from creditcell.errors import CreditcellError
from creditcell.values.cells import CellError
from creditcell_addin.excel import blocks, dialogs, launch, press
from creditcell_addin.excel.binding import LAUNCH, this_python
from creditcell_addin.sheets.edits import Change, PutColumn
from fake_excel import addin_sources

MAC = SimpleNamespace(platform="darwin")
WORKBOOK = 'Zoë\'s "Q1" & $HOME; `x`.xlsx'


def test_a_press_hands_the_button_and_workbook_to_the_script(monkeypatch):
    monkeypatch.setitem(_preprocess.DEFAULT_CONSTANTS, "Mac", True)
    excel = ExcelApplication()
    excel.add_workbook().name = WORKBOOK
    excel.add_module(
        "Public Sub AppleScriptTask(a, b, c)\nDebug.Print a\nDebug.Print b\nDebug.Print c\nEnd Sub"
    )
    for name in ("Settings", "Presses", "Ribbon"):
        excel.add_module(addin_sources()[name], name=name)
    excel.run("Creditcell_score_sheet")
    sent = [line.strip() for line in excel.interpreter.console]
    assert sent == ["creditcell.applescript", "press", f"score_sheet {WORKBOOK}"]


def shell_command(script, request):
    """What the script's one expression comes to."""
    terms = r'"((?:\\.|[^"\\])*)"|\(character id (\d+)\)|quoted form of request'
    return "".join(
        re.sub(r"\\(.)", r"\1", term[1])
        if term[1] is not None
        else (chr(int(term[2])) if term[2] else shlex.quote(request))
        for term in re.finditer(terms, script)
    )


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell.")
def test_the_script_starts_python_whatever_the_names(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    python = tmp_path / 'Zoë\'s "env" \\ python'
    script = msgspec.structs.replace(this_python(), python=str(python)).mac_script
    command = shell_command(script, f"score_sheet {WORKBOOK}") + " wait"
    assert script.isascii()
    assert subprocess.run(["sh", "-c", command]).returncode == 1
    python.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >&2\n')
    python.chmod(0o700)
    subprocess.run(["sh", "-c", command], check=True)
    started = (tmp_path / "creditcell.log").read_text("utf-8").splitlines()
    assert started == [*LAUNCH, "press", f"score_sheet {WORKBOOK}"]


def test_python_presses_in_that_workbook_and_runs_no_clean_up_macro(monkeypatch, tmp_path):
    engine, pressed, exits = SimpleNamespace(cleanup=object()), Mock(), Mock()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "xlwings._xlmac", engine)
    monkeypatch.setattr(xlwings, "books", {WORKBOOK: "the book"})
    monkeypatch.setattr(launch, "atexit", exits)
    monkeypatch.setattr(press, "press", pressed)
    launch.main("press", f"score_sheet {WORKBOOK}")
    pressed.assert_called_once_with("score_sheet", "the book")
    exits.unregister.assert_any_call(engine.cleanup)


def test_a_question_waits_for_as_long_as_the_user_takes(monkeypatch):
    monkeypatch.setattr(dialogs, "sys", MAC)
    app = Mock(**{"api.run_VB_macro.return_value": "yes"})
    assert dialogs.Dialogs(app).ask("Well?", "no") == "yes"
    app.api.run_VB_macro.assert_called_once_with(
        "creditcell.xlam!CreditcellAsk", timeout=-1, arg1="Well?", arg2="no"
    )


def test_an_error_cell_is_told_from_a_blank():
    missing, day = object(), dt.datetime(2026, 1, 31)
    cells = Mock(row=1, column=1, shape=(1, 6), raw_value=[missing, "", day, 0.1235, "#1", True])
    cells.impl = type("Range", (), {"__module__": "xlwings._xlmac"})()
    cells.api.value2.get.return_value = [missing, "", 46053.0, 0.123456, "#1", True]
    cells.api.string_value.get.return_value = ["#DIV/0!", "", "####", "$0.12", "#1", "TRUE"]
    sheet = Mock(used_range=cells, **{"range.return_value": cells})
    assert blocks.read_grid(sheet, bool).rows() == [
        [CellError("#DIV/0!"), None, day, 0.123456, "#1", True]
    ]


def test_nothing_is_written_beside_rows_that_changed_meanwhile(excel, monkeypatch):
    monkeypatch.setattr(press, "sys", MAC)
    pressed = press.Press(excel.book)
    pressed.book.grid("Loans")
    assert pressed.book.changed_sheets() == []
    excel.write("Loans!A2", [["L9"]])
    with pytest.raises(CreditcellError, match="changed meanwhile"):
        pressed.apply(Change([PutColumn("Loans", 11, [1], [0.5])]))
    assert excel.read("Loans!L2") == [[None]]
