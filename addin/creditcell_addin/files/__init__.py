"""Closed files: reading every format, and editing workbooks without loss."""
