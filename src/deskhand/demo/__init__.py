"""The tour: scripted replies drive the real tools over sample files."""

from deskhand.demo.tour import Tour, prepare_tour

__all__ = ["Tour", "prepare_tour"]
