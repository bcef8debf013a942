"""Refreshing a workbook's ratings, and the month-end review: history, overrides and audit."""
