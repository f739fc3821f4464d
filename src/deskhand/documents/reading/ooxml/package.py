"""Moved to `office.parts`."""

from deskhand.documents.office.parts import Part, chosen

__all__ = ["Part", "chosen"]
