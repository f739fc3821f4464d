"""Deskhand, a local-first AI coworker. Its modules are internal: the public surface is in docs/reference.md."""
