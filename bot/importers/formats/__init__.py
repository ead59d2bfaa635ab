"""Rows of text out of CSV files and workbooks."""
