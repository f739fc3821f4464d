"""The disk as it would be after some changes, none of which is made. A look-up costs the depth of its path."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.core.changes import Node
from deskhand.core.errors import DeskhandError
from deskhand.workspace.nodes import node_at
from deskhand.workspace.spelling import folded


@dataclass(slots=True)
class Entry:
    name: str
    node: Node | None
    origin: Path | None = None
    """Where its bytes, or a folder's untouched children, are now."""
    ignores_case: bool = False
    children: dict[str, "Entry"] = field(default_factory=dict)

    @property
    def is_folder(self) -> bool:
        return self.node is not None and self.node.kind == "folder"

    def key(self, name: str) -> str:
        return folded(name) if self.ignores_case else name


class View:
    """Never looks through a link: what lies beyond one is not there."""

    def __init__(self) -> None:
        self._top = Entry("", None)

    def at(self, path: Path) -> Entry:
        entry = self._top
        for name in path.parts:
            entry = entry.children.get(name) or self._child(entry, name)
        return entry

    def names(self, folder: Path) -> list[str]:
        entry = self.at(folder)
        on_disk = [path.name for path in entry.origin.iterdir()] if entry.origin and entry.is_folder else []
        untouched = [name for name in on_disk if entry.key(name) not in entry.children]
        return sorted([*untouched, *(child.name for child in entry.children.values() if child.node)])

    def walk(self, folder: Path) -> Iterator[tuple[Path, bool]]:
        """All that is below a folder, each with whether it is a folder too."""
        pending = [folder]
        while pending:
            parent = pending.pop()
            with contextlib.suppress(PermissionError):
                for path in [parent / name for name in self.names(parent)]:
                    try:
                        inner = self.at(path).is_folder
                    except DeskhandError:  # A socket or the like, which a rename takes along unharmed.
                        inner = False
                    pending += [path] if inner else []
                    yield path, inner

    def put(self, path: Path, node: Node | None, origin: Path | None = None) -> None:
        parent = self.at(path.parent)
        entry = self._child(parent, path.name)
        if entry.is_folder and node and node.kind == "folder":
            entry.node = node
        else:
            parent.children[parent.key(path.name)] = Entry(path.name, node, origin, parent.ignores_case)

    def move(self, source: Path, destination: Path) -> None:
        entry = self.at(source)
        self.put(source, None)
        parent = self.at(destination.parent)
        entry.name = destination.name
        parent.children[parent.key(entry.name)] = entry

    def forget(self, path: Path) -> None:
        """Look at the disk again, the next time that this path is asked for."""
        parent = self.at(path.parent)
        parent.children.pop(parent.key(path.name), None)

    def _child(self, parent: Entry, name: str) -> Entry:
        key = parent.key(name)
        if key not in parent.children:
            entry = Entry(name, None, None, parent.ignores_case)
            if parent is self._top or (parent.is_folder and parent.origin):
                path = parent.origin / name if parent.origin else Path(name)
                entry.node = node_at(path)
                entry.origin = path if entry.node else None
                if entry.is_folder and name.swapcase() != name and parent is not self._top:
                    entry.ignores_case = ignores_case(path)
            parent.children[key] = entry
        return parent.children[key]


def ignores_case(folder: Path) -> bool:
    try:
        return folder.lstat().st_ino == folder.with_name(folder.name.swapcase()).lstat().st_ino
    except OSError:
        return False
