"""Workbooks as plain data: what a feature reads, and the edits that it asks for."""
