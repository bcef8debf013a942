"""A model compiled into a workbook's own formulas, which score with nothing installed."""
