"""What the add-in's VBA does by itself, in an interpreter."""

from pyopenvba.interpreter._objects import VBAObject, member

import creditcell
from creditcell_addin.excel.functions import cell_functions
from fake_excel import Excel
from fake_excel.user import User

POLICY = [["Grade", "PD up to"], ["Low", 0.05], ["High", 1]]


class Control(VBAObject):
    @member
    def ID(self):
        return "lending_policy"


def test_the_ribbon_presses_the_button_that_was_clicked():
    excel = Excel()
    excel.host.interpreter.run("CreditcellOnRibbon", [Control()])
    assert excel.api.ActiveSheet.Name == "Policy"


def test_a_press_with_no_workbook_asks_for_one():
    excel, user = Excel(), User([])
    excel.host.interpreter.show_message = user.message_box
    for book in list(excel.api.Application.Workbooks):
        book.Close(False)
    excel.host.run("Creditcell_score_sheet")
    assert user.seen[0].startswith("Open a workbook first")
    assert excel.server.commands == []


def test_help_is_registered_once_a_workbook_shows():
    excel = Excel()
    excel.event("WorkbookActivate", excel.api)
    assert excel.host.application.help == {
        f"'creditcell.xlam'!{name}": (one.help, [each.help for each in one.parameters])
        for name, one in cell_functions().items()
    }


def test_buttons_in_an_opened_workbook_are_pointed_at_this_addin():
    excel = Excel()
    macros = ["'C:\\Other\\creditcell.xlam'!Creditcell_refresh_ratings", "TheUsersOwn"]
    shapes = [excel.api.ActiveSheet.Shapes.AddFormControl(0, 0, 0, 50, 20) for _ in macros]
    for shape, macro in zip(shapes, macros):
        shape.OnAction = macro
    excel.api.Saved = True
    excel.event("WorkbookOpen", excel.api)
    assert shapes[0].OnAction.replace("'", "") == "creditcell.xlam!Creditcell_refresh_ratings"
    assert shapes[1].OnAction.endswith("TheUsersOwn")
    assert excel.api.Saved


def test_editing_the_model_cell_recalculates_formulas_that_leave_it_out(excel, history, tmp_path):
    excel.write("Loans!N2", [["=INDEX(CREDIT_MODEL(),1,2)"]])
    before = excel.read("Loans!N2")
    creditcell.train(history.head(900), "default", name="other", folds=0).save(tmp_path / "o.json")
    excel.write("Setup!A1", [["o.json", "elsewhere"]])
    excel.event("SheetChange", sheet := excel.api.Sheets("Setup"), sheet.Range("B1"))
    assert excel.read("Loans!N2") == before
    excel.event("SheetChange", sheet, sheet.Range("A1"))
    assert excel.read("Loans!N2")[0][0].startswith("other")


def test_a_copy_of_the_policy_sheet_is_not_followed(excel):
    excel.write("Policy!A1", POLICY)
    excel.api.Names.Add("CreditPolicy", "=Policy!$A$1:$B$3")
    excel.write("Policy (2)!A1", [POLICY[0], ["Low", 0.01], POLICY[2]])
    excel.api.Sheets("Policy (2)").Names.Add("CreditPolicy", "='Policy (2)'!$A$1:$B$3")
    excel.api.Sheets("Policy (2)").Activate()
    assert "Policy (2)" in excel.api.Names("CreditPolicy").RefersTo
    assert excel.call("CREDIT_RATING", 0.02) == [["Low"]]


def test_nothing_in_a_workbook_changes_what_runs(excel, tmp_path):
    settings = [["Interpreter_Win", "other.exe"], ["PYTHONPATH", str(tmp_path)]]
    for sheet in ("xlwings.conf", "myaddin.conf", "creditcell.conf", "server.py"):
        excel.write(f"{sheet}!A1", settings)
    assert excel.evaluate("=CREDIT_RATING(0.02)") == [["B+"]]
    assert excel.press("recalculate") is None
    plain = Excel()
    plain.press("recalculate")
    assert set(excel.server.commands) == set(plain.server.commands)
