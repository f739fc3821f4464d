"""Read-only SQL over the tables that people keep in files."""

from deskhand.documents.tables.answer import Answer, Column, Value
from deskhand.documents.tables.querying import Locate, query

__all__ = ["Answer", "Column", "Locate", "Value", "query"]
