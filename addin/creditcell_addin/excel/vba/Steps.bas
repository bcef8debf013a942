Option Explicit
Option Private Module

' The changes that xlwings cannot make on both platforms.

Private plot As Object

Public Sub CreditcellShow(ByVal book As String, ByVal sheet As String)
    Workbooks(book).Activate
    Workbooks(book).Sheets(sheet).Visible = xlSheetVisible
    Workbooks(book).Sheets(sheet).Activate
End Sub

Public Sub CreditcellDefineName(ByVal book As String, ByVal label As String, ByVal formula As String, _
        ByVal shown As Boolean, ByVal remark As String)
    With Workbooks(book).Names.Add(label, formula, shown)
        If remark <> "" Then .Comment = remark
    End With
End Sub

Public Sub CreditcellDeleteName(ByVal book As String, ByVal label As String)
    If HasName(Workbooks(book), label) Then Workbooks(book).Names(label).Delete
End Sub

' The sheet itself stays, so that formulas which refer to it do too.
Public Sub CreditcellClearSheet(ByVal book As String, ByVal sheet As String)
    Dim i As Long
    With Workbooks(book).Worksheets(sheet)
        For i = .Shapes.Count To 1 Step -1
            If .Shapes(i).Type = msoChart Or .Shapes(i).Type = msoFormControl Then .Shapes(i).Delete
        Next
        For i = .ListObjects.Count To 1 Step -1
            .ListObjects(i).Unlist
        Next
        .AutoFilterMode = False
        .Cells.Clear
        .Rows.UseStandardHeight = True
        .Columns.UseStandardWidth = True
    End With
End Sub

Public Sub CreditcellIndent(ByVal area As String, ByVal level As Long)
    ActiveSheet.Range(area).IndentLevel = level
End Sub

Public Sub CreditcellAddChoices(ByVal area As String, ByVal source As String)
    With ActiveSheet.Range(area).Validation
        .Add xlValidateList, xlValidAlertStop, xlBetween, source
        .ShowError = False
    End With
End Sub

Public Sub CreditcellSetView(ByVal frozenRows As Long, ByVal frozenColumns As Long)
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
End Sub

' Excel refuses a page set-up where no printer is installed.
Public Sub CreditcellFitPage(ByVal landscape As Boolean, ByVal onePage As Boolean)
    On Error Resume Next
    With ActiveSheet.PageSetup
        .Orientation = IIf(landscape, xlLandscape, xlPortrait)
        .Zoom = False
        .FitToPagesWide = 1
        .FitToPagesTall = IIf(onePage, 1, False)
    End With
End Sub

Public Sub CreditcellAddButton(ByVal area As String, ByVal label As String, ByVal macro As String)
    Dim place As Object
    Set place = ActiveSheet.Range(area)
    With ActiveSheet.Shapes.AddFormControl(xlButtonControl, place.Left, place.Top, place.Width, place.Height)
        .TextFrame.Characters.Text = label
        .OnAction = "'" & ThisWorkbook.Name & "'!" & macro
    End With
End Sub

Public Sub CreditcellAddChart(ByVal area As String, ByVal heading As String, ByVal hasLegend As Boolean)
    With ActiveSheet.Range(area)
        Set plot = ActiveSheet.ChartObjects.Add(.Left, .Top, .Width, .Height).Chart
    End With
    plot.HasTitle = True
    plot.ChartTitle.Text = heading
    plot.HasLegend = hasLegend
    If hasLegend Then plot.Legend.Position = xlLegendPositionBottom
End Sub

Public Sub CreditcellAddSeries(ByVal label As String, ByVal x As String, ByVal y As String, _
        ByVal kind As Long, ByVal group As Long, ByVal colour As Long, ByVal dashed As Boolean)
    With plot.SeriesCollection.NewSeries
        .Values = "=" & y
        .XValues = "=" & x
        .Name = label
        .ChartType = kind
        .AxisGroup = group
        .Format.Fill.ForeColor.RGB = colour
        If kind <> xlXYScatter Then .Format.Line.ForeColor.RGB = colour
        If dashed Then .Format.Line.DashStyle = msoLineDash
    End With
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
