"""The open workbook, through xlwings: cell functions, buttons and the add-in file."""
