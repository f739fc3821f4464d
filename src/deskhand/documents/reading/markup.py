"""Moved to `office.markup`."""

from deskhand.documents.office.markup import Element, attribute, find, find_all, integer, parse, text, value
from deskhand.documents.office.markup import name_of as name

__all__ = ["Element", "attribute", "find", "find_all", "integer", "name", "parse", "text", "value"]
