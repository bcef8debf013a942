Option Explicit
Option Private Module

' What xlwings cannot read on both platforms. A list comes back as one text, which both can carry.

Public Function CreditcellNames(ByVal book As String) As String
    Dim defined As Object
    For Each defined In Workbooks(book).Names
        CreditcellNames = CreditcellNames & defined.Name & Chr$(31) & defined.RefersTo & Chr$(31)
    Next
End Function

Public Function CreditcellSheetNames(ByVal book As String) As String
    Dim sheet As Object
    For Each sheet In Workbooks(book).Sheets
        CreditcellSheetNames = CreditcellSheetNames & sheet.Name & Chr$(31)
    Next
End Function

Public Function CreditcellIsProtected(ByVal book As String, ByVal sheet As String) As Boolean
    CreditcellIsProtected = Workbooks(book).Worksheets(sheet).ProtectContents
End Function

Public Function CreditcellFilterRange(ByVal book As String, ByVal sheet As String) As String
    With Workbooks(book).Worksheets(sheet)
        If .AutoFilterMode Then CreditcellFilterRange = .AutoFilter.Range.Address
    End With
End Function

Public Function CreditcellIsEmpty(ByVal book As String, ByVal sheet As String, ByVal area As String) As Boolean
    CreditcellIsEmpty = WorksheetFunction.CountA(Workbooks(book).Worksheets(sheet).Range(area)) = 0
End Function

Public Function CreditcellFullName(ByVal book As String) As String
    CreditcellFullName = Workbooks(book).FullName
End Function

Public Function CreditcellIsLocked(ByVal book As String) As Boolean
    CreditcellIsLocked = Workbooks(book).ProtectStructure
End Function

' Empty on a chart sheet.
Public Function CreditcellSelectedCell() As String
    On Error Resume Next
    CreditcellSelectedCell = ActiveCell.Address
End Function
