"""Ids that are short enough to type."""

import secrets

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def new_id(prefix: str) -> str:
    """The prefix is one letter that says what it names: t for a task, a for an ask, and so on."""
    return prefix + "".join(secrets.choice(_ALPHABET) for _ in range(9))
