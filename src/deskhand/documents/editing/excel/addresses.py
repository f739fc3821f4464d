"""Moved to `office.addresses`."""

from deskhand.documents.office.addresses import Address, Area

__all__ = ["Address", "Area"]
