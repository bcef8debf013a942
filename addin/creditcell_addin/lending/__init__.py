"""Scoring borrowers in a workbook: its model, its policy, and the result columns."""
