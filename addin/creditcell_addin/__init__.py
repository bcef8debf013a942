"""creditcell in spreadsheets: cell functions, buttons, workbook files and the command line."""
