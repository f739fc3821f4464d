"""Any file that a person is sent, as text for a model."""

from deskhand.documents.reading.reader import Picture, Reader

__all__ = ["Picture", "Reader"]
