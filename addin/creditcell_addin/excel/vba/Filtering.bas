Option Explicit
Option Private Module

' While a filter hides rows, Excel writes a block to the visible rows alone, starting the block
' afresh in each run of them. So filters are lifted for a write, and put back after it.

Private held As Collection

Public Sub CreditcellLiftFilters()
    Dim table As Object
    Set held = New Collection
    With targetSheet
        For Each table In .ListObjects
            Lift table.AutoFilter
        Next
        Lift .AutoFilter
        If .FilterMode Then
            .ShowAllData
            held.Add Array(Nothing, 0, Empty, 0, Empty)
        End If
    End With
End Sub

Private Sub Lift(ByVal filters As Object)
    Dim field As Long
    If filters Is Nothing Then Exit Sub
    If Not filters.FilterMode Then Exit Sub
    For field = 1 To filters.Filters.Count
        If filters.Filters(field).On Then Hold filters.Range.Cells(1, 1), field, filters.Filters(field)
    Next
    filters.ShowAllData
End Sub

Private Sub Hold(ByVal corner As Object, ByVal field As Long, ByVal rule As Object)
    Dim first As Variant, second As Variant, kind As Long
    On Error Resume Next
    first = rule.Criteria1
    second = rule.Criteria2
    kind = rule.Operator
    held.Add Array(corner, field, first, kind, second)
End Sub

' Returns how many could not be put back: Excel does not disclose an advanced filter, or one
' by date or colour.
Public Function CreditcellRestoreFilters() As Long
    Dim rule As Variant
    For Each rule In held
        If Not Restored(rule(0), rule(1), rule(2), rule(3), rule(4)) Then
            CreditcellRestoreFilters = CreditcellRestoreFilters + 1
        End If
    Next
End Function

Private Function Restored(ByVal corner As Object, ByVal field As Long, ByVal first As Variant, _
        ByVal kind As Long, ByVal second As Variant) As Boolean
    If IsEmpty(first) Then Exit Function
    On Error GoTo failed
    If Not IsEmpty(second) Then
        corner.AutoFilter field, first, kind, second
    ElseIf kind >= xlFilterValues Then
        corner.AutoFilter field, first, kind
    Else
        corner.AutoFilter field, first
    End If
    Restored = True
failed:
End Function

Public Sub CreditcellSetFilter(ByVal area As String)
    With targetSheet
        .AutoFilterMode = False
        .Range(area).AutoFilter
    End With
End Sub
