"""Pages in an open workbook, against the same pages written to a file."""

import datetime as dt

import openpyxl
import pytest

from creditcell_addin.excel.press import Press
from creditcell_addin.files.saving import write_workbook
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Chart, Series
from creditcell_addin.sheets.edits import Change, PutColumn, PutPage
from creditcell_addin.sheets.page import Button, Choices, Formula, Highlight, Page
from fake_excel import Excel

COLUMNS, LINE = 51, 4


@pytest.fixture
def page():
    page = Page("Bob's page", frozen=(4, 1), landscape=True)
    page.put_title("=Title", "007")
    page.put_across(2, 0, 3, "A remark over three columns", styles.REMARK)
    rows = [("A", 0.01, dt.date(2026, 1, 31), True), ("1-2", 0.5, None, 2)]
    looks = [styles.ENTRY, styles.PD, styles.DATE, styles.as_total(styles.RATIO)]
    body = page.put_table(3, 0, ["Grade", "PD", "Date", "Twice"], rows, looks)
    page.put(6, 1, Formula("B6*2", 1), styles.RATIO)
    page.choices.append(Choices(body.column(0), ("A", "B")))
    page.highlights.append(Highlight(body.column(0), 'A5="A"', styles.GREEN))
    series = (
        Series("PD", body.column(0), body.column(1)),
        Series("Twice", body.column(0), body.column(3), "dashed", second_axis=True),
    )
    axes = Axis("Grade"), Axis("PD", "0%", low=0), Axis("Twice")
    page.charts.append(Chart("PD by grade", Area(8, 0, 20, 5), series, *axes))
    page.buttons.append(Button("Refresh", "Creditcell_refresh_ratings", Area(0, 4, 1, 5)))
    return page


def applied(excel, *edits):
    Press(excel.book).apply(Change(edits))
    return excel


def look_of(cell):
    font, fill, place = cell.font, cell.fill, cell.alignment
    return (
        cell.value,
        cell.number_format.replace("\\", ""),
        (font.sz, font.b, font.i, font.color.rgb[-6:]),
        fill.fill_type and fill.fgColor.rgb[-6:],
        (place.horizontal, place.vertical, place.indent, bool(place.wrap_text)),
    )


def test_a_page_is_the_same_as_in_a_file(page, tmp_path):
    write_workbook(tmp_path / "file.xlsx", [PutPage(page)])
    applied(Excel(), PutPage(page)).save(tmp_path / "open.xlsx")
    closed, live = (
        openpyxl.load_workbook(tmp_path / f"{n}.xlsx")[page.name] for n in ("file", "open")
    )
    for row, column in page.cells:
        assert look_of(live.cell(row + 1, column + 1)) == look_of(closed.cell(row + 1, column + 1))
    for sheet in (closed, live):
        assert sheet["B5"].border.bottom.style == sheet["A5"].border.left.style == "thin"
        assert sheet.freeze_panes == "B5"
        assert str(sheet.merged_cells) == "A3:C3"
        assert [one.formula1 for one in sheet.data_validations.dataValidation] == ['"A,B"']


def test_charts_and_colour_rules_are_asked_of_excel(page):
    asked = applied(Excel(), PutPage(page)).recorded(page.name)
    assert [step[1] for step in asked if step[0] == "Series.ChartType"] == [COLUMNS, LINE]
    values = [step[1].items for step in asked if step[0] == "Series.Values"]
    assert values == [[0.01, 0.5], [True, 2]]
    assert ("ChartTitle.Text", "PD by grade") in asked
    assert [step for step in asked if step[0].endswith("Scale")] == [("Axis.MinimumScale", 0)]
    assert [step[-1] for step in asked if step[0] == "FormatConditions.Add"] == ['=A5="A"']


def test_a_rewritten_page_keeps_references_to_it_and_stays_hidden(page):
    excel = applied(Excel(), PutPage(page))
    sheet = excel.api.Sheets(page.name)
    sheet.Shapes.AddFormControl(0, 0, 0, 50, 20).OnAction = "TheUsersOwn"
    sheet.Visible = 0
    excel.write("Sheet1!A1", [["='Bob''s page'!B5"]])
    page.put(4, 1, 0.02)
    del page.cells[5, 0]
    applied(excel, PutPage(page))
    assert excel.read("Sheet1!A1") == [[0.02]]
    assert excel.read(f"{page.name}!A6") == [[None]]
    macros = [shape.OnAction.rpartition("!")[2] for shape in sheet.Shapes]
    assert macros == ["TheUsersOwn", "Creditcell_refresh_ratings"]
    assert (sheet.Visible, excel.api.ActiveSheet.Name) == (0, "Sheet1")


def test_a_column_takes_its_neighbours_look():
    excel = Excel()
    model = excel.api.ActiveSheet.Range("A1")
    model.Font.Bold, model.Interior.Color, model.Borders(9).LineStyle = True, 255, 1
    applied(excel, PutColumn("Sheet1", 1, [0, 1], ["PD", 0.5], like=0))
    cell = excel.api.ActiveSheet.Range("B2")
    assert (cell.Font.Bold, cell.Interior.Color, cell.Borders(9).LineStyle) == (True, 255, 1)


def test_a_long_block_is_written_and_read_in_parts(monkeypatch):
    monkeypatch.setattr("creditcell_addin.excel.blocks._CELLS_AT_ONCE", 4)
    numbers = [float(number) for number in range(9)]
    excel = applied(Excel(), PutColumn("Sheet1", 2, range(3, 12), numbers))
    assert excel.trips.count("Range.Value=") == 3
    assert Press(excel.book).book.grid("Sheet1").block(Area(3, 2, 11, 2)) == [[n] for n in numbers]
