Option Explicit
Option Private Module

' A cell function's way to Python and back. Ranges are read here, in Excel's own process, so that
' a call crosses to Python once.

' Why the latest call that never reached Python, or never came back, failed.
Public lastFault As String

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
    Exit Function
failed:
    lastFault = Err.Description
End Function

Private Function ValuesOf(ByVal source As Object) As Variant
    Dim values As Variant, exact As Variant, used As Object, r As Long, c As Long
    If source.Areas.Count > 1 Then Err.Raise 1001, , "Give one block of cells, not several."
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

' A name's cells or its text: Empty if the workbook lacks the name, and #REF! if its cells were deleted.
Private Function Named(ByVal book As Object, ByVal label As String) As Variant
    Dim defined As Object, target As Object, formula As String
    Set defined = WorkbookName(book, label)
    If defined Is Nothing Then Exit Function
    Set target = CellsOf(defined)
    formula = defined.RefersTo
    If Not target Is Nothing Then
        Named = Array(ValuesOf(target), PlaceOf(target))
    ElseIf formula Like "=""*""" Then
        Named = Array(Mid$(formula, 3, Len(formula) - 3))
    Else
        Named = CVErr(xlErrRef)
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

' Asked for a name, Excel prefers the active sheet's own, such as a copied sheet brings with it.
Public Function WorkbookName(ByVal book As Object, ByVal label As String) As Object
    Dim defined As Object
    On Error GoTo absent
    Set defined = book.Names(label)
    If InStr(defined.Name, "!") = 0 Then
        Set WorkbookName = defined
        Exit Function
    End If
    For Each defined In book.Names
        If LCase$(defined.Name) = LCase$(label) Then Set WorkbookName = defined
    Next
absent:
End Function

Public Function CellsOf(ByVal defined As Object) As Object
    If defined Is Nothing Then Exit Function
    On Error Resume Next
    Set CellsOf = defined.RefersToRange
End Function
