Option Explicit
Option Private Module

' Starts Python and hands it calls. What runs is fixed in Settings when the add-in is built:
' nothing in a workbook, its name or its folder reaches a command line.

#If Mac Then
#Else
Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal file As LongPtr) As LongPtr
#If Win64 Then
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings64-$xlwings.dll" ( _
    ByRef server As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
Private Const LIBRARY As String = "xlwings64-$xlwings.dll"
#Else
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings32-$xlwings.dll" ( _
    ByRef server As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
Private Const LIBRARY As String = "xlwings32-$xlwings.dll"
#End If

Private Const SERVER_MODULE As String = "creditcell_addin.excel.server"
Private libraryLoaded As Boolean
Private failedAt As Date

Private Function Python() As Object
    Dim server As Variant, file As String
    If Not libraryLoaded Then
        file = LibraryFolder() & "\" & LIBRARY
        If LoadLibraryW(StrPtr(file)) = 0 Then Err.Raise 1000, , file & " cannot be loaded."
        libraryLoaded = True
    End If
    If XLPyDLLActivateAuto(server, ServerCommand(), 1) <> 0 Then
        failedAt = Now
        Err.Raise 1000, , server
    End If
    Set Python = server
End Function

' No workbook is passed as the fourth argument: xlwings would run its sheets named *.py.
Public Function CallPython(ByVal procedure As String, ByVal arguments As Variant) As Variant
    CallPython = Python().CallUDF(SERVER_MODULE, procedure, arguments)
End Function

' Thousands of cells must not each wait for a Python that has just failed to start.
Public Function JustFailed() As Boolean
    JustFailed = Now < failedAt + TimeSerial(0, 0, 30)
End Function
#End If
