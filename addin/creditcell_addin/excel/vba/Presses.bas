Option Explicit
Option Private Module

' A button's way to Python, and the questions that Python asks the user for it.

Private Const TITLE As String = "creditcell"

Public Sub Press(ByVal button As String)
    Dim calculation As Long
    If ActiveWorkbook Is Nothing Then
        CreditcellTell "Open a workbook first, and click Enable Editing if Excel offers it.", True
        Exit Sub
    End If
    calculation = Application.Calculation
    On Error GoTo failed
#If Mac Then
    ' Python drives Excel through Apple events, which Excel answers only once this macro ends.
    AppleScriptTask MAC_SCRIPT, "press", button & " " & ActiveWorkbook.Name
    Application.StatusBar = "creditcell is starting..."
#Else
    ' Or else Excel interrupts a long training to say that it is waiting for another application.
    Application.DisplayAlerts = False
    CallPython "press", Array(button, ActiveWorkbook)
    Application.DisplayAlerts = True
#End If
    Exit Sub
failed:
    CreditcellTell "Python did not answer. Run ""creditcell doctor"" in a terminal." & _
        vbLf & vbLf & Err.Description, True
    Application.Calculation = calculation
    Application.DisplayAlerts = True
    Application.EnableEvents = True
    Application.ScreenUpdating = True
    Application.StatusBar = False
End Sub

Public Sub CreditcellOnRibbon(ByVal control As Object)
    Press control.ID
End Sub

Public Sub CreditcellTell(ByVal message As String, ByVal isProblem As Boolean)
    MsgBox message, IIf(isProblem, vbExclamation, vbInformation), TITLE
End Sub

Public Function CreditcellAsk(ByVal question As String, ByVal suggestion As String) As String
    CreditcellAsk = InputBox(question, TITLE, suggestion)
End Function

Public Function CreditcellConfirm(ByVal question As String) As Boolean
    CreditcellConfirm = MsgBox(question, vbYesNo + vbQuestion, TITLE) = vbYes
End Function

Public Function CreditcellPickFile(ByVal prompt As String) As String
    Dim picked As Variant
    picked = Application.GetOpenFilename(, , prompt)
    If VarType(picked) = vbString Then CreditcellPickFile = picked
End Function

Public Sub CreditcellCalculate()
    Application.Calculate
End Sub

Public Sub CreditcellRecalculate()
    Application.CalculateFull
End Sub

Public Sub CreditcellSaveCopy(ByVal book As String, ByVal file As String)
    Workbooks(book).SaveCopyAs file
End Sub

Public Function CreditcellCalculateSelected() As String
    On Error Resume Next
    lastFault = ""
    ActiveCell.Dirty
    ActiveCell.Calculate
    CreditcellCalculateSelected = lastFault
End Function
