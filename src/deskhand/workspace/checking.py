"""Decide whether a step can be taken, is already taken, or would destroy something that the user did."""

from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path

from deskhand.core.changes import Node
from deskhand.workspace import git
from deskhand.workspace.nodes import digest_of, same_time
from deskhand.workspace.steps import Step
from deskhand.workspace.view import Entry, View


class Finding(Enum):
    READY = auto()
    NEEDLESS = auto()
    """Its result is there already, or it would remove a folder that has come into use."""
    CONFLICT = auto()


class Checker:
    """Reads each file once, however often it is asked about it."""

    def __init__(self, kept: Callable[[Step], Path], max_file_bytes: int) -> None:
        self._kept = kept
        self._max_file_bytes = max_file_bytes
        self._digests: dict[tuple[int, int, int, int], str] = {}

    def check(self, step: Step, view: View) -> Finding:
        here = view.at(step.path)
        if step.new and not view.at(step.path.parent).is_folder:
            return Finding.CONFLICT
        if step.source:
            return self._check_move(step, view.at(step.source), here)
        if step.removes_folder and here.is_folder and (left := view.names(step.path)):
            return Finding.CONFLICT if _repository_in_use(step.path, left) else Finding.NEEDLESS
        if self._holds(here, step.old) or self._only_refreshed(step, here):
            return Finding.CONFLICT if _mode_changed(step, here.node) else Finding.READY
        if step.new is None and here.node is None:
            return Finding.CONFLICT if _behind_link(step.path, view) else Finding.NEEDLESS
        if here.node is None and step.old and step.old.size > self._max_file_bytes:
            return Finding.READY  # It went to the trash, and a crash came before its replacement.
        return Finding.NEEDLESS if self._holds(here, step.new) else Finding.CONFLICT

    def _check_move(self, step: Step, source: Entry, destination: Entry) -> Finding:
        if destination.node is None and self._holds(source, step.new):
            return Finding.READY
        return Finding.NEEDLESS if source.node is None and self._holds(destination, step.new) else Finding.CONFLICT

    def _holds(self, entry: Entry, expected: Node | None) -> bool:
        found = entry.node
        if found is None or expected is None:
            return found is expected
        if (found.kind, found.size, found.target) != (expected.kind, expected.size, expected.target):
            return False
        if found.kind != "file":
            return True
        if expected.digest and (digest := found.digest or self._digest(entry.origin)):
            return digest == expected.digest
        return same_time(found.mtime_ns, expected.mtime_ns)

    def _digest(self, path: Path | None) -> str | None:
        if path is None:
            return None
        status = path.lstat()
        identity = (status.st_dev, status.st_ino or hash(path), status.st_size, status.st_mtime_ns)
        if identity not in self._digests:
            try:
                self._digests[identity] = digest_of(path)
            except PermissionError:
                return None
        return self._digests[identity]

    def _only_refreshed(self, step: Step, here: Entry) -> bool:
        """An editor runs `git status` all day, and each run may rewrite the index."""
        if not git.is_index(step.path) or here.origin is None or not step.displaces_bytes:
            return False
        kept = self._kept(step)
        return (
            kept.is_file() and here.origin.is_file() and git.same_staging(kept.read_bytes(), here.origin.read_bytes())
        )


def _mode_changed(step: Step, found: Node | None) -> bool:
    """Of a file only: a folder gets its mode after the last step, so in the meantime it may have any."""
    if not (step.old and step.new and found and step.old.kind == step.new.kind == "file"):
        return False
    return found.mode not in (step.old.mode, step.new.mode)


def _repository_in_use(folder: Path, left: list[str]) -> bool:
    """Half a repository is none, so one that has been used since is not taken apart. Stray objects are no use."""
    place = git.split(folder)
    return place is not None and not all(git.is_object((*place[1], name)) for name in left)


def _behind_link(path: Path, view: View) -> bool:
    return any((node := view.at(parent).node) and node.kind == "link" for parent in path.parents)
