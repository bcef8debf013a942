"""Reading raw cell values as numbers, dates and categories."""
