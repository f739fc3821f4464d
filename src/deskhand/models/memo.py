"""Remembers what was worked out from an immutable object, for as long as that object lives.

It goes by identity: comparing or hashing a long message would cost as much as the work that it saves.
"""

import weakref
from typing import Generic, TypeVar

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


class Memo(Generic[_Key, _Result]):
    """A result must not refer to its key, or neither is ever freed."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[weakref.ref[_Key], _Result]] = {}

    def get(self, key: _Key) -> _Result | None:
        entry = self._entries.get(id(key))
        return entry[1] if entry else None

    def put(self, key: _Key, result: _Result) -> _Result:
        entries, identity = self._entries, id(key)
        entries[identity] = (weakref.ref(key, lambda _: entries.pop(identity, None)), result)
        return result
