Option Explicit

' Looking through more would slow the opening of workbooks that have nothing to do with us.
Private Const MOST_SHAPES As Long = 500

Private WithEvents host As Application
Private helpRegistered As Boolean

Private Sub Workbook_Open()
    Set host = Application
End Sub

' Excel takes help texts only while a workbook is showing.
Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    If helpRegistered Then Exit Sub
    On Error GoTo later
    RegisterHelp
    helpRegistered = True
    ThisWorkbook.Saved = True
later:
End Sub

' A button on a sheet names its macro without saying where this user's add-in is.
Private Sub host_WorkbookOpen(ByVal Wb As Workbook)
    Dim sheet As Object, drawing As Object, wasSaved As Boolean
    On Error Resume Next
    wasSaved = Wb.Saved
    For Each sheet In Wb.Worksheets
        If sheet.Shapes.Count <= MOST_SHAPES Then
            For Each drawing In sheet.Shapes
                If OwnMacro(drawing) <> "" Then drawing.OnAction = InAddin(OwnMacro(drawing))
            Next
        End If
    Next
    If wasSaved Then Wb.Saved = True
End Sub

' Excel cannot know that a formula which leaves out the model or the policy depends on them.
Private Sub host_SheetChange(ByVal Sh As Object, ByVal Target As Range)
    If Application.Calculation = xlCalculationManual Then Exit Sub
    If Touches(Target, MODEL_NAME) Or Touches(Target, POLICY_NAME) Then Application.CalculateFull
End Sub

Private Function Touches(ByVal changed As Object, ByVal label As String) As Boolean
    Dim watched As Object
    Set watched = CellsOf(WorkbookName(changed.Worksheet.Parent, label))
    If watched Is Nothing Then Exit Function
    If watched.Worksheet.Name <> changed.Worksheet.Name Then Exit Function
    Touches = Not Application.Intersect(changed, watched) Is Nothing
End Function
