"""Editing of Excel workbooks."""
