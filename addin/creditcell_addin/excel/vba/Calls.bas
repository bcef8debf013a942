Option Explicit
Option Private Module

' A cell function's way to Python and back. Ranges are read here, in Excel's own process, so that
' a call crosses to Python once.

#If Mac Then
#Else
Public Function CellAnswer(ByVal functionName As String, ByVal given As Variant) As Variant
    Dim sent() As Variant, places() As Variant, book As Object, i As Long
    CellAnswer = CVErr(xlErrValue)
    If JustFailed() Then Exit Function
    On Error GoTo failed
    ReDim sent(0 To UBound(given) + 1)
    ReDim places(0 To UBound(given))
    For i = 0 To UBound(given)
        If IsObject(given(i)) Then
            sent(i) = ValuesOf(given(i))
            places(i) = PlaceOf(given(i))
        Else
            sent(i) = given(i)
        End If
    Next
    If TypeName(Application.Caller) = "Range" Then
        Set book = Application.Caller.Worksheet.Parent
    Else
        Set book = ActiveWorkbook
    End If
    sent(UBound(sent)) = Array(book.FullName, Named(book, MODEL_NAME), Named(book, POLICY_NAME), places)
    CellAnswer = WithErrors(CallPython(functionName, sent))
failed:
End Function

Private Function ValuesOf(ByVal source As Object) As Variant
    Dim values As Variant, exact As Variant, used As Object, r As Long, c As Long
    If source.Areas.Count > 1 Then Err.Raise 1001, , "Give one block of cells."
    If source.Rows.Count = source.Worksheet.Rows.Count Then
        Set used = source.Worksheet.UsedRange
        Set source = source.Resize(used.Row + used.Rows.Count - 1)
    End If
    ' Value tells a date from a number, but cuts currency to four decimals.
    values = source.Value
    exact = source.Value2
    If IsArray(values) Then
        For c = 1 To UBound(values, 2)
            For r = 1 To UBound(values, 1)
                If VarType(values(r, c)) = vbDate Then exact(r, c) = values(r, c)
            Next
        Next
    ElseIf VarType(values) = vbDate Then
        exact = values
    End If
    ValuesOf = exact
End Function

Private Function PlaceOf(ByVal source As Object) As Variant
    PlaceOf = Array(source.Worksheet.Name, source.Row, source.Column)
End Function

' Empty if the workbook lacks the name, and #REF! if its cells were deleted.
Private Function Named(ByVal book As Object, ByVal label As String) As Variant
    Dim target As Object
    If Not HasName(book, label) Then Exit Function
    Set target = NamedCells(book, label)
    If target Is Nothing Then
        Named = CVErr(xlErrRef)
    Else
        Named = Array(ValuesOf(target), PlaceOf(target))
    End If
End Function

' Python sends every number as a Double, and an error as a Long that holds its code.
Private Function WithErrors(ByVal reply As Variant) As Variant
    Dim r As Long, c As Long
    If Not IsArray(reply) Then
        If VarType(reply) = vbLong Then reply = CVErr(reply)
    ElseIf IsOneRow(reply) Then
        For c = LBound(reply) To UBound(reply)
            If VarType(reply(c)) = vbLong Then reply(c) = CVErr(reply(c))
        Next
    Else
        For c = LBound(reply, 2) To UBound(reply, 2)
            For r = LBound(reply, 1) To UBound(reply, 1)
                If VarType(reply(r, c)) = vbLong Then reply(r, c) = CVErr(reply(r, c))
            Next
        Next
    End If
    WithErrors = reply
End Function

Private Function IsOneRow(ByRef reply As Variant) As Boolean
    IsOneRow = True
    On Error Resume Next
    IsOneRow = UBound(reply, 2) < 0
End Function
#End If

Public Function HasName(ByVal book As Object, ByVal label As String) As Boolean
    On Error Resume Next
    HasName = Len(book.Names(label).Name) > 0
End Function

Public Function NamedCells(ByVal book As Object, ByVal label As String) As Object
    On Error Resume Next
    Set NamedCells = book.Names(label).RefersToRange
End Function
