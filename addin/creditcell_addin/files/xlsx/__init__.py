"""Editing .xlsx and .xlsm files by splicing their XML, so that all else stays as it was."""
