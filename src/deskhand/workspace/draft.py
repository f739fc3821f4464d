"""Build a changeset. Each call sees what the earlier ones would leave; nothing outside the undo store is touched.

Paths are absolute and have no links in them, as `Folders.resolve` gives them. Missing folders are made on the way.
"""

import hashlib
import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Self

from deskhand.core.changes import Change, Changeset, Node
from deskhand.core.errors import DeskhandError
from deskhand.workspace import disk, git
from deskhand.workspace.nodes import digest_of, is_placeholder, node_at, refuse_placeholder
from deskhand.workspace.shelf import Shelf, Side
from deskhand.workspace.view import View


class Draft:
    """As a context manager, it leaves nothing in the store if its block raises."""

    def __init__(self, shelf: Shelf, max_file_bytes: int) -> None:
        self._shelf = shelf
        self._max_file_bytes = max_file_bytes
        self._view = View()
        self._changes: list[Change] = []
        shelf.folder.mkdir()
        self._folder_mode = shelf.folder.stat().st_mode & 0o777  # As the user's umask has it.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is not None:
            self._shelf.remove()

    def node(self, path: Path) -> Node | None:
        """What would stand at `path` after the changes so far."""
        return self._view.at(path).node

    def names(self, folder: Path) -> list[str]:
        return self._view.names(folder)

    def read(self, path: Path) -> bytes:
        """A file's bytes. If the file is saved again after this, a change to it will be a conflict."""
        entry = self._view.at(path)
        if entry.node is None or entry.node.kind != "file" or entry.origin is None:
            raise DeskhandError(f"{path} is not a file.")
        data = entry.origin.read_bytes()
        entry.node = entry.node.model_copy(update={"digest": hashlib.sha256(data).hexdigest()})
        return data

    def write(self, path: Path, content: bytes | Path, *, mode: int | None = None, mtime_ns: int | None = None) -> None:
        """Create or replace a file, with bytes or with a copy of a file. The same bytes and mode are no change."""
        before = self._make_way(path)
        slot = self._next_slot("after")
        if isinstance(content, Path):
            digest = disk.copy(content, slot)
        else:
            slot.write_bytes(content)
            digest = hashlib.sha256(content).hexdigest()
        status = slot.stat()
        if mode is None:
            mode = before.mode if before and before.kind == "file" else stat.S_IMODE(status.st_mode)
        if before and (before.digest, before.mode) == (digest, mode) and mtime_ns in (None, before.mtime_ns):
            slot.unlink()
            return
        after = Node(kind="file", mode=mode, mtime_ns=_or_now(mtime_ns), size=status.st_size, digest=digest)
        self._add(path, before, after, slot)

    def link(self, path: Path, target: str | Path, *, mtime_ns: int | None = None) -> None:
        before = self._make_way(path)
        if before is None or before.target != Path(target):
            slot = self._next_slot("after")
            slot.symlink_to(target)
            self._add(
                path, before, Node(kind="link", mode=0o777, mtime_ns=_or_now(mtime_ns), target=Path(target)), slot
            )

    def mkdir(self, path: Path, *, mode: int | None = None, mtime_ns: int | None = None) -> None:
        """Make a folder, or set the mode of one that is there."""
        before = self.node(path)
        if before and before.kind != "folder":
            raise DeskhandError(f"{path} is a {before.kind}, so it cannot be a folder too. Choose another name.")
        if before is None:
            if path == path.parent:
                raise DeskhandError(f"{path} is not there. Connect the drive first.")
            self.mkdir(path.parent)
            if mode is None:
                parent = self.node(path.parent)
                mode = self._folder_mode | (parent.mode & stat.S_ISGID if parent else 0)
            self._add(path, None, Node(kind="folder", mode=mode, mtime_ns=_or_now(mtime_ns)))
        elif mode is not None and mode != before.mode:
            self._add(path, before, before.model_copy(update={"mode": mode}))

    def move(self, source: Path, destination: Path) -> None:
        """Rename a file, link or whole folder. A file may replace a file; a folder never replaces, nor is replaced."""
        node = self._existing(source)
        if str(source) == str(destination):
            return
        if self._view.at(source) is self._view.at(destination):
            # Only the case differs, on a file system that ignores it. By way of a third name, each step can be told.
            between = source.with_name(f".{self._shelf.folder.name}-{len(self._changes)}")
            self.move(source, between)
            self.move(between, destination)
            return
        if node.kind == "folder" and any(self._view.at(up) is self._view.at(source) for up in destination.parents):
            raise DeskhandError(f"{source} cannot be moved into itself.")
        before = self._make_way(destination)
        if before and node.kind == "folder":
            raise DeskhandError(f"{destination} is a {before.kind}, so a folder cannot take its name.")
        if before and before.size == node.size and (origin := self._view.at(source).origin):
            node = self._hashed(origin, node)  # If the two are alike, the card need not warn of a loss.
        self._changes.append(Change(path=destination, before=before, after=node, source=source))
        self._view.move(source, destination)

    def delete(self, path: Path) -> None:
        """Delete a file, a link, or a folder with all that is in it."""
        if self._existing(path).kind == "folder":
            for name in self._view.names(path):
                self.delete(path / name)
        self._add(path, self._displaced(path), None)

    def observe(self, path: Path, before: Node | None, kept: Path | None = None) -> None:
        """Note a change that is already made: `before` stood at `path`, and `kept` is a copy of it if there is one.

        Give them in an order in which they could have happened: a folder after what was deleted from it, and before
        what was created in it. Such a draft is for `UndoStore.record`, and takes only `observe` and `observe_move`.
        """
        after = self._hashed(path, node) if (node := node_at(path)) else None
        if before or after:
            self._observed(Change(path=path, before=before, after=after), kept)

    def observe_move(
        self, source: Path, destination: Path, before: Node | None = None, kept: Path | None = None
    ) -> None:
        """Note a move that is already made. `before` and `kept` are of a file that it replaced."""
        self._observed(Change(path=destination, before=before, after=self._existing(destination), source=source), kept)

    def finish(self, notes: Iterable[str] = ()) -> Changeset | None:
        """None if nothing would change."""
        if not self._changes:
            self._shelf.remove()
            return None
        changes = Changeset(id=self._shelf.folder.name, changes=tuple(self._changes), notes=tuple(notes))
        self._shelf.seal(changes)
        return changes

    def _add(self, path: Path, before: Node | None, after: Node | None, origin: Path | None = None) -> None:
        if before and git.is_index(path):
            self._keep_index(path, "before")
        self._changes.append(Change(path=path, before=before, after=after))
        self._view.put(path, after, origin)

    def _observed(self, change: Change, kept: Path | None) -> None:
        before, slot = change.before, self._next_slot("before")
        if not self._changes:
            self._shelf.observed.touch()
        if before and not kept:
            before = before.model_copy(update={"digest": None})
        if before and before.kind != "folder" and kept:
            before = before.model_copy(update={"digest": disk.copy(kept, slot)})
            disk.inherit(kept, slot)
        elif before and before.target:
            slot.symlink_to(before.target)
        if git.is_index(change.path):
            self._keep_index(change.path, "after")
        self._changes.append(change.model_copy(update={"before": before}))

    def _keep_index(self, path: Path, side: Side) -> None:
        """With a copy to compare, an index that git has merely refreshed since is no conflict."""
        if path.is_file():
            self._next_slot(side).write_bytes(path.read_bytes())

    def _next_slot(self, side: Side) -> Path:
        return self._shelf.slot(len(self._changes), side)

    def _existing(self, path: Path) -> Node:
        if node := self.node(path):
            return node
        raise DeskhandError(f"{path} does not exist. List its folder to see what is there.")

    def _make_way(self, path: Path) -> Node | None:
        """Make the folder for `path`, and return the file or link that would be replaced."""
        if self._view.at(path).is_folder:
            raise DeskhandError(f"{path} is a folder. Give a name inside it, or another name.")
        self.mkdir(path.parent)
        return self._displaced(path)

    def _displaced(self, path: Path) -> Node | None:
        entry = self._view.at(path)
        if entry.node and entry.node.kind == "file" and entry.origin:
            refuse_placeholder(entry.origin)
            entry.node = self._hashed(entry.origin, entry.node)
        return entry.node

    def _hashed(self, origin: Path, node: Node) -> Node:
        if node.kind != "file" or node.digest or node.size > self._max_file_bytes or not os.access(origin, os.R_OK):
            return node
        return node if is_placeholder(origin) else node.model_copy(update={"digest": digest_of(origin)})


def _or_now(mtime_ns: int | None) -> int:
    return time.time_ns() if mtime_ns is None else mtime_ns
