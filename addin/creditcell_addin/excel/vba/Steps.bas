Option Explicit
Option Private Module

' The changes that xlwings cannot make alike on both platforms.

' Named, and never the active sheet: on macOS the user can switch sheets while Python works.
Public targetSheet As Object
Private plot As Object

Public Sub CreditcellWorkOn(ByVal book As String, ByVal sheet As String)
    Set targetSheet = Workbooks(book).Sheets(sheet)
End Sub

' Select, unlike Activate, also ends a grouping of sheets.
Public Sub CreditcellShow(ByVal book As String, ByVal sheet As String)
    CreditcellWorkOn book, sheet
    Workbooks(book).Activate
    If targetSheet.Visible <> xlSheetVisible Then targetSheet.Visible = xlSheetVisible
    targetSheet.Select
End Sub

Public Sub CreditcellHide()
    targetSheet.Visible = xlSheetHidden
End Sub

Public Sub CreditcellAddSheet(ByVal book As String, ByVal sheet As String)
    With Workbooks(book)
        .Worksheets.Add(, .Sheets(.Sheets.Count), 1).Name = sheet
    End With
End Sub

Public Sub CreditcellDefineName(ByVal book As String, ByVal label As String, ByVal formula As String, _
        ByVal shown As Boolean, ByVal remark As String)
    With Workbooks(book).Names.Add(label, formula, shown)
        If remark <> "" Then .Comment = remark
    End With
End Sub

Public Sub CreditcellDeleteName(ByVal book As String, ByVal label As String)
    Dim defined As Object
    Set defined = WorkbookName(Workbooks(book), label)
    If Not defined Is Nothing Then defined.Delete
End Sub

' The sheet itself stays, so that formulas which refer to it do too.
Public Sub CreditcellClearSheet()
    Dim i As Long
    With targetSheet
        For i = .Shapes.Count To 1 Step -1
            If .Shapes(i).Type = msoChart Or OwnMacro(.Shapes(i)) <> "" Then .Shapes(i).Delete
        Next
        For i = .ListObjects.Count To 1 Step -1
            .ListObjects(i).Unlist
        Next
        .AutoFilterMode = False
        .UsedRange.EntireRow.UseStandardHeight = True
        .Cells.Clear
    End With
End Sub

Public Sub CreditcellAddChoices(ByVal area As String, ByVal source As String)
    With targetSheet.Range(area).Validation
        .Add xlValidateList, xlValidAlertStop, xlBetween, source
        .ShowError = False
    End With
End Sub

' Excel refuses to freeze panes in Page Layout view, and a page set-up where there is no printer.
Public Sub CreditcellSetView(ByVal frozenRows As Long, ByVal frozenColumns As Long, _
        ByVal landscape As Boolean, ByVal onePage As Boolean)
    On Error Resume Next
    CreditcellShow targetSheet.Parent.Name, targetSheet.Name
    targetSheet.Range("A1").Select
    With ActiveWindow
        .DisplayGridlines = False
        .FreezePanes = False
        .Split = False
        .ScrollRow = 1
        .ScrollColumn = 1
        .SplitRow = frozenRows
        .SplitColumn = frozenColumns
        .FreezePanes = frozenRows + frozenColumns > 0
    End With
    With targetSheet.PageSetup
        .Orientation = IIf(landscape, xlLandscape, xlPortrait)
        .Zoom = False
        .FitToPagesWide = 1
        .FitToPagesTall = IIf(onePage, 1, False)
    End With
End Sub

Public Sub CreditcellAddButton(ByVal area As String, ByVal label As String, ByVal macro As String)
    Dim place As Object
    Set place = targetSheet.Range(area)
    With targetSheet.Shapes.AddFormControl(xlButtonControl, place.Left, place.Top, place.Width, place.Height)
        .TextFrame.Characters.Text = label
        .OnAction = InAddin(macro)
    End With
End Sub

Public Function InAddin(ByVal macro As String) As String
    InAddin = "'" & ThisWorkbook.Name & "'!" & macro
End Function

' Empty unless a shape runs one of our buttons, from wherever it takes the add-in to be.
Public Function OwnMacro(ByVal drawing As Object) As String
    Dim macro As String
    On Error Resume Next
    macro = Mid$(drawing.OnAction, InStrRev(drawing.OnAction, "!") + 1)
    If macro Like MACRO_PREFIX & "*" Then OwnMacro = macro
End Function

Public Sub CreditcellAddChart(ByVal area As String)
    With targetSheet.Range(area)
        Set plot = targetSheet.ChartObjects.Add(.Left, .Top, .Width, .Height).Chart
    End With
End Sub

Public Sub CreditcellAddSeries(ByVal label As String, ByVal sheet As String, ByVal x As String, _
        ByVal y As String, ByVal kind As Long, ByVal group As Long, ByVal colour As Long, ByVal dashed As Boolean)
    With plot.SeriesCollection.NewSeries
        .Values = targetSheet.Parent.Worksheets(sheet).Range(y)
        .XValues = targetSheet.Parent.Worksheets(sheet).Range(x)
        .Name = label
        .ChartType = kind
        .AxisGroup = group
        .Format.Fill.ForeColor.RGB = colour
        If kind <> xlXYScatter Then .Format.Line.ForeColor.RGB = colour
        If dashed Then .Format.Line.DashStyle = msoLineDash
    End With
End Sub

' A chart takes a title, a legend and axes only once it has a series.
Public Sub CreditcellLabelChart(ByVal heading As String, ByVal hasLegend As Boolean)
    plot.HasTitle = True
    plot.ChartTitle.Text = heading
    plot.HasLegend = hasLegend
    If hasLegend Then plot.Legend.Position = xlLegendPositionBottom
End Sub

' An end of the axis that is left to Excel comes as empty text.
Public Sub CreditcellSetAxis(ByVal kind As Long, ByVal group As Long, ByVal heading As String, _
        ByVal pattern As String, ByVal low As Variant, ByVal high As Variant, ByVal logarithmic As Boolean)
    With plot.Axes(kind, group)
        .HasTitle = heading <> ""
        If heading <> "" Then .AxisTitle.Text = heading
        If pattern <> "" Then .TickLabels.NumberFormat = pattern
        If logarithmic Then .ScaleType = xlScaleLogarithmic
        If IsNumeric(low) Then .MinimumScale = low
        If IsNumeric(high) Then .MaximumScale = high
    End With
End Sub
