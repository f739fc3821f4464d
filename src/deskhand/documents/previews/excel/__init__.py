"""A page of an Excel sheet, with its looks."""
