"""Moved to `office.archive`."""

from deskhand.documents.office.archive import PASSWORD, Archive

__all__ = ["PASSWORD", "Archive"]
