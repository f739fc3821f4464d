"""Find the bytes on either side of a change, whether or not it has been applied."""

import hashlib
from pathlib import Path

from deskhand.core.changes import Changeset, Node
from deskhand.workspace.shelf import Shelf, Side

_MAX_BYTES = 1 << 20


class Contents:
    def __init__(self, changes: Changeset, shelf: Shelf) -> None:
        self._changes = changes.changes
        self._shelf = shelf
        self._sources = {change.path: change.source for change in self._changes if change.source}
        self._drafted = {
            change.after.digest: index
            for index, change in enumerate(self._changes)
            if change.after and not change.source
        }

    def read(self, index: int, side: Side) -> bytes | None:
        """None if they are many, or are nowhere to be found."""
        change = self._changes[index]
        node = change.before if side == "before" else change.after
        if node is None or node.digest is None or node.size > _MAX_BYTES:
            return None
        places = [self._shelf.slot(index, side), change.path]
        if node.digest in self._drafted:
            places.append(self._shelf.slot(self._drafted[node.digest], "after"))
        places += [
            self._sources[moved] / change.path.relative_to(moved)
            for moved in (change.path, *change.path.parents)
            if moved in self._sources
        ]
        return next((data for place in places if (data := _verified(place, node)) is not None), None)


def _verified(path: Path, node: Node) -> bytes | None:
    try:
        data = path.read_bytes() if path.is_file() and path.stat().st_size == node.size else None
    except OSError:
        return None
    return data if data is not None and hashlib.sha256(data).hexdigest() == node.digest else None
