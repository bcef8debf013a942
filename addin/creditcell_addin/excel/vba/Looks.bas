Option Explicit
Option Private Module

' Formatting, on the sheet being worked on. Only in VBA does Excel always read a number format in
' English, and each of these would be many trips from Python.

' A fill of -1 is none. The edges are XlBordersIndex numbers with spaces between them.
Public Sub CreditcellStyle(ByVal area As String, ByVal pattern As String, ByVal points As Double, _
        ByVal isBold As Boolean, ByVal isItalic As Boolean, ByVal colour As Long, ByVal fill As Long, _
        ByVal across As Long, ByVal upright As Long, ByVal indent As Long, ByVal wraps As Boolean, _
        ByVal edges As String, ByVal edgeColour As Long)
    Dim edge As Variant
    With targetSheet.Range(area)
        .NumberFormat = pattern
        .Font.Size = points
        .Font.Bold = isBold
        .Font.Italic = isItalic
        .Font.Color = colour
        If fill >= 0 Then .Interior.Color = fill
        .HorizontalAlignment = across
        .VerticalAlignment = upright
        If indent > 0 Then .IndentLevel = indent
        .WrapText = wraps
        For Each edge In Split(edges)
            .Borders(CLng(edge)).LineStyle = xlContinuous
            .Borders(CLng(edge)).Color = edgeColour
        Next
    End With
End Sub

' Without a pattern the cells keep theirs, unless it is Text: that would show the apostrophe
' which marks text, and turn numbers into text.
Public Sub CreditcellFormat(ByVal area As String, ByVal pattern As String, ByVal across As Long)
    With targetSheet.Range(area)
        If pattern <> "" Then
            .NumberFormat = pattern
        ElseIf IsNull(.NumberFormat) Then
            .NumberFormat = "General"
        ElseIf .NumberFormat = "@" Then
            .NumberFormat = "General"
        End If
        If across <> xlGeneral Then
            .HorizontalAlignment = across
            .IndentLevel = 1
        End If
    End With
End Sub

' Without the clipboard. Only what differs is set, so that a table's style still shows.
Public Sub CreditcellCopyLook(ByVal source As String, ByVal area As String)
    Dim model As Object, first As Object
    Set model = targetSheet.Range(source)
    With targetSheet.Range(area)
        Set first = .Cells(1, 1)
        If Differs(model.Font.Name, first.Font.Name) Then .Font.Name = model.Font.Name
        If Differs(model.Font.Size, first.Font.Size) Then .Font.Size = model.Font.Size
        If Differs(model.Font.Bold, first.Font.Bold) Then .Font.Bold = model.Font.Bold
        If Differs(model.Font.Italic, first.Font.Italic) Then .Font.Italic = model.Font.Italic
        If Differs(model.Font.Color, first.Font.Color) Then .Font.Color = model.Font.Color
        If model.Interior.ColorIndex <> xlNone Then .Interior.Color = model.Interior.Color
        CopyRule model.Borders(xlEdgeBottom), .Borders(xlEdgeBottom)
        If .Rows.Count > 1 Then CopyRule model.Borders(xlEdgeBottom), .Borders(xlInsideHorizontal)
    End With
End Sub

' A cell whose letters differ among themselves gives Null.
Private Function Differs(ByVal wanted As Variant, ByVal found As Variant) As Boolean
    If Not (IsNull(wanted) Or IsNull(found)) Then Differs = wanted <> found
End Function

Private Sub CopyRule(ByVal model As Object, ByVal rule As Object)
    If model.LineStyle = xlNone Then Exit Sub
    rule.LineStyle = model.LineStyle
    rule.Weight = model.Weight
    If model.ColorIndex <> xlColorIndexAutomatic Then rule.Color = model.Color
End Sub

' Excel reads the formula as if it stood in the selected cell, and in the user's language, where a
' function may have another name. Returns whether it took the rule.
Public Function CreditcellHighlight(ByVal area As String, ByVal formula As String, _
        ByVal colour As Long, ByVal fill As Long) As Boolean
    On Error GoTo refused
    targetSheet.Range(area).Cells(1, 1).Select
    With targetSheet.Range(area).FormatConditions.Add(xlExpression, , formula)
        .Font.Color = colour
        If fill >= 0 Then .Interior.Color = fill
    End With
    CreditcellHighlight = True
refused:
End Function
